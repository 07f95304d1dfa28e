package data

import (
	"math"
	"slices"
)

// applyCRSPCodes folds in the return after delisting, and reads CRSP's marks: codes from -44 to -99
// for a missing return, a minus sign for a price between bid and ask, and 0 for no price.
func (l *layout) applyCRSPCodes(r *records) {
	value := l.series[0].value
	if !l.isCRSP || l.name == wideLayout {
		return
	}
	isPrice := value.field == field{valueField, crspPriceRank}
	known := func(v float64) float64 {
		if isPrice && v == 0 || !isPrice && v <= -44 && math.Mod(v, 11) == 0 {
			return math.NaN()
		}
		return v
	}
	for row := range slices.Chunk(r.cells, len(r.values)) {
		v := known(row[value.slot])
		if isPrice {
			v = math.Abs(v)
		}
		if l.delisting != nil {
			if last := known(row[l.delisting.slot]); math.IsNaN(v) {
				v = last
			} else if !math.IsNaN(last) {
				v = (1+v)*(1+last) - 1
			}
		}
		row[value.slot] = v
	}
}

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
	assetOf := func(record int) int32 {
		if r.asset == nil {
			return 0
		}
		return r.assets[record]
	}
	for _, c := range []*column{l.splits, l.dividends} {
		if c == nil {
			continue
		}
		price := func(record int) *float64 { return &r.cells[record*len(r.values)+l.series[0].value.slot] }
		factor := func(record int) float64 { return r.cells[record*len(r.values)+c.slot] }
		latest := slices.Repeat([]int{-1}, max(len(r.names), 1))
		for i := range r.lines {
			if last := &latest[assetOf(i)]; factor(i) > 0 && !math.IsNaN(*price(i)) && (*last < 0 || when(i) > when(*last)) {
				*last = i
			}
		}
		for i := range r.lines {
			switch last := latest[assetOf(i)]; {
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
