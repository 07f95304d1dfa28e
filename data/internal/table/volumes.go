package table

import (
	"math"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
)

// priceVolumes turns volumes in shares into money. A negative volume is a code for none, and a negative
// price is CRSP's mark for one between bid and ask.
func (t *Table) priceVolumes(l *layout.Layout, r *records.Records) {
	for _, s := range l.Series {
		how := s.Turnover
		if how.Price == nil {
			continue
		}
		t.InCRSPUnits = how.IsCRSP
		isPair := []bool{layout.IsPair(s.Asset)}
		if r.Asset != nil {
			isPair = isPair[:0]
			for _, name := range r.Names {
				isPair = append(isPair, layout.IsPair(name))
			}
		}
		for i := range r.Len() {
			volume, price := r.Cell(i, s.Value), math.Abs(*r.Cell(i, how.Price))
			if how.Lot != nil && *r.Cell(i, how.Lot) > 0 {
				price /= *r.Cell(i, how.Lot)
			}
			switch pair := isPair[r.AssetOf(i)]; {
			case *volume == 0 || pair && how.IsYahoo:
			case *volume < 0 || price == 0 || pair:
				*volume = math.NaN()
			default:
				*volume *= price
			}
		}
	}
}
