// Package listing follows which of a market's assets are listed, and which of those halted, close by close.
package listing

import (
	"cmp"
	"slices"

	"example.com/backtest/data"
)

// A Status is the state of every market column at a close.
type Status struct {
	Listed []bool
	// Count is the number of listed columns.
	Count int
	// Halted holds the listed columns that have no price, ascending.
	Halted []int

	// Changed holds the columns that the last Advance listed or delisted, some perhaps twice.
	Changed []int

	events []event // still to come
}

type event struct {
	at, column     int
	listed, halted bool
}

// New returns the status of a market before its first close.
func New(assets int, absences []data.Absence) *Status {
	s := &Status{Listed: slices.Repeat([]bool{true}, assets), Count: assets}
	for _, a := range absences {
		if a.From < a.Gone {
			s.events = append(s.events, event{a.From, a.Asset, true, true})
		}
		if a.Gone < a.Until {
			s.events = append(s.events, event{a.Gone, a.Asset, false, false})
		}
		s.events = append(s.events, event{a.Until, a.Asset, true, false})
	}
	slices.SortStableFunc(s.events, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	return s
}

// Advance moves on to a close, and reports whether any asset listed or delisted on the way.
func (s *Status) Advance(now int) (changed bool) {
	s.Changed = s.Changed[:0]
	for ; len(s.events) > 0 && s.events[0].at <= now; s.events = s.events[1:] {
		e := s.events[0]
		if e.listed != s.Listed[e.column] {
			s.Listed[e.column] = e.listed
			s.Changed = append(s.Changed, e.column)
			if e.listed {
				s.Count++
			} else {
				s.Count--
			}
		}
		if at, found := slices.BinarySearch(s.Halted, e.column); found && !e.halted {
			s.Halted = slices.Delete(s.Halted, at, at+1)
		} else if e.halted && !found {
			s.Halted = slices.Insert(s.Halted, at, e.column)
		}
	}
	return len(s.Changed) > 0
}

// IsHalted reports whether a column is listed and has no price.
func (s *Status) IsHalted(column int) bool {
	_, found := slices.BinarySearch(s.Halted, column)
	return found
}
