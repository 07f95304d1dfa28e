package data

import (
	"math"
	"slices"
)

// takeFactors adds to the plan the factors by which CRSP and Compustat adjust a raw price.
func (l *layout) takeFactors() {
	for _, c := range l.free() {
		if c.field == (field{factorField, splitRank}) && l.splits == nil {
			l.splits = l.take(c)
		} else if c.field == (field{factorField, dividendRank}) && l.dividends == nil {
			l.dividends = l.take(c)
		}
	}
}

// applyFactors adjusts the prices, leaving each asset's latest as it was quoted. when orders the
// records. A price without its factor is missing, unless the asset never has that factor.
func (l *layout) applyFactors(r *records, when func(record int) int64) {
	for _, c := range []*column{l.splits, l.dividends} {
		if c == nil {
			continue
		}
		price := func(record int) *float64 { return r.cell(record, l.series[0].value) }
		factor := func(record int) float64 { return *r.cell(record, c) }
		latest := slices.Repeat([]int{-1}, max(len(r.names), 1))
		for i := range r.lines {
			if last := &latest[r.assetOf(i)]; factor(i) > 0 && !math.IsNaN(*price(i)) && (*last < 0 || when(i) > when(*last)) {
				*last = i
			}
		}
		for i := range r.lines {
			switch last := latest[r.assetOf(i)]; {
			case last < 0:
			case !(factor(i) > 0):
				*price(i) = math.NaN()
			case c == l.splits:
				*price(i) *= factor(last) / factor(i)
			default:
				*price(i) *= factor(i) / factor(last)
			}
		}
	}
}
