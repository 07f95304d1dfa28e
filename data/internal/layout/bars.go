package layout

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// areBars reports four neighbours among the first columns that are an open, high, low and close in some order:
// two lie between the others, and either cross or carry on from one another.
func (s *Shape) areBars(columns []*Column) bool {
	for first := 0; first+4 <= len(columns) && first < 4 && len(columns) <= 20 && len(s.Sample) > 2; first++ {
		var four [][]float64
		for _, c := range columns[first : first+4] {
			four = append(four, s.numbers(c.Index))
		}
		slices.SortFunc(four, func(a, b []float64) int { return cmp.Compare(floats.Sum(a), floats.Sum(b)) })
		low, a, b, high := four[0], four[1], four[2], four[3]
		if liesBetween(low, a, high) && liesBetween(low, b, high) && (!liesBetween(low, a, b) || carriesOn(a, b) || carriesOn(b, a)) {
			return true
		}
	}
	return false
}

// carriesOn reports opens that are nearer the close before them than their own.
func carriesOn(opens, closes []float64) bool {
	return floats.Distance(opens[1:], closes[:len(closes)-1], 1) < 0.5*floats.Distance(opens[1:], closes[1:], 1)
}

// showsBars reports that every row of the sample has its open and close between its low and high,
// under those names. That proves that the names stand over their own cells.
func (s *Shape) showsBars(names []Cell) bool {
	named := func(name string) []float64 {
		return s.numbers(slices.IndexFunc(names, func(c Cell) bool { return Letters(c.Text) == name }))
	}
	return liesBetween(named("low"), named("open"), named("high")) && liesBetween(named("low"), named("close"), named("high"))
}

// liesBetween reports values that are always within a range, which is no wider than its low on the whole.
func liesBetween(low, values, high []float64) bool {
	if values == nil || len(low) != len(values) || len(high) != len(values) {
		return false
	}
	for i, value := range values {
		if value < low[i] || value > high[i] {
			return false
		}
	}
	return floats.Sum(high) <= 2*floats.Sum(low)
}
