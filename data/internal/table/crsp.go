package table

import (
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/parallel"
)

// A recordEvent is an event at a record, whose asset and date are not yet settled.
type recordEvent struct {
	record int
	Event
}

// applyCRSPCodes reads CRSP's marks: codes from -44 to -99 for a missing return, a minus sign for a
// price between bid and ask, and 0 for no price. It returns the listings and delistings that the
// records show, which when orders. A delisting return is folded into a return, but not into a price.
func applyCRSPCodes(l *layout.Layout, r *records.Records, when func(record int) int64) (events []recordEvent) {
	if !l.IsCRSP && l.Delisting != nil {
		return delistings(l, r, when)
	} else if !l.IsCRSP {
		return nil
	}
	value := l.Series[0].Value
	isPrice := value.Field == layout.Field{Role: layout.ValueField, Rank: layout.CrspPriceRank}
	firstPrices := make([][]recordEvent, parallel.Workers())
	parallel.Parts(r.Len(), func(part, from, to int) {
		values, width := r.Cells[value.Slot:], len(r.Values)
		for i := from; i < to; i++ {
			switch v := &values[i*width]; {
			case isPrice && *v == 0:
				*v = math.NaN()
			case isPrice:
				*v = math.Abs(*v)
			case *v > -44:
			case isCRSPCode(*v):
				if *v == layout.CrspFirstPrice {
					firstPrices[part] = append(firstPrices[part], recordEvent{i, Event{Lists: true}})
				}
				*v = math.NaN()
			}
		}
	})
	events = slices.Concat(firstPrices...)
	if l.Name == layout.Grouped {
		return nil
	}
	if l.Kind == layout.Returns {
		events = append(events, blankListings(r, value, when)...)
	}
	if l.Delisting != nil {
		events = append(events, delistings(l, r, when)...)
	}
	return events
}

func isCRSPCode(v float64) bool { return v <= -44 && math.Mod(v, 11) == 0 }

// blankListings finds each asset's row before its first return. That is where its first price is, in
// the CIZ format and in files that have lost the code C.
func blankListings(r *records.Records, value *layout.Column, when func(record int) int64) (events []recordEvent) {
	var blanks []int
	for i, at := 0, value.Slot; at < len(r.Cells); i, at = i+1, at+len(r.Values) {
		if math.IsNaN(r.Cells[at]) {
			blanks = append(blanks, i)
		}
	}
	if len(blanks) == 0 {
		return nil
	}
	first := slices.Repeat([]int64{math.MaxInt64}, max(len(r.Names), 1))
	for i := range r.Len() {
		if at := &first[r.AssetOf(i)]; !math.IsNaN(*r.Cell(i, value)) {
			*at = min(*at, when(i))
		}
	}
	before := slices.Repeat([]int{-1}, len(first))
	for _, i := range blanks {
		if asset := r.AssetOf(i); when(i) < first[asset] && (before[asset] < 0 || when(i) > when(before[asset])) {
			before[asset] = i
		}
	}
	for asset, record := range before {
		if record >= 0 && first[asset] < math.MaxInt64 {
			events = append(events, recordEvent{record, Event{Lists: true}})
		}
	}
	return events
}

// delistings finds the rows with a delisting return. Where an asset trades on after a return of 0,
// the empty cells of the column were filled with zeros, which then mean nothing.
func delistings(l *layout.Layout, r *records.Records, when func(record int) int64) (events []recordEvent) {
	value := l.Series[0].Value
	last := slices.Repeat([]int64{math.MinInt64}, max(len(r.Names), 1))
	for i := range r.Len() {
		if at := &last[r.AssetOf(i)]; !math.IsNaN(*r.Cell(i, value)) {
			*at = max(*at, when(i))
		}
	}
	filled := false
	for i := range r.Len() {
		filled = filled || l.Delisting.Field.Rank != layout.FlagRank && *r.Cell(i, l.Delisting) == 0 && when(i) < last[r.AssetOf(i)]
	}
	for i := range r.Len() {
		final, v := *r.Cell(i, l.Delisting), r.Cell(i, value)
		if math.IsNaN(final) || isCRSPCode(final) || final == 0 && filled {
			continue
		}
		e := Event{Relative: 1 + final}
		if l.Kind == layout.Returns {
			if e.Relative = 1; math.IsNaN(*v) {
				*v = final
			} else {
				*v += final * (1 + *v)
			}
		}
		events = append(events, recordEvent{i, e})
	}
	return events
}
