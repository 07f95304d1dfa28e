package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func matrixKernels() {
	const prices = " price of each column over its last price, times a and at most Ceiling. The prices are 1 and the running products of the rows, each as long as dst."
	priceRatio("MeanPrice", "sets dst to the summed"+prices, build.VADDPD)
	priceRatio("PeakPrice", "sets dst to the highest"+prices, build.VMAXPD)
	combine("Combine", "adds weights[j] times row j to dst, where rows start stride apart.", false)
	combine("CombineByColumn", "sets dst to the sum of weights[j stride] times row j, for every such weight, where rows start stride apart.", true)
	perRow("Dots", "sets dst[j] to x·row j, where rows start stride apart.", func(x, y, total reg.VecVirtual) {
		build.VFMADD231PD(x, y, total)
	})
	perRow("Distances", "sets dst[j] to |x - row j|², where rows start stride apart.", func(x, y, total reg.VecVirtual) {
		build.VSUBPD(x, y, y)
		build.VFMADD231PD(y, y, total)
	})
}

func priceRatio(name, doc string, merge func(...operand.Op)) {
	begin(name, "dst, rows []float64, a float64", "", doc)
	dst, rows, a := loadSlice("dst"), loadSlice("rows"), loadScalar("a")
	l := lanes{index: counter(), slices: map[string]slice{"dst": dst}}
	columns := func(label string, vectors, step int) {
		loop(label, l.index, dst.length, step, func() {
			prices, folded := make([]reg.VecVirtual, vectors), make([]reg.VecVirtual, vectors)
			for v := range vectors {
				prices[v], folded[v] = broadcast(number(1)), broadcast(number(1))
			}
			row, last := l, build.GP64()
			row.index = build.GP64()
			build.MOVQ(l.index, row.index)
			build.LEAQ(operand.Mem{Base: rows.length, Disp: -step}, last)
			build.JMP(operand.LabelRef(label + "_test"))
			build.Label(label + "_row")
			for v := range vectors {
				row.offset = 4 * v
				build.VMULPD(row.read(row.at(rows.base)), prices[v], prices[v])
				merge(folded[v], prices[v], folded[v])
			}
			build.ADDQ(dst.length, row.index)
			build.Label(label + "_test")
			build.CMPQ(row.index, last)
			build.JLE(operand.LabelRef(label + "_row"))
			for v := range vectors {
				out := l
				out.offset = 4 * v
				ratio := apply(build.VDIVPD, apply(build.VMULPD, folded[v], a), prices[v])
				out.store("dst", apply(build.VMINPD, ratio, number(1e100))) // a NaN gives the second operand
			}
		})
	}
	columns("unrolled", 4, 16)
	columns("vector", 1, 4)
	l.single = true
	columns("tail", 1, 1)
	end(name)
}

// loadRows loads a matrix of count rows, checks that it is long enough, and returns its stride in bytes.
// A count that is strided is one more than where the last row starts.
func loadRows(count, width reg.GPVirtual, strided bool) (base, stride reg.GPVirtual) {
	rows := loadSlice("rows")
	stride, needed := build.GP64(), build.GP64()
	build.Load(build.Param("stride"), stride)
	build.TESTQ(stride, stride)
	build.JLE(operand.LabelRef("plain"))
	build.MOVQ(count, needed)
	build.DECQ(needed)
	build.JS(operand.LabelRef("plain"))
	if !strided {
		build.IMULQ(stride, needed)
	}
	build.ADDQ(width, needed)
	build.CMPQ(rows.length, needed)
	build.JLT(operand.LabelRef("plain"))
	build.SHLQ(operand.Imm(3), stride)
	return rows.base, stride
}

