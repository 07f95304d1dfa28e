package table

import (
	"math"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// applyFactors adjusts the prices. A price without its factor is missing, unless the asset never has that factor.
func (f *file) applyFactors(s *layout.Series) {
	r := f.r
	for _, c := range []*layout.Column{s.Unit, s.Splits, s.TotalReturn} {
		if c == nil {
			continue
		}
		hasFactor := make([]bool, len(f.columnOf))
		for i := range r.Len() {
			if *r.Cell(i, c) > 0 && !math.IsNaN(*r.Cell(i, s.Value)) {
				hasFactor[r.AssetOf(i)] = true
			}
		}
		for i := range r.Len() {
			price, factor := r.Cell(i, s.Value), *r.Cell(i, c)
			switch {
			case factor > 0 && c == s.TotalReturn:
				*price *= factor
			case factor > 0:
				*price /= factor
			case hasFactor[r.AssetOf(i)] && c != s.Unit:
				*price = math.NaN()
			}
		}
	}
}

// checkCurrency refuses an asset whose prices are in two currencies.
func (f *file) checkCurrency(s *layout.Series) error {
	if s.Currency == nil || !s.Value.Field.IsPrice() {
		return nil
	}
	first := make([]float64, len(f.columnOf))
	for i := range f.r.Len() {
		have, code := &first[f.r.AssetOf(i)], *f.r.Cell(i, s.Currency)
		if code == *have || math.IsNaN(code) || math.IsNaN(*f.r.Cell(i, s.Value)) || !f.counts(i) {
			continue
		}
		if *have != 0 {
			change := changeOfCurrency(s.Currency, f.r.Line(i), layout.UnpackCurrency(*have), layout.UnpackCurrency(code))
			return option.Errorf("%w, {From} or {To}", change)
		}
		*have = code
	}
	return nil
}

func changeOfCurrency(c *layout.Column, line int, from, to string) error {
	return option.Errorf(
		"%s: the asset's price changes from %s to %s, which is no return; convert the prices, or keep one currency with {Where} %s",
		c.Place(line), text.Name(from), text.Name(to), text.Quote(c.Name+"="+to))
}
