package table

import (
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/sparse"
)

// runsOf returns each asset's records if they stand together, in order of date and without repeats, or else nil.
func runsOf(r *records.Records) []sparse.Span {
	runs := make([]sparse.Span, len(r.Names))
	assets := r.Assets
	rows := r.Dates[:len(r.Assets)]
	for first, end := 0, 1; first < len(assets); first, end = end, end+1 {
		asset := assets[first]
		if runs[asset].End > 0 {
			return nil
		}
		for end < len(assets) && assets[end] == asset && rows[end] > rows[end-1] {
			end++
		}
		runs[asset] = sparse.Span{First: first, End: end}
	}
	return runs
}

// rowsOf returns the rows over which each asset of a long table has records. Its runs may be nil.
func rowsOf(r *records.Records, runs []sparse.Span) []sparse.Span {
	if runs == nil {
		return spansOf(r, r.Dates, nil)
	}
	spans := make([]sparse.Span, len(runs))
	for asset, run := range runs {
		if run.End > 0 {
			spans[asset] = sparse.Span{First: int(r.Dates[run.First]), End: int(r.Dates[run.End-1]) + 1}
		}
	}
	return spans
}

// spansOf returns the rows over which each asset has values in a column or, if that is nil, records.
func spansOf(r *records.Records, rows []int32, c *layout.Column) []sparse.Span {
	spans, parts := make([]sparse.Span, max(len(r.Names), 1)), make([][][2]int32, parallel.Workers())
	parallel.Parts(len(rows), func(part, from, to int) {
		ends := slices.Repeat([][2]int32{{math.MaxInt32, -1}}, len(spans))
		for i := from; i < to; i++ {
			if own := &ends[r.AssetOf(i)]; c == nil || !math.IsNaN(*r.Cell(i, c)) {
				own[0], own[1] = min(own[0], rows[i]), max(own[1], rows[i])
			}
		}
		parts[part] = ends
	})
	for _, ends := range parts {
		for asset, own := range ends {
			if own[1] >= 0 {
				spans[asset].Include(int(own[0]), int(own[1])+1)
			}
		}
	}
	return spans
}

// countValues returns how many values each asset of the records has in a column.
func countValues(r *records.Records, c *layout.Column) []int {
	counts := make([]int, max(len(r.Names), 1))
	for i := range r.Len() {
		if !math.IsNaN(*r.Cell(i, c)) {
			counts[r.AssetOf(i)]++
		}
	}
	return counts
}
