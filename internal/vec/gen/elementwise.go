package main

import "math"

var arithmetic = []kernel{{
	name: "Dot", doc: "returns x·y.",
	slices: "x, y", results: "dot",
	body: elementwise(4, func(l lanes) { l.folds[0].takeProduct(l.load("x"), l.load("y")) }, add),
}, {
	name: "Moments", doc: "returns x·y, and the sum and the sum of squares of y - origin.",
	slices: "x, y", scalars: "origin", results: "dot, sum, squares",
	body: elementwise(2, func(l lanes) {
		y := l.load("y")
		l.folds[0].takeProduct(l.load("x"), y)
		y = sub.of(y, scalar("origin"))
		l.folds[1].take(y)
		l.folds[2].takeProduct(y, y)
	}, add, add, add),
}, {
	name: "Powers", doc: "returns the sums of the second, third and fourth powers of x - origin.",
	slices: "x", scalars: "origin", results: "squares, cubes, fourths",
	body: elementwise(2, func(l lanes) {
		v := l.centered("x")
		square := mul.of(v, v)
		l.folds[0].take(square)
		l.folds[1].takeProduct(square, v)
		l.folds[2].takeProduct(square, square)
	}, add, add, add),
}, {
	name: "Dispersion",
	doc: "returns the sum and the sum of squares of a (x - origin), and the sum of squares of min(x - hurdle, 0).\n" +
		"// An x that is within rounding of 1 counts as 1.",
	slices: "x", scalars: "a, origin, hurdle, rounding", results: "sum, squares, downside",
	body: elementwise(2, func(l lanes) {
		x := l.load("x")
		change := sub.of(x, number(1))
		x = sub.of(x, and.of(greater.of(scalar("rounding"), abs(change)), change))
		deviation := mul.of(sub.of(x, scalar("origin")), scalar("a"))
		l.folds[0].take(deviation)
		l.folds[1].takeProduct(deviation, deviation)
		shortfall := clipAbove.of(number(0), sub.of(x, scalar("hurdle")))
		l.folds[2].takeProduct(shortfall, shortfall)
	}, add, add, add),
}, {
	name: "Range", doc: "returns the sum and the extremes of x.",
	slices: "x", results: "sum, least, most",
	body: elementwise(2, func(l lanes) {
		x := l.load("x")
		for _, a := range l.folds {
			a.take(x)
		}
	}, add, minimum, maximum),
}, {
	name: "Scale", doc: "sets dst = a x.",
	slices: "dst, x", scalars: "a",
	body: elementwise(2, func(l lanes) { l.store("dst", mul.of(l.load("x"), scalar("a"))) }),
}, {
	name: "AddScaled", doc: "sets dst = x + a (y - origin), and returns its sum and its largest element.",
	slices: "dst, x, y", scalars: "a, origin", results: "sum, most",
	body: elementwise(2, func(l lanes) {
		v := addProduct.into(l.load("x"), l.centered("y"), scalar("a"))
		l.store("dst", v)
		l.folds[0].take(v)
		l.folds[1].take(v)
	}, add, maximum),
}, {
	name: "AddPair", doc: "adds a x + b y to dst.",
	slices: "dst, x, y", scalars: "a, b",
	body: elementwise(2, func(l lanes) {
		v := addProduct.into(l.load("dst"), l.load("x"), scalar("a"))
		l.store("dst", addProduct.into(v, l.load("y"), scalar("b")))
	}),
}, {
	name: "Product", doc: "sets dst = a x y, and returns its sum.",
	slices: "dst, x, y", scalars: "a", results: "sum",
	body: elementwise(2, func(l lanes) {
		v := mul.of(mul.of(l.load("x"), scalar("a")), l.load("y"))
		l.store("dst", v)
		l.folds[0].take(v)
	}, add),
}, {
	name: "Excess", doc: "sets dst = x y - 1, and returns its sum.",
	slices: "dst, x, y", results: "sum",
	body: elementwise(4, func(l lanes) {
		v := productMinus.into(clone(number(1)), l.load("x"), l.load("y"))
		l.store("dst", v)
		l.folds[0].take(v)
	}, add),
}, {
	name: "Quotient", doc: "sets dst = x / max(y, floor), where a NaN in y counts as floor.",
	slices: "dst, x, y", scalars: "floor",
	body: elementwise(2, func(l lanes) { l.store("dst", div.of(l.load("x"), maximum.of(l.load("y"), scalar("floor")))) }),
}, {
	name:   "SignedRatio",
	doc:    "sets dst to s |s| / (y + b + 1e-300), for s = x + a. It gives the lowest float64 in place of -Inf or NaN.",
	slices: "dst, x, y", scalars: "a, b",
	body: elementwise(2, func(l lanes) {
		s := add.of(l.load("x"), scalar("a"))
		divisor := add.of(add.of(l.load("y"), scalar("b")), number(1e-300))
		l.store("dst", maximum.of(div.of(mul.of(s, abs(s)), divisor), number(-math.MaxFloat64)))
	}),
}, {
	name: "Shrink", doc: "sets dst to x moved toward zero by at most threshold, and returns its sum.",
	slices: "dst, x", scalars: "threshold", results: "sum",
	body: elementwise(2, func(l lanes) {
		x, threshold := l.load("x"), scalar("threshold")
		v := sub.of(x, minimum.of(maximum.of(x, xor.of(threshold, preload(constant(signBit)))), threshold))
		l.store("dst", v)
		l.folds[0].take(v)
	}, add),
}, {
	name: "Trim", doc: "sets dst to x, with 0 for each element that is under least in size.",
	slices: "dst, x", scalars: "least",
	body: elementwise(2, func(l lanes) {
		x := l.load("x")
		l.store("dst", xor.of(x, and.of(greater.of(scalar("least"), abs(x)), x)))
	}),
}, {
	name: "Sides", doc: "returns twice the sum of the positive elements of x, and twice that of the sizes of the negative ones.",
	slices: "x", results: "long, short",
	body: elementwise(2, func(l lanes) {
		x := l.load("x")
		size := abs(x)
		l.folds[0].take(add.of(size, x))
		l.folds[1].take(sub.of(size, x))
	}, add, add),
}, {
	name: "ScaleBySign", doc: "sets dst = a x where x is positive, and b x elsewhere.",
	slices: "dst, x", scalars: "a, b",
	body: elementwise(2, func(l lanes) {
		x := l.load("x")
		positive := mul.of(add.of(x, abs(x)), number(0.5))
		l.store("dst", addProduct.into(mul.of(positive, scalar("a")), sub.of(x, positive), scalar("b")))
	}),
}, {
	name: "ClipScaled",
	doc: "sets dst = low x, clipped to the bounds. Of the elements that high x would clip to the same value, it returns\n" +
		"// the sum in dst, and of the others the sum in x.",
	slices: "dst, x, lower, upper", scalars: "low, high", results: "fixed, free",
	body: elementwise(2, func(l lanes) {
		x, lower, upper := l.load("x"), l.load("lower"), l.load("upper")
		clipped := func(factor string) vector { return clipAbove.of(clipBelow.of(mul.of(x, scalar(factor)), lower), upper) }
		v := clipped("low")
		isFree := greater.of(clipped("high"), v)
		l.store("dst", v)
		l.folds[0].take(xor.of(v, and.of(isFree, v)))
		l.folds[1].take(and.of(isFree, x))
	}, add, add),
}, {
	name: "Clip", doc: "sets dst = x - level, clipped to the bounds, and returns its sum and how many elements lie strictly within them.",
	slices: "dst, x, lower, upper", scalars: "level", results: "sum, free",
	body: elementwise(2, func(l lanes) {
		v, lower, upper := sub.of(l.load("x"), scalar("level")), l.load("lower"), l.load("upper")
		inside := and.of(greater.of(v, lower), greater.of(upper, v))
		v = clipAbove.of(clipBelow.of(v, lower), upper)
		l.store("dst", v)
		l.folds[0].take(v)
		l.folds[1].take(and.of(inside, number(1)))
	}, add, add),
}, {
	name: "SoftStep",
	doc: "sets dst = max(0, x + max(z, 0) + min(z + band, 0)) for z = a (y - origin) - level, " +
		"and returns its sum and how many elements move with level.",
	slices: "dst, x, y", scalars: "a, origin, level, band", results: "sum, free",
	body: elementwise(1, func(l lanes) {
		up := sub.of(mul.of(l.centered("y"), scalar("a")), scalar("level"))
		down := add.of(up, scalar("band"))
		v := add.of(add.of(l.load("x"), maximum.of(up, number(0))), minimum.of(down, number(0)))
		moves := and.of(or.of(greater.of(up, number(0)), greater.of(number(0), down)), greater.of(v, number(0)))
		v = maximum.of(v, number(0))
		l.store("dst", v)
		l.folds[0].take(v)
		l.folds[1].take(and.of(moves, number(1)))
	}, add, add),
}, {
	name: "Outside", doc: "returns the most by which an element lies outside its bounds, which is negative if all are within.",
	slices: "x, lower, upper", results: "most",
	body: elementwise(2, func(l lanes) {
		x := l.load("x")
		l.folds[0].take(sub.of(l.load("lower"), x))
		l.folds[0].take(sub.of(x, l.load("upper")))
	}, maximum),
}, {
	name: "Deviate", doc: "sets dst = x - mean, and adds its squares to squares.",
	slices: "dst, squares, x, mean",
	body: elementwise(1, func(l lanes) {
		v := sub.of(l.load("x"), l.load("mean"))
		squares := addProduct.into(l.load("squares"), v, v)
		l.store("dst", v)
		l.store("squares", squares)
	}),
}, {
	name: "Claims",
	doc: "sets row = v + ownBonus + bonus, for v = row scale ownScale, where v > least and mean <= ownMean, " +
		"or else 0, and returns its sum.",
	slices: "row, scale, bonus, mean", scalars: "least, ownScale, ownBonus, ownMean", results: "sum",
	body: elementwise(2, func(l lanes) {
		v := mul.of(l.load("row"), mul.of(l.load("scale"), scalar("ownScale")))
		mask := and.of(greater.of(v, scalar("least")), greaterOrEqual.of(scalar("ownMean"), l.load("mean")))
		v = and.of(add.of(add.of(v, scalar("ownBonus")), l.load("bonus")), mask)
		l.store("row", v)
		l.folds[0].take(v)
	}, add),
}}

