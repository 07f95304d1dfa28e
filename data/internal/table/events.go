package table

import (
	"cmp"
	"slices"

	"example.com/backtest/data/internal/dates"
)

// An Event is a listing or a delisting that a file states, as opposed to one that its gaps suggest.
type Event struct {
	Lists bool
	// Relative is the move at a delisting that the row's own value lacks.
	Relative float64
	// Asset and Row place the event in a table. at is the row's date, which stays as tables are joined.
	Asset, Row int
	at         dates.Instant
}

// CompareEvents orders by row and then asset.
func CompareEvents(a, b Event) int { return cmp.Or(a.Row-b.Row, a.Asset-b.Asset) }

// PlaceEvents finds the tables' events among the assets and instants of the joined table, in order.
func PlaceEvents(tables []*Table, assets []string, instants []dates.Instant) (placed []Event) {
	if !slices.ContainsFunc(tables, func(t *Table) bool { return len(t.events) > 0 }) {
		return nil
	}
	columns := map[string]int{}
	for i, name := range assets {
		columns[name] = i
	}
	for _, t := range tables {
		for _, e := range t.events {
			e.Asset = columns[t.Assets[e.Asset]]
			e.Row, _ = slices.BinarySearchFunc(instants, e.at, dates.CompareInstants)
			placed = append(placed, e)
		}
	}
	slices.SortStableFunc(placed, CompareEvents)
	return slices.CompactFunc(placed, func(a, b Event) bool { return CompareEvents(a, b) == 0 && a.Lists == b.Lists })
}

// KeepEvents follows keepAssets: it drops the events of all but the given columns, and renumbers the rest.
func KeepEvents(events []Event, columns []int) (kept []Event) {
	for _, e := range events {
		if column, found := slices.BinarySearch(columns, e.Asset); found {
			e.Asset = column
			kept = append(kept, e)
		}
	}
	return kept
}

// EventsWithin keeps the events of so many rows from first on, and counts rows from there.
func EventsWithin(events []Event, first, rows int) []Event {
	for i := range events {
		events[i].Row -= first
	}
	return slices.DeleteFunc(events, func(e Event) bool { return e.Row < 0 || e.Row >= rows })
}
