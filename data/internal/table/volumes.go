package table

import (
	"math"
	"slices"
	"time"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/option"
)

// priceVolumes turns volumes in shares into money. A negative volume is a code for none, and a negative
// price is CRSP's mark for one between bid and ask.
func (t *Table) priceVolumes(l *layout.Layout, r *records.Records) error {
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
		if i := unnamedCoin(l, r, s.Value, how, isPair); i >= 0 {
			return option.Errorf("%s: the asset trades at weekends like a coin, whose volume may be money already; name it as a pair, such as BTC-USD, or give {Volumes}", s.Value.Place(r.Line(i)))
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
	return nil
}

// unnamedCoin returns a record of an asset that is not named as a pair, yet trades on a Saturday and the
// Sunday after, or -1. It looks only at Yahoo's files, and where volume times price is more than any market trades.
func unnamedCoin(l *layout.Layout, r *records.Records, volume *layout.Column, how layout.Turnover, isPair []bool) int {
	var instants []dates.Instant
	before := slices.Repeat([]int{-1}, len(isPair))
	for i := 0; i < r.Len() && r.Date != nil; i++ {
		asset, traded := r.AssetOf(i), *r.Cell(i, volume)
		if isPair[asset] || !(traded > 0) || !how.IsYahoo && !(traded**r.Cell(i, how.Price) > 1e13) {
			continue
		}
		if instants == nil {
			if instants, _ = r.Instants(); instants == nil { // the fault is reported with the dates
				break
			}
		}
		if j := before[asset]; j >= 0 && *r.Cell(j, volume) != traded {
			a, b := instants[i].Time(), instants[j].Time()
			if dates.IsWeekend(a) && dates.IsWeekend(b) && a.Weekday() != b.Weekday() && a.Sub(b).Abs() < 48*time.Hour && (r.Asset == nil || l.Wanted.Admits(r.Names[asset])) {
				return i
			}
		}
		before[asset] = i
	}
	return -1
}
