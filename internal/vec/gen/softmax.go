package main

import "math"

var exponential = []kernel{{ // one kernel for the same reason as project
	name: "Softmax",
	doc: "adds a (y - origin) to scores, sets dst to exp(rate (scores - the highest)) over its sum, " +
		"and returns that sum. Terms under about 2^-1000 are 0.",
	slices: "dst, scores, y", scalars: "a, origin, rate", results: "sum",
	body: func() {
		l := openSlices(f.slices)
		top := l.pass(2, func(l lanes) {
			v := addProduct.into(l.load("scores"), l.centered("y"), scalar("a"))
			l.store("scores", v)
			l.folds[0].take(v)
		}, maximum)[0]
		total := l.exponentiate("scores", spread(top))
		l.divide("dst", total)
		give(total)
	},
}, {
	name: "Exp", doc: "sets dst = exp(rate (x - top)), for powers up to 700, and returns its sum. Terms under about 2^-1000 are 0.",
	slices: "dst, x", scalars: "top, rate", results: "sum",
	body: func() { give(openSlices(f.slices).exponentiate("x", scalar("top"))) },
}}

// exponentiate sets dst = exp(rate (a slice - top)), and returns its sum.
func (l lanes) exponentiate(name string, top vector) vector {
	return l.interleavedPass(3, func(parts []lanes) {
		powers := make([]vector, len(parts))
		for i, l := range parts {
			powers[i] = mul.of(sub.of(l.load(name), top), scalar("rate"))
		}
		for i, v := range exp(powers) {
			parts[i].store("dst", v)
			parts[i].folds[0].take(v)
		}
	}, add)[0]
}

// exp splits each x into k ln 2 + r, sums Taylor's series for exp(r), and adds k to the exponent. Working
// on several at once fills the waits of each one's chain. It overwrites xs.
func exp(xs []vector) []vector {
	const (
		rounder = 3 << 51 // adding it leaves the nearest integer in the low bits
		degree  = 12      // |r| <= ln 2 / 2, so the next term is under 2e-16
	)
	coefficient := func(power int) vector { return loadNumber(1 / math.Gamma(float64(power+1))) }
	shifted, sums := make([]vector, len(xs)), make([]vector, len(xs))
	for i, x := range xs {
		base := loadNumber(rounder)
		shifted[i] = addProduct.into(clone(base), x, loadNumber(math.Log2E))
		// The rounding of ln 2 does less harm than that of x itself.
		subProduct.into(x, sub.of(shifted[i], base), loadNumber(math.Ln2))
		sums[i] = coefficient(degree)
	}
	for power := degree - 1; power >= 0; power-- {
		c := coefficient(power)
		for i, r := range xs {
			sums[i] = addProduct.into(clone(c), sums[i], r)
		}
	}
	for i := range xs {
		inRange := greater.of(shifted[i], loadNumber(rounder-1000))
		sums[i] = and.of(addInt.of(sums[i], toExponent.of(shifted[i], "")), inRange)
	}
	return sums
}
