package layout

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// areBars reports whether four adjacent columns among the first are an open, high, low and close in some order. Two of
// them must lie between the other two, and either cross each other or pass carriesOn.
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

// carriesOn reports whether the opens are much nearer to the previous close than to the close of their own row.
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

// liesBetween reports whether low ≤ value ≤ high in every row, and the highs add up to at most twice the lows.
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
