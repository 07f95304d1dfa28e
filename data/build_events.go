package data

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/table"
)

// An event is a listing or a delisting, with the asset that it happens to.
type event struct {
	table.Event
	asset int
}

func compareEvents(a, b event) int { return cmp.Or(a.Row-b.Row, a.asset-b.asset) }

// orderEvents lists the events of all assets in order of rows. An event that a repeated row states twice is listed
// once.
func (b *builder) orderEvents() {
	b.events = nil
	for asset, beside := range b.Beside {
		for _, e := range beside.Events {
			b.events = append(b.events, event{e, asset})
		}
	}
	slices.SortStableFunc(b.events, compareEvents)
	b.events = slices.CompactFunc(b.events, func(x, y event) bool { return compareEvents(x, y) == 0 && x.Lists == y.Lists })
}

// valueEvents gives each event's cell a price or a relative. A listing before any row with a return
// needs none, since that is close 0.
func (b *builder) valueEvents() {
	b.orderEvents()
	firstRow := 0
	for firstRow < b.Rows() && lists.CountPresent(b.Stored(firstRow)) == 0 {
		firstRow++
	}
	for _, e := range b.events {
		cell := b.Cell(e.Row, e.asset)
		switch {
		case e.Lists && b.Kind != Prices && e.Row >= firstRow && math.IsNaN(*cell):
			*cell = 1
		case !e.Lists && b.Kind == Prices:
			for row := e.Row - 1; row >= 0 && math.IsNaN(*cell); row-- {
				*cell = b.At(row, e.asset)
			}
			*cell *= e.Relative
		}
	}
}

// listsAt reports whether an asset has its first price in a row.
func (b *builder) listsAt(row, asset int) bool {
	i, found := slices.BinarySearchFunc(b.events, event{table.Event{Row: row}, asset}, compareEvents)
	return found && b.events[i].Lists
}

// endRow sells the assets that a row delists, at its close.
func (b *builder) endRow(row int) {
	for ; len(b.events) > 0 && b.events[0].Row <= row; b.events = b.events[1:] {
		if e := b.events[0]; !e.Lists && !b.isAbsent[e.asset] {
			b.delist(e.asset, b.closes-1)
		}
	}
}

// delist marks an asset as sold and absent from the close now. If an earlier absence has just ended at that close, the
// two become one absence.
func (b *builder) delist(asset, now int) {
	s := &b.states[asset]
	b.isAbsent[asset] = true
	s.since = now
	s.sold = true
	s.soldAt = now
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

// finalWait returns how many closes without a price pass before an asset is sold, if it never has a price again.
func finalWait(times []time.Time, since int) int {
	if times != nil && since > 0 {
		late := func(t time.Time) bool { return dates.DayNumber(t)-dates.DayNumber(times[since-1]) > longestHalt }
		if i := slices.IndexFunc(times[since:min(since+defaultDelistAfter, len(times))], late); i >= 0 {
			return i + 1
		}
	}
	return defaultDelistAfter
}
