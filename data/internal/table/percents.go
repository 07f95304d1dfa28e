package table

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/option"
)

// settleKind finds the kind of the values from the options, the headings and any percent signs.
func (f *file) settleKind() error {
	given, r := f.l.Options.Kind, f.r
	f.Kind = cmp.Or(given, f.l.Kind)
	f.KindIsGiven = given != layout.Auto
	f.HasPercents = r.Percent.Column != nil
	f.NamesValue, f.namesReturns = f.l.Kind != layout.Auto, f.Kind == layout.Auto && f.l.NamesReturns()
	f.hasNoCodes = f.l.Series[0].Value.Field == layout.PercentReturnField
	if !f.HasPercents || given == layout.Percent || r.DividesPercents {
		return nil
	}
	least, numbers, inColumn := math.Inf(1), 0, 0
	for position, value := range r.Cells {
		c := r.Values[position%len(r.Values)]
		if math.IsNaN(value) || c.Purpose != layout.ForValue {
			continue
		}
		least = min(least, value)
		if value != 0 {
			numbers++
		}
		if value != 0 && c == r.Percent.Column {
			inColumn++
		}
	}
	switch {
	case given == layout.Prices && r.Percents >= inColumn: // as bonds are quoted
	case f.Kind == layout.Prices:
		return r.Percent.Errorf("is a percentage, not a price; correct the cell or {Kind}")
	case r.Percents < numbers:
		return r.Percent.Errorf("is a percentage among plain numbers; correct the cell or give {Kind}")
	case least > 50 && !f.l.Options.IsTyped:
		return r.Percent.Errorf("can be a return, a price relative or a price; give {Kind} percent, relatives or prices")
	default:
		f.Kind = layout.Percent
	}
	return nil
}

// CheckLosses refuses a return of -99.99 percent. That is Kenneth French's code for a missing value, and it survives
// in copies of his data.
func (t *Table) CheckLosses() error {
	for row := 0; row < t.Rows() && !t.hasNoCodes; row++ {
		if place := slices.Index(t.Stored(row), -99.99); place >= 0 {
			return option.Errorf("%s: -99.99 can be a loss or a code; give {Missing} -99.99, or write a true loss as -99.9901",
				t.Place(row, t.AssetAt(row, place)))
		}
	}
	return nil
}
