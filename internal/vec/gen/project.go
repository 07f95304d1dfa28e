package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// project follows plainProject. It is one kernel, not one for each pass, because a learner waits on
// every result in turn, and results that go through memory come late. Scalars live in first lanes.
func project() {
	const rounding = 4e-15
	l := beginElementwise("Project", "dst, x, y", "a, origin", "", "sets dst to the point of the simplex nearest to x + a (y - origin).")
	centered := func(l lanes) reg.VecVirtual { return apply(build.VSUBPD, l.load("y"), l.scalars["origin"]) }
	one, none := broadcast(number(1)), zero()
	keep := func(l lanes, v reg.VecVirtual) reg.VecVirtual {
		add(l.folds[1], apply(build.VANDPD, compare(v, greater, none), one))
		v = apply(build.VMAXPD, v, none)
		l.store("dst", v)
		add(l.folds[0], v)
		return v
	}

	support := zero()
	build.VCVTSI2SDQ(l.length, support.AsX(), support.AsX())
	share := apply(build.VDIVPD, one, support)
	sums := l.pass("sums", 2, []fold{sum("x"), sum("y")}, func(l lanes) {
		add(l.folds[0], l.load("x"))
		add(l.folds[1], centered(l))
	})
	threshold := apply(build.VMULPD, apply(build.VSUBPD, sums[0], one), share)
	build.VFMADD231PD(apply(build.VMULPD, sums[1], share), l.scalars["a"], threshold)
	threshold = broadcast(threshold.AsX())
	first := l.pass("first", 2, []fold{sum("excess"), sum("count"), most("top")}, func(l lanes) {
		v := l.load("x")
		build.VFMADD231PD(centered(l), l.scalars["a"], v)
		build.VMAXPD(keep(l, apply(build.VSUBPD, v, threshold)), l.folds[2], l.folds[2])
	})
	excess, count, top := first[0], first[1], first[2]
	newton := func() reg.VecVirtual { return apply(build.VDIVPD, apply(build.VSUBPD, excess, one), count) }
	jumpUnlessOver(excess, number(1+rounding), "small")
	from, rise := zero(), broadcast(newton().AsX())
	jumpUnlessOver(top, one.AsX(), "round")
	build.VBROADCASTSD(top.AsX(), from)
	build.VSUBPD(one, none, rise)
	build.VADDPD(one, support, count) // the jump does not count as a round of Newton's

	build.Label("round")
	build.VMOVAPD(count, support)
	next := l.pass("next", 2, []fold{sum("excess"), sum("count")}, func(l lanes) {
		keep(l, apply(build.VSUBPD, apply(build.VSUBPD, l.load("dst"), from), rise))
	})
	build.VMOVAPD(next[0], excess)
	build.VMOVAPD(next[1], count)
	jumpUnlessOver(excess, number(1+rounding), "small")
	jumpUnlessOver(support, count.AsX(), "scale")
	build.VXORPD(from, from, from)
	build.VBROADCASTSD(newton().AsX(), rise)
	build.JMP(operand.LabelRef("round"))

	build.Label("small")
	build.VUCOMISD(number(1-rounding), excess.AsX())
	build.JCC(operand.LabelRef("done"))
	build.Label("scale")
	factor := broadcast(apply(build.VDIVPD, one, excess).AsX())
	l.pass("scale", 1, nil, func(l lanes) { l.store("dst", apply(build.VMULPD, l.load("dst"), factor)) })
	build.Label("done")
	end("Project")
}

func jumpUnlessOver(x reg.VecVirtual, limit operand.Op, label string) {
	build.VUCOMISD(limit, x.AsX())
	build.JLS(operand.LabelRef(label))
}