// combine keeps a tile of dst in registers while it walks down the rows. A tile's last vector is
// pulled back to end with dst, so there is no scalar tail.
func combine(name, doc string, byColumn bool) {
	const widest, usual = 12, 8 // vectors in a tile
	begin(name, "dst, weights, rows []float64, stride int", "", doc)
	dst, weights := loadSlice("dst"), loadSlice("weights")
	build.CMPQ(dst.length, operand.Imm(4))
	build.JLT(operand.LabelRef("plain"))
	rows, stride := loadRows(weights.length, dst.length, byColumn)
	limit := build.GP64()
	build.LEAQ(operand.Mem{Base: weights.base, Index: weights.length, Scale: 8}, limit)

	tile := func(vectors int, lastAt reg.GPVirtual) {
		at := func(base reg.GPVirtual, v int) operand.Mem {
			if v == vectors-1 && lastAt != nil {
				return operand.Mem{Base: base, Index: lastAt, Scale: 8, Disp: -32}
			}
			return operand.Mem{Base: base, Disp: 32 * v}
		}
		totals := make([]reg.VecVirtual, vectors)
		for v := range totals {
			if byColumn {
				totals[v] = zero()
			} else {
				totals[v] = lanes{}.read(at(dst.base, v))
			}
		}
		row, next, label := build.GP64(), build.GP64(), fmt.Sprintf("rows%d_%t", vectors, lastAt != nil)
		build.MOVQ(rows, row)
		build.MOVQ(weights.base, next)
		build.Label(label)
		weight := broadcast(operand.Mem{Base: next})
		for v, total := range totals {
			build.VFMADD231PD(at(row, v), weight, total)
		}
		build.ADDQ(stride, row)
		if byColumn {
			build.ADDQ(stride, next)
		} else {
			build.ADDQ(operand.Imm(8), next)
		}
		build.CMPQ(next, limit)
		build.JCS(operand.LabelRef(label))
		for v, total := range totals {
			build.VMOVUPD(total, at(dst.base, v))
		}
	}

	build.Label("next")
	build.CMPQ(dst.length, operand.Imm(4*widest))
	build.JLE(operand.LabelRef("final"))
	tile(usual, nil)
	build.ADDQ(operand.U32(32*usual), dst.base)
	build.ADDQ(operand.U32(32*usual), rows)
	build.SUBQ(operand.Imm(4*usual), dst.length)
	build.JMP(operand.LabelRef("next"))
	build.Label("final")
	for vectors := widest; vectors > 0; vectors-- {
		narrower := fmt.Sprintf("under%d", vectors)
		build.CMPQ(dst.length, operand.Imm(uint64(4*(vectors-1))))
		build.JLE(operand.LabelRef(narrower))
		tile(vectors, dst.length)
		build.JMP(operand.LabelRef("under1"))
		build.Label(narrower)
	}
	end(name)
}

// perRow sums a term over x and each row, four rows at a time. Every row's terms are added in the
// same order wherever it stands, so equal rows give equal results.
func perRow(name, doc string, term func(x, y, total reg.VecVirtual)) {
	begin(name, "dst, x, rows []float64, stride int", "", doc)
	dst, x := loadSlice("dst"), loadSlice("x")
	next, stride := loadRows(dst.length, x.length, false)
	j := counter()
	for _, count := range []int{4, 1} {
		label := fmt.Sprintf("rows%d", count)
		loop(label, j, dst.length, count, func() {
			starts, totals := make([]reg.GPVirtual, count), make([]reg.VecVirtual, count)
			for r := range count {
				starts[r], totals[r] = build.GP64(), zero()
				build.MOVQ(next, starts[r])
				build.ADDQ(stride, next)
			}
			l := lanes{index: counter()}
			body := func() {
				v := l.read(l.at(x.base))
				for r := range count {
					term(v, l.read(l.at(starts[r])), totals[r])
				}
			}
			loop(label+"_vector", l.index, x.length, 4, body)
			for _, total := range totals {
				sum("").reduce(total)
			}
			l.single = true
			loop(label+"_tail", l.index, x.length, 1, body)
			for r, total := range totals {
				build.VMOVSD(total.AsX(), lanes{index: j, offset: r}.at(dst.base))
			}
		})
	}
	end(name)
}
