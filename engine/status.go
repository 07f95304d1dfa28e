package engine

import (
	"cmp"
	"slices"

	"example.com/backtest/data"
)

// A status follows which market columns are listed and halted as the closes go by.
type status struct {
	listed []bool
	count  int   // of listed columns
	halted []int // ascending
	events []event
}

type event struct {
	at, column     int
	listed, halted bool
}

func newStatus(n int, absences []data.Absence) *status {
	s := &status{listed: slices.Repeat([]bool{true}, n), count: n}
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

// advance applies the events of a close, and reports whether any asset listed or delisted.
func (s *status) advance(now int) (changed bool) {
	for ; len(s.events) > 0 && s.events[0].at == now; s.events = s.events[1:] {
		e := s.events[0]
		if e.listed != s.listed[e.column] {
			s.listed[e.column], changed = e.listed, true
			if e.listed {
				s.count++
			} else {
				s.count--
			}
		}
		if at, found := slices.BinarySearch(s.halted, e.column); found && !e.halted {
			s.halted = slices.Delete(s.halted, at, at+1)
		} else if e.halted && !found {
			s.halted = slices.Insert(s.halted, at, e.column)
		}
	}
	return changed
}