var accounting = []kernel{{
	name:   "Rebalance",
	doc:    "sets held = w relatives for w = a target, and returns its total, and Σ|w - b held| from before.",
	slices: "held, target, relatives", scalars: "a, b", results: "total, moved",
	body: elementwise(2, func(l lanes) { rebalance(l, mul.of(l.load("target"), scalar("a"))) }, add, add),
}, {
	name:   "RebalanceAndCheck",
	doc:    "is Rebalance with a = 1, and also returns the sum and the least of target.",
	slices: "held, target, relatives", scalars: "b", results: "total, moved, sum, least",
	body: elementwise(2, func(l lanes) {
		w := l.load("target")
		l.folds[2].take(w)
		l.folds[3].take(w)
		rebalance(l, w)
	}, add, add, add, minimum),
}, {
	name: "FeeLine", doc: "returns the tangent at s = size of Σ rates |s target - held|, which is s slope - offset.",
	slices: "target, held, rates", scalars: "size", results: "slope, offset",
	body: elementwise(2, func(l lanes) {
		w, held := l.load("target"), l.load("held")
		rate := xor.of(sign(productMinus.into(clone(held), w, scalar("size"))), l.load("rates"))
		l.folds[0].takeProduct(rate, w)
		l.folds[1].takeProduct(rate, held)
	}, add, add),
}, {
	name: "ImpactLine", doc: "returns Σ rates |d|^1.5 for d = size target - held, and two thirds of its derivative in size.",
	slices: "target, held, rates", scalars: "size", results: "value, slope",
	body: elementwise(2, func(l lanes) {
		w := l.load("target")
		change := productMinus.into(l.load("held"), w, scalar("size"))
		rate := xor.of(mul.of(sqrt.of(abs(change), ""), l.load("rates")), sign(change))
		l.folds[0].takeProduct(rate, change)
		l.folds[1].takeProduct(rate, w)
	}, add, add),
}, {
	name: "Tally", doc: "adds held to exposure and a held (relatives - 1) to profit, and returns held·held.",
	slices: "held, exposure, profit, relatives", scalars: "a", results: "squares",
	body: elementwise(2, func(l lanes) {
		w, profit := l.load("held"), l.load("profit")
		l.store("exposure", add.of(l.load("exposure"), w))
		l.store("profit", addProduct.into(profit, mul.of(w, scalar("a")), sub.of(l.load("relatives"), number(1))))
		l.folds[0].takeProduct(w, w)
	}, add),
}}

func rebalance(l lanes, w vector) {
	l.prefetchNextRow("relatives")
	held := l.load("held")
	grown := mul.of(w, l.load("relatives"))
	l.store("held", grown)
	l.folds[0].take(grown)
	l.folds[1].take(abs(productMinus.into(w, held, scalar("b"))))
}
