package table

import (
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
)

// applyFactors adjusts the prices, leaving each asset's latest as it was quoted. when orders the
// records. A price without its factor is missing, unless the asset never has that factor.
func applyFactors(l *layout.Layout, r *records.Records, when func(record int) int64) {
	for _, c := range []*layout.Column{l.Splits, l.Dividends} {
		if c == nil {
			continue
		}
		price := func(record int) *float64 { return r.Cell(record, l.Series[0].Value) }
		factor := func(record int) float64 { return *r.Cell(record, c) }
		latest := slices.Repeat([]int{-1}, max(len(r.Names), 1))
		for i := range r.Lines {
			if last := &latest[r.AssetOf(i)]; factor(i) > 0 && !math.IsNaN(*price(i)) && (*last < 0 || when(i) > when(*last)) {
				*last = i
			}
		}
		for i := range r.Lines {
			switch last := latest[r.AssetOf(i)]; {
			case last < 0:
			case !(factor(i) > 0):
				*price(i) = math.NaN()
			case c == l.Splits:
				*price(i) *= factor(last) / factor(i)
			default:
				*price(i) *= factor(i) / factor(last)
			}
		}
	}
}
