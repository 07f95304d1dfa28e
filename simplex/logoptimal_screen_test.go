package simplex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestScreenedSolutionsAreCertifiedByTheWholeGradient(t *testing.T) {
	const assets, rows = 1500, 3000
	random := rand.New(rand.NewPCG(5, 6))
	table, firsts := NewTable(assets), random.Perm(assets)
	for row := range rows {
		var present []int32
		var relatives []float64
		market := 0.01 * random.NormFloat64()
		for asset, first := range firsts {
			first = 3*first - 700
			if first <= row && row < first+300+asset || row%1000 == 999 {
				present, relatives = append(present, int32(asset)), append(relatives, math.Exp(market+0.03*random.NormFloat64()))
			}
		}
		table = table.Append(present, relatives)
	}
	t.Run("listings", func(t *testing.T) { followWithScreen(t, table) })
	for _, width := range []int{100, 300} {
		relatives := make([]float64, rows*width)
		for i := range relatives {
			relatives[i] = math.Exp(0.03 * random.NormFloat64())
		}
		t.Run("whole", func(t *testing.T) { followWithScreen(t, NewTable(width).Append(nil, relatives)) })
	}
}

func followWithScreen(t *testing.T, table Table) {
	assets, rows := table.assets, table.rows
	defer func(usual int) { screenValues = usual }(screenValues)
	screenValues = 1 << 17
	var solver Solver
	bounded := 0
	for end := 50; end <= rows; end += 50 {
		head := table.Head(end)
		best := solver.ExtendTable(head)
		if end%250 != 0 {
			continue
		}
		gradient, row := make([]float64, assets), make([]float64, assets)
		for i := range end {
			head.Row(row, i)
			gain := floats.Dot(row, best.Weights)
			for asset, x := range row {
				gradient[asset] += x/gain - 1
			}
		}
		if gap := slices.Max(gradient); gap > 1e-9 || best.Gap > 1e-9 {
			t.Fatalf("%d rows: the gap is %g, and was said to be %g", end, gap, best.Gap)
		}
		if got, want := solver.LogWealth(), head.LogWealth(best.Weights); math.Abs(got-want) > 1e-10 {
			t.Fatalf("%d rows: the log wealth is %v, want %v", end, got, want)
		}
		for asset, want := range gradient {
			if got := solver.gradient[asset]; got < want-1e-9 {
				t.Fatalf("%d rows: asset %d has the bound %g under its gradient %g", end, asset, got, want)
			} else if got > want+1e-9 {
				bounded++
			}
		}
		if !slices.EqualFunc(solver.Gradient(), gradient, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Fatalf("%d rows: Gradient is not exact", end)
		}
	}
	if bounded == 0 {
		t.Error("no asset was screened out")
	}
}
