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
	l := beginElementwise("Project", "dst, x, y", "a, origin", "", "sets dst to the point of the simplex nearest to x + a (y - origin), which must be finite.")
	centered := func(l lanes) reg.VecVirtual { return apply(build.VSUBPD, l.load("y"), l.scalars["origin"]) }
	one, none := broadcast(number(1)), zero()

	share := zero()
	build.VCVTSI2SDQ(l.length, share.AsX(), share.AsX())
	share = apply(build.VDIVPD, one, share)
	sums := l.pass("sums", 2, []fold{sum("x"), sum("y")}, func(l lanes) {
		add(l.folds[0], l.load("x"))
		add(l.folds[1], centered(l))
	})
	threshold := apply(build.VMULPD, apply(build.VSUBPD, sums[0], one), share)
	build.VFMADD231PD(apply(build.VMULPD, sums[1], share), l.scalars["a"], threshold)
	threshold = broadcast(threshold.AsX())

	// A mask is -1 as an integer, so integer units can do the counting.
	clipped := []fold{sum("excess"), {"count", 0, build.VPADDQ}}
	clip := func(l lanes, v reg.VecVirtual) {
		build.VPSUBQ(apply(build.VPCMPGTQ, v, none), l.folds[1], l.folds[1])
		v = apply(build.VMAXPD, v, none)
		l.store("dst", v)
		add(l.folds[0], v)
	}
	excess, count, before := build.YMM(), build.YMM(), build.YMM()
	finish := func(folds []reg.VecVirtual) {
		build.VMOVAPD(folds[0], excess)
		build.VCVTDQ2PD(folds[1].AsX(), count)
		jumpUnlessOver(excess, number(1+rounding), "small")
	}

	first := l.pass("first", 2, append(clipped, most("top")), func(l lanes) {
		v := l.load("x")
		build.VFMADD231PD(centered(l), l.scalars["a"], v)
		v = apply(build.VSUBPD, v, threshold)
		build.VMAXPD(v, l.folds[2], l.folds[2])
		clip(l, v)
	})
	finish(first)
	jumpUnlessOver(first[2], one.AsX(), "round")
	top := broadcast(first[2].AsX())
	finish(l.pass("jump", 2, clipped, func(l lanes) { clip(l, apply(build.VADDPD, apply(build.VSUBPD, l.load("dst"), top), one)) }))

	build.Label("round")
	build.VMOVAPD(count, before)
	rise := broadcast(apply(build.VDIVPD, apply(build.VSUBPD, excess, one), count).AsX())
	finish(l.pass("next", 2, clipped, func(l lanes) { clip(l, apply(build.VSUBPD, l.load("dst"), rise)) }))
	jumpUnlessOver(before, count.AsX(), "scale")
	build.JMP(operand.LabelRef("round"))

	build.Label("small")
	build.VUCOMISD(number(1-rounding), excess.AsX())
	build.JCC(operand.LabelRef("done"))
	build.Label("scale")
	l.divide("dst", excess)
	build.Label("done")
	end("Project")
}

func jumpUnlessOver(x reg.VecVirtual, limit operand.Op, label string) {
	build.VUCOMISD(limit, x.AsX())
	build.JLS(operand.LabelRef(label))
}
