package main

import "math"

var steepest = kernel{
	name: "Steepest",
	doc: "returns the least of up + gradient and the least of down - gradient, among the elements with a [Tag] of one set,\n" +
		"// which is given as its tag of index 0. Each result is right to nine digits and carries its index, or else is +Inf.",
	slices: "gradient, up, down, tags", scalars: "set", results: "rising, falling",
	body: elementwise(2, func(l lanes) {
		const indexMask = 1<<20 - 1
		index := xor.of(l.load("tags"), scalar("set"))
		// An element of another set gets all its bits set, which makes it a NaN.
		index = or.of(index, greaterInt.of(index, preload(constant(indexMask))))
		gradient := l.load("gradient")
		for k, slope := range []vector{add.of(l.load("up"), gradient), sub.of(l.load("down"), gradient)} {
			// An infinity with an index would be a signalling NaN, which Arm's minimum does not pass over.
			finite := maximum.of(minimum.of(slope, number(math.MaxFloat64)), number(-math.MaxFloat64))
			l.folds[k].take(or.of(and.of(finite, preload(constant(math.MaxUint64-indexMask))), index))
		}
	}, minimum, minimum),
}
