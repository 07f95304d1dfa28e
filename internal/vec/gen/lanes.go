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
	length  reg.GPVirtual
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

// prefetchNextRow asks for the memory a slice's length further on, so that it arrives while a strategy
// thinks. A prefetch cannot fault.
func (l lanes) prefetchNextRow(name string) {
	next := build.GP64()
	build.LEAQ(operand.Mem{Base: l.slices[name].base, Index: l.length, Scale: 8}, next)
	build.PREFETCHT0(l.at(next))
}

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
	var names []string
	for _, f := range k.folds {
		names = append(names, f.name)
	}
	results := ""
	if names != nil {
		results = "(" + strings.Join(names, ", ") + " float64)"
	}
	l := beginElementwise(k.name, k.slices, k.scalars, results, k.doc)
	for i, v := range l.pass("pass", k.unroll, k.folds, k.body) {
		result, _ := build.ReturnIndex(i).Resolve()
		build.VMOVSD(v.AsX(), result.Addr)
	}
	end(k.name)
}

// beginElementwise opens a kernel, loads its parameters and checks that no slice is shorter than the first.
func beginElementwise(name, slices, scalars, results, doc string) lanes {
	params := slices + " []float64"
	if scalars != "" {
		params += ", " + scalars + " float64"
	}
	begin(name, params, results, doc)
	l := lanes{slices: map[string]slice{}, scalars: map[string]reg.VecVirtual{}}
	for i, name := range strings.Split(slices, ", ") {
		l.slices[name] = loadSlice(name)
		if i == 0 {
			l.length = l.slices[name].length
			continue
		}
		build.CMPQ(l.slices[name].length, l.length)
		build.JLT(operand.LabelRef("plain"))
	}
	for _, name := range strings.Fields(strings.ReplaceAll(scalars, ",", "")) {
		l.scalars[name] = loadScalar(name)
	}
	return l
}

// pass runs body over every element, and returns registers with the folds in their first lanes.
func (l lanes) pass(label string, unroll int, folds []fold, body func(lanes)) []reg.VecVirtual {
	return l.interleavedPass(label, unroll, folds, func(parts []lanes) {
		for _, part := range parts {
			body(part)
		}
	})
}

// interleavedPass gives body several vectors at once.
func (l lanes) interleavedPass(label string, unroll int, folds []fold, body func([]lanes)) []reg.VecVirtual {
	sets := make([][]reg.VecVirtual, unroll)
	for u := range sets {
		for _, f := range folds {
			sets[u] = append(sets[u], f.start())
		}
	}
	l.index, l.folds = counter(), sets[0]
	if unroll > 1 {
		loop(label+"_unrolled", l.index, l.length, 4*unroll, func() {
			parts := make([]lanes, unroll)
			for u, set := range sets {
				parts[u] = l
				parts[u].offset, parts[u].folds = 4*u, set
			}
			body(parts)
		})
	}
	loop(label+"_vector", l.index, l.length, 4, func() { body([]lanes{l}) })
	for i, f := range folds {
		for u := unroll - 1; u > 0; u-- {
			f.merge(sets[u][i], sets[u/2][i], sets[u/2][i])
		}
		f.reduce(l.folds[i])
	}
	l.single = true
	loop(label+"_tail", l.index, l.length, 1, func() { body([]lanes{l}) })
	return l.folds
}

// divide divides a slice by a register's first lane.
func (l lanes) divide(name string, by reg.VecVirtual) {
	factor := apply(build.VDIVPD, broadcast(number(1)), broadcast(by.AsX()))
	l.pass("divide", 2, nil, func(l lanes) { l.store(name, apply(build.VMULPD, l.load(name), factor)) })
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
