package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

const signBit = 1 << 63

func elementwiseKernels() {
	for _, k := range append(arithmetic, accounting...) {
		k.emit()
	}
}

var arithmetic = []elementwise{{
	name: "Dot", doc: "returns x·y.",
	slices: "x, y", folds: []fold{sum("dot")}, unroll: 4,
	body: func(l lanes) { build.VFMADD231PD(l.load("x"), l.load("y"), l.folds[0]) },
}, {
	name: "Moments", doc: "returns x·y, and the sum and the sum of squares of y - origin.",
	slices: "x, y", scalars: "origin", folds: []fold{sum("dot"), sum("sum"), sum("squares")}, unroll: 2,
	body: func(l lanes) {
		y := l.load("y")
		build.VFMADD231PD(l.load("x"), y, l.folds[0])
		y = apply(build.VSUBPD, y, l.scalars["origin"])
		add(l.folds[1], y)
		build.VFMADD231PD(y, y, l.folds[2])
	},
}, {
	name: "Powers", doc: "returns the sums of the second, third and fourth powers of x - origin.",
	slices: "x", scalars: "origin", folds: []fold{sum("squares"), sum("cubes"), sum("fourths")}, unroll: 2,
	body: func(l lanes) {
		v := apply(build.VSUBPD, l.load("x"), l.scalars["origin"])
		square := apply(build.VMULPD, v, v)
		add(l.folds[0], square)
		build.VFMADD231PD(square, v, l.folds[1])
		build.VFMADD231PD(square, square, l.folds[2])
	},
}, {
	name: "Range", doc: "returns the sum and the extremes of x.",
	slices: "x", folds: []fold{sum("sum"), least("least"), most("most")}, unroll: 2,
	body: func(l lanes) {
		x := l.load("x")
		add(l.folds[0], x)
		build.VMINPD(l.folds[1], x, l.folds[1])
		build.VMAXPD(l.folds[2], x, l.folds[2])
	},
}, {
	name: "Scale", doc: "sets dst = a x.",
	slices: "dst, x", scalars: "a", unroll: 2,
	body: func(l lanes) { l.store("dst", apply(build.VMULPD, l.load("x"), l.scalars["a"])) },
}, {
	name: "AddScaled", doc: "sets dst = x + a (y - origin), and returns its sum and its largest element.",
	slices: "dst, x, y", scalars: "a, origin", folds: []fold{sum("sum"), most("most")}, unroll: 2,
	body: func(l lanes) {
		v := l.load("x")
		build.VFMADD231PD(apply(build.VSUBPD, l.load("y"), l.scalars["origin"]), l.scalars["a"], v)
		l.store("dst", v)
		add(l.folds[0], v)
		build.VMAXPD(l.folds[1], v, l.folds[1])
	},
}, {
	name: "Product", doc: "sets dst = a x y, and returns its sum.",
	slices: "dst, x, y", scalars: "a", folds: []fold{sum("sum")}, unroll: 2,
	body: func(l lanes) {
		v := apply(build.VMULPD, apply(build.VMULPD, l.load("x"), l.scalars["a"]), l.load("y"))
		l.store("dst", v)
		add(l.folds[0], v)
	},
}, {
	name: "Excess", doc: "sets dst = x y - 1, and returns its sum.",
	slices: "dst, x, y", folds: []fold{sum("sum")}, unroll: 4,
	body: func(l lanes) {
		v := l.load("x")
		build.VFMSUB213PD(number(1), l.load("y"), v)
		l.store("dst", v)
		add(l.folds[0], v)
	},
}, {
	name: "Quotient", doc: "sets dst = x / max(y, floor), where a NaN in y counts as floor.",
	slices: "dst, x, y", scalars: "floor", unroll: 2,
	body: func(l lanes) {
		l.store("dst", apply(build.VDIVPD, l.load("x"), apply(build.VMAXPD, l.load("y"), l.scalars["floor"])))
	},
}, {
	name: "Shrink", doc: "sets dst to x moved toward zero by at most threshold, and returns its sum.",
	slices: "dst, x", scalars: "threshold", folds: []fold{sum("sum")}, unroll: 2,
	body: func(l lanes) {
		x, limit := l.load("x"), l.scalars["threshold"]
		inside := apply(build.VMINPD, apply(build.VMAXPD, x, apply(build.VXORPD, limit, constant(signBit))), limit)
		v := apply(build.VSUBPD, x, inside)
		l.store("dst", v)
		add(l.folds[0], v)
	},
}, {
	name: "Clip", doc: "sets dst = x - level, clipped to the bounds, and returns its sum and how many elements lie strictly within them.",
	slices: "dst, x, lower, upper", scalars: "level", folds: []fold{sum("sum"), sum("free")}, unroll: 2,
	body: func(l lanes) {
		v, lower, upper := apply(build.VSUBPD, l.load("x"), l.scalars["level"]), l.load("lower"), l.load("upper")
		inside := apply(build.VANDPD, compare(v, greater, lower), compare(upper, greater, v))
		v = apply(build.VMINPD, apply(build.VMAXPD, v, lower), upper)
		l.store("dst", v)
		add(l.folds[0], v)
		add(l.folds[1], apply(build.VANDPD, inside, number(1)))
	},
}, {
	name: "Outside", doc: "returns the most by which an element lies outside its bounds, which is negative if all are within.",
	slices: "x, lower, upper", folds: []fold{most("most")}, unroll: 2,
	body: func(l lanes) {
		x := l.load("x")
		build.VMAXPD(l.folds[0], apply(build.VSUBPD, l.load("lower"), x), l.folds[0])
		build.VMAXPD(l.folds[0], apply(build.VSUBPD, x, l.load("upper")), l.folds[0])
	},
}, {
	name: "Deviate", doc: "sets dst = x - mean, and adds its squares to squares.",
	slices: "dst, squares, x, mean", unroll: 1,
	body: func(l lanes) {
		v, squares := apply(build.VSUBPD, l.load("x"), l.load("mean")), l.load("squares")
		build.VFMADD231PD(v, v, squares)
		l.store("dst", v)
		l.store("squares", squares)
	},
}, {
	name:   "Claims",
	doc:    "sets row = v + ownBonus + bonus, for v = row scale ownScale, where v > least and mean <= ownMean, or else 0, and returns its sum.",
	slices: "row, scale, bonus, mean", scalars: "least, ownScale, ownBonus, ownMean", folds: []fold{sum("sum")}, unroll: 2,
	body: func(l lanes) {
		v := apply(build.VMULPD, l.load("row"), apply(build.VMULPD, l.load("scale"), l.scalars["ownScale"]))
		mask := apply(build.VANDPD, compare(v, greater, l.scalars["least"]), compare(l.load("mean"), lessOrEqual, l.scalars["ownMean"]))
		v = apply(build.VADDPD, apply(build.VADDPD, v, l.scalars["ownBonus"]), l.load("bonus"))
		v = apply(build.VANDPD, v, mask)
		l.store("row", v)
		add(l.folds[0], v)
	},
}}

