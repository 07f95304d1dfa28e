package data

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// An event is a listing or a delisting that a file states, as opposed to one that its gaps suggest.
type event struct {
	lists bool
	// relative is the move at a delisting that the row's own value lacks.
	relative float64
	// asset and row place the event in a table. at is the row's date, which stays as tables are joined.
	asset, row int
	at         instant
}

func compareEvents(a, b event) int { return cmp.Or(a.row-b.row, a.asset-b.asset) }

// placeEvents finds the tables' events among the assets and instants of the joined table, in order.
func placeEvents(tables []*table, assets []string, instants []instant) (placed []event) {
	if !slices.ContainsFunc(tables, func(t *table) bool { return len(t.events) > 0 }) {
		return nil
	}
	columns := map[string]int{}
	for i, name := range assets {
		columns[name] = i
	}
	for _, t := range tables {
		for _, e := range t.events {
			e.asset = columns[t.Assets[e.asset]]
			e.row, _ = slices.BinarySearchFunc(instants, e.at, compareInstants)
			placed = append(placed, e)
		}
	}
	slices.SortStableFunc(placed, compareEvents)
	return slices.CompactFunc(placed, func(a, b event) bool { return compareEvents(a, b) == 0 && a.lists == b.lists })
}

// keepEvents follows keepAssets: it drops the events of all but the given columns, and renumbers the rest.
func keepEvents(events []event, columns []int) (kept []event) {
	for _, e := range events {
		if column, found := slices.BinarySearch(columns, e.asset); found {
			e.asset = column
			kept = append(kept, e)
		}
	}
	return kept
}

// eventsWithin keeps the events of so many rows from first on, and counts rows from there.
func eventsWithin(events []event, first, rows int) []event {
	for i := range events {
		events[i].row -= first
	}
	return slices.DeleteFunc(events, func(e event) bool { return e.row < 0 || e.row >= rows })
}

// valueEvents gives each event's cell a price or a relative. A listing before any row with a return
// needs none, since that is close 0.
func (b *builder) valueEvents() {
	if len(b.events) == 0 {
		return
	}
	firstRow := slices.IndexFunc(b.Cells, func(v float64) bool { return !math.IsNaN(v) }) / len(b.Assets)
	for _, e := range b.events {
		cell := &b.row(e.row)[e.asset]
		switch {
		case e.lists && b.Kind != Prices && e.row >= firstRow && math.IsNaN(*cell):
			*cell = 1
		case !e.lists && b.Kind == Prices:
			for row := e.row - 1; row >= 0 && math.IsNaN(*cell); row-- {
				*cell = b.row(row)[e.asset]
			}
			*cell *= e.relative
		}
	}
}

// listsAt reports whether an asset has its first price in a row.
func (b *builder) listsAt(row, asset int) bool {
	i, found := slices.BinarySearchFunc(b.events, event{row: row, asset: asset}, compareEvents)
	return found && b.events[i].lists
}

// endRow sells the assets that a row delists, at its close.
func (b *builder) endRow(row int) {
	for ; len(b.events) > 0 && b.events[0].row <= row; b.events = b.events[1:] {
		if e := b.events[0]; !e.lists && !b.states[e.asset].absent {
			b.delist(e.asset, b.closes-1)
		}
	}
}

// delist starts an absence at the latest close, or goes on with one that this close seemed to end.
func (b *builder) delist(asset, now int) {
	s := &b.states[asset]
	s.absent, s.since, s.sold, s.soldAt = true, now, true, now
	b.absent++
	absences := b.market.Absences
	for i := len(absences) - 1; i >= 0 && absences[i].Until == now; i-- {
		if a := absences[i]; a.Asset == asset {
			s.since, s.soldAt = a.From, a.Gone
			b.market.Absences = slices.Delete(absences, i, i+1)
			break
		}
	}
	b.jumps = slices.DeleteFunc(b.jumps, func(j move) bool { return j.asset == asset && j.close == now })
}

// finalWait returns at which of its closes without a price an asset is sold if it never has one again.
func finalWait(times []time.Time, since int) int {
	if times != nil && since > 0 {
		late := func(t time.Time) bool { return dayNumber(t)-dayNumber(times[since-1]) > longestHalt }
		if i := slices.IndexFunc(times[since:min(since+defaultDelistAfter, len(times))], late); i >= 0 {
			return i + 1
		}
	}
	return defaultDelistAfter
}
