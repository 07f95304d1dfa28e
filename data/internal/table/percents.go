package table

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/option"
)

// settleKind finds what the options or the file say that the values are, once percent signs are accounted for.
func (f *file) settleKind() error {
	given, r := f.l.Options.Kind, f.r
	f.Kind, f.KindIsGiven, f.HasPercents = cmp.Or(given, f.l.Kind), given != layout.Auto, r.Percent.Column != nil
	f.NamesValue, f.namesReturns = f.l.Kind != layout.Auto, f.Kind == layout.Auto && f.l.NamesReturns()
	f.hasNoCodes = f.l.Series[0].Value.Field == layout.PercentReturnField
	if !f.HasPercents || given == layout.Percent {
		return nil
	}
	least, isMixed := math.Inf(1), false
	marked := make([]bool, len(r.Values))
	for position, isPercent := range r.Percents {
		marked[position%len(marked)] = marked[position%len(marked)] || isPercent
	}
	for position, value := range r.Cells {
		if value < least {
			least = value
		}
		isPlain := position >= len(r.Percents) || !r.Percents[position]
		isMixed = isMixed || isPlain && math.Abs(value) > 0 && (given != layout.Prices || marked[position%len(marked)])
	}
	switch {
	case given == layout.Prices && !isMixed: // as bonds are quoted
	case f.Kind == layout.Prices:
		return r.Percent.Errorf("is a percentage, not a price; correct the cell or {Kind}")
	case f.Kind != layout.Auto && f.Kind != layout.Percent:
		r.DividePercents()
	case isMixed:
		return r.Percent.Errorf("is a percentage among plain numbers; correct the cell or give {Kind}")
	case least > 50 && !f.l.Options.IsTyped:
		return r.Percent.Errorf("can be a return, a price relative or a price; give {Kind} percent, relatives or prices")
	default:
		f.Kind = layout.Percent
	}
	return nil
}

// CheckLosses refuses a return of -99.99 percent, which is French's code for none wherever his data have been copied to.
func (t *Table) CheckLosses() error {
	for row := 0; row < t.Rows() && !t.hasNoCodes; row++ {
		if place := slices.Index(t.Stored(row), -99.99); place >= 0 {
			return option.Errorf("%s: -99.99 can be a loss or a code; give {Missing} -99.99, or write a true loss as -99.9901", t.Place(row, t.AssetAt(row, place)))
		}
	}
	return nil
}