var accounting = []elementwise{{
	name:   "Rebalance",
	doc:    "sets held = w relatives for w = a target, and returns its total, and Σ|w - b held| from before.",
	slices: "held, target, relatives", scalars: "a, b", folds: []fold{sum("total"), sum("moved")}, unroll: 2,
	body: func(l lanes) { rebalance(l, apply(build.VMULPD, l.load("target"), l.scalars["a"])) },
}, {
	name:   "RebalanceAndCheck",
	doc:    "is Rebalance with a = 1, and also returns the sum and the least of target.",
	slices: "held, target, relatives", scalars: "b", unroll: 2,
	folds: []fold{sum("total"), sum("moved"), sum("sum"), least("least")},
	body: func(l lanes) {
		w := l.load("target")
		add(l.folds[2], w)
		build.VMINPD(l.folds[3], w, l.folds[3])
		rebalance(l, w)
	},
}, {
	name: "FeeLine", doc: "returns the tangent at s = size of Σ rates |s target - held|, which is s slope - offset.",
	slices: "target, held, rates", scalars: "size", folds: []fold{sum("slope"), sum("offset")}, unroll: 4,
	body: func(l lanes) {
		w, held, change := l.load("target"), l.load("held"), build.YMM()
		build.VMOVAPD(w, change)
		build.VFMSUB213PD(held, l.scalars["size"], change)
		rate := apply(build.VXORPD, apply(build.VANDPD, change, constant(signBit)), l.load("rates"))
		build.VFMADD231PD(rate, w, l.folds[0])
		build.VFMADD231PD(rate, held, l.folds[1])
	},
}, {
	name: "ImpactLine", doc: "returns Σ rates |d|^1.5 for d = size target - held, and two thirds of its derivative in size.",
	slices: "target, held, rates", scalars: "size", folds: []fold{sum("value"), sum("slope")}, unroll: 2,
	body: func(l lanes) {
		w, change, root := l.load("target"), build.YMM(), build.YMM()
		build.VMOVAPD(w, change)
		build.VFMSUB213PD(l.load("held"), l.scalars["size"], change)
		build.VSQRTPD(apply(build.VANDPD, change, constant(signBit-1)), root)
		rate := apply(build.VXORPD, apply(build.VMULPD, root, l.load("rates")), apply(build.VANDPD, change, constant(signBit)))
		build.VFMADD231PD(rate, change, l.folds[0])
		build.VFMADD231PD(rate, w, l.folds[1])
	},
}, {
	name: "Tally", doc: "adds held to exposure and a held (relatives - 1) to profit, and returns held·held.",
	slices: "held, exposure, profit, relatives", scalars: "a", folds: []fold{sum("squares")}, unroll: 2,
	body: func(l lanes) {
		w, profit := l.load("held"), l.load("profit")
		l.store("exposure", apply(build.VADDPD, l.load("exposure"), w))
		build.VFMADD231PD(apply(build.VMULPD, w, l.scalars["a"]), apply(build.VSUBPD, l.load("relatives"), number(1)), profit)
		l.store("profit", profit)
		build.VFMADD231PD(w, w, l.folds[0])
	},
}}

func rebalance(l lanes, w reg.VecVirtual) {
	if l.offset > 0 { // once for each cache line
		l.prefetchNextRow("relatives")
	}
	change := l.load("held")
	build.VFNMADD213PD(w, l.scalars["b"], change)
	add(l.folds[1], apply(build.VANDPD, change, constant(signBit-1)))
	w = apply(build.VMULPD, w, l.load("relatives"))
	l.store("held", w)
	add(l.folds[0], w)
}
