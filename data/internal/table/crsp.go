package table

import (
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/sparse"
)

// A recordEvent is an event at a record, whose asset and date are not yet settled.
type recordEvent struct {
	record int
	Event
}

// applyCRSPCodes reads CRSP's marks: codes from -44 to -99 for a missing return, a minus sign for a
// price between bid and ask, and 0 for no price. It returns the listings and delistings that the
// records show; rows orders them by date. A delisting return is folded into a return, but not into a price.
func applyCRSPCodes(l *layout.Layout, r *records.Records, rows []int32) (events []recordEvent) {
	value := l.Series[0].Value
	var blanks []int
	if l.IsCRSP {
		events, blanks = readCRSPCodes(r, value)
	}
	if l.Name == layout.Grouped {
		return nil
	}
	if l.Kind != layout.Returns {
		blanks = nil
	}
	if len(blanks) == 0 && l.Delisting == nil {
		return events
	}
	lives := spansOf(r, rows, value)
	if events = append(events, blankListings(r, blanks, lives, rows)...); l.Delisting != nil {
		events = append(events, delistings(l, r, lives, rows)...)
	}
	return events
}

// readCRSPCodes returns the records that are marked as a first price, and those left without a value.
func readCRSPCodes(r *records.Records, value *layout.Column) ([]recordEvent, []int) {
	isPrice := value.Field == layout.Field{Role: layout.ValueField, Rank: layout.CrspPriceRank}
	firstPrices, blanks := make([][]recordEvent, parallel.Workers()), make([][]int, parallel.Workers())
	parallel.Parts(r.Len(), func(part, from, to int) {
		values, width := r.Cells[value.Slot:], len(r.Values)
		for i := from; i < to; i++ {
			switch v := &values[i*width]; {
			case isPrice && *v == 0:
				*v = math.NaN()
			case isPrice:
				*v = math.Abs(*v)
			case *v > -44:
			case math.IsNaN(*v) || isCRSPCode(*v):
				if *v == layout.CrspFirstPrice {
					firstPrices[part] = append(firstPrices[part], recordEvent{i, Event{Lists: true}})
				}
				*v, blanks[part] = math.NaN(), append(blanks[part], i)
			}
		}
	})
	return slices.Concat(firstPrices...), slices.Concat(blanks...)
}

func isCRSPCode(v float64) bool { return v <= -44 && math.Mod(v, 11) == 0 }

// blankListings finds each asset's row before its first return. That is where its first price is, in
// the CIZ format and in files that have lost the code C.
func blankListings(r *records.Records, blanks []int, lives []sparse.Span, rows []int32) (events []recordEvent) {
	before := slices.Repeat([]int{-1}, len(lives))
	for _, i := range blanks {
		if asset := r.AssetOf(i); int(rows[i]) < lives[asset].First && (before[asset] < 0 || rows[i] > rows[before[asset]]) {
			before[asset] = i
		}
	}
	for _, record := range before {
		if record >= 0 {
			events = append(events, recordEvent{record, Event{Lists: true}})
		}
	}
	return events
}

// delistings finds the rows with a delisting return. Where an asset trades on after a return of 0,
// the empty cells of the column were filled with zeros, which then mean nothing.
func delistings(l *layout.Layout, r *records.Records, lives []sparse.Span, rows []int32) (events []recordEvent) {
	var finals []int
	filled := false
	for i := range r.Len() {
		switch final := *r.Cell(i, l.Delisting); {
		case math.IsNaN(final) || isCRSPCode(final) || final == 0 && filled:
		case final == 0 && l.Delisting.Field.Rank != layout.FlagRank && int(rows[i])+1 < lives[r.AssetOf(i)].End:
			filled = true
		default:
			finals = append(finals, i)
		}
	}
	for _, i := range finals {
		final, v := *r.Cell(i, l.Delisting), r.Cell(i, l.Series[0].Value)
		if final == 0 && filled {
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
