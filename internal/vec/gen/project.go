package main

// project follows plainProject. It is one kernel, not one for each pass, because a learner waits on
// every result in turn, and results that go through memory come late. Scalars live in first lanes.
var project = kernel{
	name: "Project", doc: "sets dst to the point of the simplex nearest to x + a (y - origin), which must be finite.",
	slices: "dst, x, y", scalars: "a, origin",
	body: func() {
		const rounding = 4e-15
		l := openSlices(f.slices)
		round, small, scale, done := newLabel(), newLabel(), newLabel(), newLabel()
		one, none := number(1), zero()

		f.lanes = 1
		share := div.of(one, toFloat(load(argument("dst_len"))))
		sums := l.pass(2, func(l lanes) {
			l.folds[0].take(l.load("x"))
			l.folds[1].take(l.centered("y"))
		}, add, add)
		threshold := spread(addProduct.into(mul.of(sub.of(sums[0], one), share), mul.of(sums[1], share), scalar("a")))

		clip := func(l lanes, v vector) {
			// A mask is -1 as an integer, so integer units can do the counting.
			subInt.into(l.folds[1].total, l.folds[1].total, greaterInt.of(v, none))
			v = maximum.of(v, none)
			l.store("dst", v)
			l.folds[0].take(v)
		}
		excess, count := newVector(), newVector()
		finish := func(folds []vector) {
			copyTo(excess, folds[0])
			copyTo(count, toFloat(folds[1]))
			f.jumpUnlessOver(excess, loadNumber(1+rounding), small)
		}

		first := l.pass(2, func(l lanes) {
			v := sub.of(addProduct.into(l.load("x"), l.centered("y"), scalar("a")), threshold)
			l.folds[2].take(v)
			clip(l, v)
		}, add, addInt, maximum)
		finish(first)
		f.jumpUnlessOver(first[2], one, round)
		top := spread(first[2])
		finish(l.pass(2, func(l lanes) { clip(l, add.of(sub.of(l.load("dst"), top), one)) }, add, addInt))

		place(round)
		before := clone(count)
		rise := spread(div.of(sub.of(excess, one), count))
		finish(l.pass(2, func(l lanes) { clip(l, sub.of(l.load("dst"), rise)) }, add, addInt))
		f.jumpUnlessOver(before, count, scale)
		jump(round)

		place(small)
		f.jumpUnlessOver(loadNumber(1-rounding), excess, done)
		place(scale)
		l.divide("dst", excess)
		place(done)
	},
}
