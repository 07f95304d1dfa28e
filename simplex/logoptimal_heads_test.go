package simplex

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestBestOfHeadsAgreesWithTheSolverOrLeavesItAHead(t *testing.T) {
	const rows, n = 6000, 9
	ends := []int{1, 7, 255, 256, 1000, 2999, 3001, 4608, rows}
	for _, c := range []struct {
		name       string
		volatility float64
		change     func(row []float64, at int)
		present    []int32 // in the first half
		settled    int     // at least
	}{
		{name: "calm", volatility: 0.02, settled: 7},
		{name: "listings", volatility: 0.02, present: []int32{0, 2, 3, 8}, settled: 6},
		{name: "twins", volatility: 0.02, change: func(row []float64, _ int) { row[0] *= 1.001; row[1] = row[0] }, settled: 6},
		{name: "flat", settled: 0},
		{name: "wild", volatility: 1.5},
		{name: "crash", volatility: 0.01, settled: 4, change: func(row []float64, at int) {
			row[0] *= 1.01
			if at == 3000 {
				row[0] = 0
			}
		}},
		{name: "ruin", volatility: 0.01, settled: 4, change: func(row []float64, at int) {
			if at == 3000 {
				clear(row)
			}
		}},
	} {
		random := rand.New(rand.NewPCG(3, 4))
		draw := func(from, width int) (relatives []float64) {
			for at := from; at < from+rows/2; at++ {
				for range width {
					relatives = append(relatives, math.Exp(c.volatility*random.NormFloat64()))
				}
				if c.change != nil {
					c.change(relatives[len(relatives)-width:], at)
				}
			}
			return relatives
		}
		width := n
		if c.present != nil {
			width = len(c.present)
		}
		table, settled := NewTable(n).Append(c.present, draw(0, width)).Append(nil, draw(rows/2, n)), 0
		for k, got := range BestOfHeads(table, ends) {
			if math.IsNaN(got) {
				continue
			}
			settled++
			head := table.Head(ends[k])
			if want := head.LogWealth(new(Solver).SolveTable(head).Weights); !(math.Abs(got-want) < 2e-10) {
				t.Errorf("%s: the best of %d rows is %.12f, not %.12f", c.name, ends[k], got, want)
			}
		}
		if settled < c.settled {
			t.Errorf("%s: only %d heads were settled", c.name, settled)
		}
	}
}
