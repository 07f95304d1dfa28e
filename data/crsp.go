package data

import (
	"math"
	"slices"
	"strings"
)

// crspFirstPrice is CRSP's code C: the row has a price, but there was none before it to give a return.
const crspFirstPrice = -66

// crspLetter reads the letters that CRSP puts in place of a number. A flag of the CIZ format counts as
// a delisting return of 0, since the row's own return includes the true one.
func crspLetter(c *column, text []byte) (value float64, ok bool) {
	code := strings.ToUpper(strings.TrimPrefix(string(text), "."))
	switch {
	case len(code) != 1 || !isLetter(code[0]):
		return 0, false
	case c.field == field{delistingField, flagRank} && code != "N":
		return 0, true
	case c.field.role == valueField && c.field.rank >= returnRank && code == "C":
		return crspFirstPrice, true
	}
	return math.NaN(), true
}

// takeDelisting adds to the plan the column on delistings that best suits the value.
func (l *layout) takeDelisting(value *column) {
	ranks := []int{returnRank, exDividendRank, flagRank} // for a price
	switch value.field.rank {
	case exDividendRank:
		ranks = []int{flagRank, exDividendRank, returnRank}
	case returnRank:
		ranks = []int{flagRank, returnRank, exDividendRank}
	}
	for _, rank := range ranks {
		for _, c := range l.free() {
			if c.field == (field{delistingField, rank}) {
				l.delisting = l.take(c)
				return
			}
		}
	}
}

// A recordEvent is an event at a record, whose asset and date are not yet settled.
type recordEvent struct {
	record int
	event
}

// applyCRSPCodes reads CRSP's marks: codes from -44 to -99 for a missing return, a minus sign for a
// price between bid and ask, and 0 for no price. It returns the listings and delistings that the
// records show, which when orders. A delisting return is folded into a return, but not into a price.
func (l *layout) applyCRSPCodes(r *records, when func(record int) int64) (events []recordEvent) {
	if !l.isCRSP || l.name == wideLayout {
		return nil
	}
	value := l.series[0].value
	isPrice := value.field == field{valueField, crspPriceRank}
	for i := range r.lines {
		v := r.cell(i, value)
		if *v == crspFirstPrice && !isPrice {
			events = append(events, recordEvent{i, event{lists: true}})
		}
		if isPrice && *v == 0 || !isPrice && isCRSPCode(*v) {
			*v = math.NaN()
		} else if isPrice {
			*v = math.Abs(*v)
		}
	}
	if l.name == groupedLayout {
		return nil
	}
	if l.kind == Returns {
		events = append(events, blankListings(r, value, when)...)
	}
	if l.delisting != nil {
		events = append(events, l.delistings(r, when)...)
	}
	return events
}

func isCRSPCode(v float64) bool { return v <= -44 && math.Mod(v, 11) == 0 }

// blankListings finds each asset's row before its first return. That is where its first price is, in
// the CIZ format and in files that have lost the code C.
func blankListings(r *records, value *column, when func(record int) int64) (events []recordEvent) {
	first := slices.Repeat([]int64{math.MaxInt64}, max(len(r.names), 1))
	for i := range r.lines {
		if at := &first[r.assetOf(i)]; !math.IsNaN(*r.cell(i, value)) {
			*at = min(*at, when(i))
		}
	}
	before := slices.Repeat([]int{-1}, len(first))
	for i := range r.lines {
		if asset := r.assetOf(i); when(i) < first[asset] && (before[asset] < 0 || when(i) > when(before[asset])) {
			before[asset] = i
		}
	}
	for asset, record := range before {
		if record >= 0 && first[asset] < math.MaxInt64 {
			events = append(events, recordEvent{record, event{lists: true}})
		}
	}
	return events
}

// delistings finds the rows with a delisting return. Where an asset trades on after a return of 0,
// the empty cells of the column were filled with zeros, which then mean nothing.
func (l *layout) delistings(r *records, when func(record int) int64) (events []recordEvent) {
	value := l.series[0].value
	last := slices.Repeat([]int64{math.MinInt64}, max(len(r.names), 1))
	for i := range r.lines {
		if at := &last[r.assetOf(i)]; !math.IsNaN(*r.cell(i, value)) {
			*at = max(*at, when(i))
		}
	}
	filled := false
	for i := range r.lines {
		filled = filled || l.delisting.field.rank != flagRank && *r.cell(i, l.delisting) == 0 && when(i) < last[r.assetOf(i)]
	}
	for i := range r.lines {
		final, v := *r.cell(i, l.delisting), r.cell(i, value)
		if math.IsNaN(final) || isCRSPCode(final) || final == 0 && filled {
			continue
		}
		e := event{relative: 1 + final}
		if l.kind == Returns {
			if e.relative = 1; math.IsNaN(*v) {
				*v = final
			} else {
				*v += final * (1 + *v)
			}
		}
		events = append(events, recordEvent{i, e})
	}
	return events
}
