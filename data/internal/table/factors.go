package table

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// applyFactors adjusts the prices, leaving each asset's latest as it was quoted. rows orders the
// records by date. A price without its factor is missing, unless the asset never has that factor.
func applyFactors(l *layout.Layout, r *records.Records, rows []int32) {
	for i := 0; l.Unit != nil && i < r.Len(); i++ {
		if shares := *r.Cell(i, l.Unit); shares > 0 {
			*r.Cell(i, l.Series[0].Value) /= shares
		}
	}
	for _, c := range []*layout.Column{l.Splits, l.Dividends} {
		if c == nil {
			continue
		}
		price := func(record int) *float64 { return r.Cell(record, l.Series[0].Value) }
		factor := func(record int) float64 { return *r.Cell(record, c) }
		latest := slices.Repeat([]int{-1}, max(len(r.Names), 1))
		for i := range r.Len() {
			if last := &latest[r.AssetOf(i)]; factor(i) > 0 && !math.IsNaN(*price(i)) && (*last < 0 || rows[i] > rows[*last]) {
				*last = i
			}
		}
		for i := range r.Len() {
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

// checkCurrency refuses an asset whose prices within the window are in two currencies.
// key and names are those that the records were read with, since the currency may have been tried as the key.
func checkCurrency(l *layout.Layout, r *records.Records, key *layout.Column, names []string) error {
	column, codeOf := l.Currency, func(record int) float64 { return *r.Cell(record, l.Currency) }
	if key != r.Asset && key.Field.Role == layout.CurrencyField && l.Kind == layout.Prices {
		column, codeOf = key, func(record int) float64 { return layout.PackCurrency([]byte(names[r.Assets[record]])) }
	}
	if column == nil {
		return nil
	}
	change := func(counts func(record int) bool) error {
		first := make([]float64, max(len(r.Names), 1))
		for i := range r.Len() {
			have, code := &first[r.AssetOf(i)], codeOf(i)
			if code == *have || math.IsNaN(code) || math.IsNaN(*r.Cell(i, l.Series[0].Value)) || !counts(i) {
				continue
			}
			if *have != 0 {
				from, to := text.Name(layout.UnpackCurrency(*have)), text.Name(layout.UnpackCurrency(code))
				return option.Errorf("%s: the asset's price changes from %s to %s, which is no return; convert the prices, or keep one currency with {Where} %s, {From} or {To}",
					column.Place(r.Line(i)), from, to, text.Quote(column.Name+"="+to))
			}
			*have = code
		}
		return nil
	}
	chosen := make([]bool, max(len(r.Names), 1))
	for asset := range chosen {
		chosen[asset] = len(r.Names) < 2 || l.Wanted.Admits(r.Names[asset], cmp.Or(r.Labels[asset], r.Names[asset]))
	}
	err := change(func(i int) bool { return chosen[r.AssetOf(i)] })
	if err == nil || r.Date == nil || l.Options.Window == (dates.Window{}) {
		return err
	}
	instants, err := r.Instants()
	if err != nil {
		return err
	}
	return change(func(i int) bool { return chosen[r.AssetOf(i)] && l.Options.Window.Holds(instants[i]) })
}
