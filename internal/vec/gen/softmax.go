package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// softmax is one kernel for the same reason as project.
func softmax() {
	l := beginElementwise("Softmax", "dst, scores, y", "a, origin, rate", "(sum float64)",
		"adds a (y - origin) to scores, sets dst to exp(rate (scores - the highest)) over its sum, and returns that sum. Terms under about 2^-1000 are 0.")
	top := broadcast(l.pass("add", 2, []fold{most("top")}, func(l lanes) {
		v := l.load("scores")
		build.VFMADD231PD(apply(build.VSUBPD, l.load("y"), l.scalars["origin"]), l.scalars["a"], v)
		l.store("scores", v)
		build.VMAXPD(l.folds[0], v, l.folds[0])
	})[0].AsX())
	total := l.exponentiate("scores", top)
	l.divide("dst", total)
	result, _ := build.ReturnIndex(0).Resolve()
	build.VMOVSD(total.AsX(), result.Addr)
	end("Softmax")
}

func exponentials() {
	l := beginElementwise("Exp", "dst, x", "top, rate", "(sum float64)",
		"sets dst = exp(rate (x - top)), for powers up to 700, and returns its sum. Terms under about 2^-1000 are 0.")
	result, _ := build.ReturnIndex(0).Resolve()
	build.VMOVSD(l.exponentiate("x", l.scalars["top"]).AsX(), result.Addr)
	end("Exp")
}

// exponentiate sets dst = exp(rate (a slice - top)), and returns its sum.
func (l lanes) exponentiate(name string, top reg.VecVirtual) reg.VecVirtual {
	return l.interleavedPass("exp", 3, []fold{sum("total")}, func(parts []lanes) {
		powers := make([]reg.VecVirtual, len(parts))
		for i, l := range parts {
			powers[i] = apply(build.VMULPD, apply(build.VSUBPD, l.load(name), top), l.scalars["rate"])
		}
		for i, v := range exp(powers) {
			parts[i].store("dst", v)
			add(parts[i].folds[0], v)
		}
	})[0]
}

// exp splits each x into k ln 2 + r, sums Taylor's series for exp(r), and adds k to the exponent. Working
// on several at once shares the coefficients, and fills the waits of each one's chain. It overwrites xs.
func exp(xs []reg.VecVirtual) []reg.VecVirtual {
	const (
		rounder = 3 << 51 // adding it leaves the nearest integer in the low bits
		degree  = 12      // |r| <= ln 2 / 2, so the next term is under 2e-16
	)
	coefficient := func(power int) reg.VecVirtual { return broadcast(number(1 / math.Gamma(float64(power+1)))) }
	shifted, sums := make([]reg.VecVirtual, len(xs)), make([]reg.VecVirtual, len(xs))
	for i, x := range xs {
		shifted[i] = broadcast(number(rounder))
		build.VFMADD231PD(number(math.Log2E), x, shifted[i])
		// The rounding of ln 2 does less harm than that of x itself.
		build.VFNMADD231PD(number(math.Ln2), apply(build.VSUBPD, shifted[i], number(rounder)), x)
		sums[i] = coefficient(degree)
	}
	for power := degree - 1; power >= 0; power-- {
		c := coefficient(power)
		for i, r := range xs {
			build.VFMADD213PD(c, r, sums[i])
		}
	}
	for i := range xs {
		inRange := compare(shifted[i], greater, number(rounder-1000))
		build.VPSLLQ(operand.Imm(52), shifted[i], shifted[i])
		sums[i] = apply(build.VANDPD, apply(build.VPADDQ, sums[i], shifted[i]), inRange)
	}
	return sums
}
