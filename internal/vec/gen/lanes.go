package main

import (
	"math"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A fold reduces a vector to one of a kernel's results.
type fold struct {
	name     string
	identity float64
	merge    func(...operand.Op)
}

func sum(name string) fold   { return fold{name, 0, build.VADDPD} }
func least(name string) fold { return fold{name, math.Inf(1), build.VMINPD} }
func most(name string) fold  { return fold{name, math.Inf(-1), build.VMAXPD} }

func (f fold) start() reg.VecVirtual {
	if f.identity == 0 {
		return zero()
	}
	return broadcast(number(f.identity))
}

// reduce leaves the fold of v's four lanes in its first.
func (f fold) reduce(v reg.VecVirtual) {
	other := build.XMM()
	build.VEXTRACTF128(operand.Imm(1), v, other)
	f.merge(other, v.AsX(), v.AsX())
	build.VUNPCKHPD(v.AsX(), v.AsX(), other)
	f.merge(other, v.AsX(), v.AsX())
}

// lanes is what a kernel's body works on: four elements, or in the tail one element repeated four
// times, so that one body serves both.
type lanes struct {
	single  bool
	index   reg.GPVirtual
	offset  int
	slices  map[string]slice
	scalars map[string]reg.VecVirtual
	folds   []reg.VecVirtual
}

func (l lanes) at(base reg.GPVirtual) operand.Mem {
	return operand.Mem{Base: base, Index: l.index, Scale: 8, Disp: 8 * l.offset}
}

func (l lanes) read(from operand.Mem) reg.VecVirtual {
	if l.single {
		return broadcast(from)
	}
	v := build.YMM()
	build.VMOVUPD(from, v)
	return v
}

func (l lanes) load(name string) reg.VecVirtual { return l.read(l.at(l.slices[name].base)) }

func (l lanes) store(name string, v reg.VecVirtual) {
	if l.single {
		build.VMOVSD(v.AsX(), l.at(l.slices[name].base))
		return
	}
	build.VMOVUPD(v, l.at(l.slices[name].base))
}

// An elementwise kernel runs its body over slices of one length.
type elementwise struct {
	name, doc       string
	slices, scalars string
	folds           []fold
	unroll          int
	body            func(lanes)
}

func (k elementwise) emit() {
	params := k.slices + " []float64"
	if k.scalars != "" {
		params += ", " + k.scalars + " float64"
	}
	var names []string
	for _, f := range k.folds {
		names = append(names, f.name)
	}
	results := ""
	if names != nil {
		results = "(" + strings.Join(names, ", ") + " float64)"
	}
	begin(k.name, params, results, k.doc)
	l, length := k.arguments()

	sets := make([][]reg.VecVirtual, k.unroll)
	for u := range sets {
		for _, f := range k.folds {
			sets[u] = append(sets[u], f.start())
		}
	}
	l.folds = sets[0]
	if k.unroll > 1 {
		loop("unrolled", l.index, length, 4*k.unroll, func() {
			for u, set := range sets {
				part := l
				part.offset, part.folds = 4*u, set
				k.body(part)
			}
		})
	}
	loop("vector", l.index, length, 4, func() { k.body(l) })
	for i, f := range k.folds {
		for half := k.unroll / 2; half > 0; half /= 2 {
			for u := range half {
				f.merge(sets[u+half][i], sets[u][i], sets[u][i])
			}
		}
		f.reduce(l.folds[i])
	}
	l.single = true
	loop("tail", l.index, length, 1, func() { k.body(l) })
	for i, v := range l.folds {
		result, _ := build.ReturnIndex(i).Resolve()
		build.VMOVSD(v.AsX(), result.Addr)
	}
	end(k.name)
}

// arguments loads the parameters and checks that no slice is shorter than the first.
func (k elementwise) arguments() (l lanes, length reg.GPVirtual) {
	l = lanes{slices: map[string]slice{}, scalars: map[string]reg.VecVirtual{}}
	for i, name := range strings.Split(k.slices, ", ") {
		l.slices[name] = loadSlice(name)
		if i == 0 {
			length = l.slices[name].length
			continue
		}
		build.CMPQ(l.slices[name].length, length)
		build.JLT(operand.LabelRef("plain"))
	}
	for _, name := range strings.Fields(strings.ReplaceAll(k.scalars, ",", "")) {
		l.scalars[name] = loadScalar(name)
	}
	l.index = counter()
	return l, length
}

func number(value float64) operand.Mem { return constant(math.Float64bits(value)) }

// apply returns a new register holding x op y.
func apply(op func(...operand.Op), x reg.VecVirtual, y operand.Op) reg.VecVirtual {
	v := build.YMM()
	op(y, x, v)
	return v
}

// Predicates of VCMPPD.
const (
	lessOrEqual = 0x12
	greater     = 0x1e
)

// compare returns a mask of the lanes where "x predicate y" holds.
func compare(x reg.VecVirtual, predicate uint64, y operand.Op) reg.VecVirtual {
	mask := build.YMM()
	build.VCMPPD(operand.Imm(predicate), y, x, mask)
	return mask
}

func add(total, v reg.VecVirtual) { build.VADDPD(v, total, total) }
