package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// closes returns the close of each record, and the records in order of time.
func (w *weightsFile) closes(dateOrder DateOrder) (closes, order []int, err error) {
	closes, order = make([]int, len(w.lines)), sequence(len(w.lines))
	if w.fromClose != nil {
		for i := range closes {
			value := w.cells[i*len(w.values)+w.fromClose.slot]
			if closes[i] = int(min(value, MaxPeriods+1)); !(value >= 0) || value != math.Trunc(value) {
				return nil, nil, fmt.Errorf("%s: not the number of a close; give a whole number from 0", w.fromClose.place(int(w.lines[i])))
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return closes[a] - closes[b] })
		return closes, order, cmp.Or(w.checkDistinct(w.fromClose, order, func(a, b int) bool { return closes[a] == closes[b] }), w.checkNotEarly(closes, dateOrder))
	}
	w.asset = nil // the rows are in time
	instants, _, err := w.readDates(w.stamps, dateOrder, func(i int) int { return i })
	if err != nil {
		return nil, nil, err
	}
	closeOf := w.market.signalCloses()
	wholeDays := !slices.ContainsFunc(instants, hasClock)
	ends := w.market.periodEnds(instants)
	for i, at := range instants {
		if closes[i] = int(at.millis()); w.numeric != periodNumbers {
			closes[i] = closeOf(ends[i], wholeDays || w.stamps[i].form&formMask != timeOfDay && w.numeric == calendarDigits)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(closes[a]-closes[b], compareInstants(instants[a], instants[b])) })
	return closes, order, w.checkDistinct(w.date, order, func(a, b int) bool { return instants[a] == instants[b] })
}

func (w *weightsFile) checkDistinct(key *column, order []int, same func(a, b int) bool) error {
	for i := 1; i < len(order); i++ {
		if same(order[i-1], order[i]) {
			return fmt.Errorf("%s: duplicate of line %d; remove one of the rows", key.place(int(w.lines[order[i]])), w.lines[order[i-1]])
		}
	}
	return nil
}

// checkNotEarly refuses rows whose closes were counted from a later start than the data's, as their
// dates show: each would be traded before it could have been known.
func (w *weightsFile) checkNotEarly(closes []int, dateOrder DateOrder) error {
	times := w.market.Times
	if len(w.stamps) < 2 || times == nil || w.numeric == periodNumbers || slices.Contains(w.stamps, stamp{}) {
		return nil
	}
	instants, _, _ := readCalendar(w.stamps, dateOrder, true) // none, if they cannot be read
	early := 0
	for i, at := range instants {
		end, after := firstFrom(times, at), firstFrom(times, newInstant(at.millis()+1, int8(at)))
		if end == after || i > 0 && end-closes[i]-1 != early {
			return nil
		}
		early = end - closes[i] - 1
	}
	if early <= 0 {
		return nil
	}
	return fmt.Errorf("from_close would trade every row %s before its date, which looks ahead; give the --from of the run that saved it, or remove from_close",
		counted(early, "close"))
}

// periodEnds returns the instants, with each that ends the same week or month as a close moved to that close.
func (m *Market) periodEnds(instants []instant) []instant {
	order := sequence(len(instants))
	slices.SortFunc(order, func(a, b int) int { return compareInstants(instants[a], instants[b]) })
	times, ends := timesOf(pick(instants, order)), slices.Clone(instants)
	for k, t := range redated(times, m.closeTimes()) {
		if t.Before(times[k]) {
			ends[order[k]] = newInstant(dayNumber(t)*millisPerDay, noZone)
		}
	}
	return ends
}

// signalCloses returns a function that finds the close at which a dated row is traded. A whole day
// ends with its last bar, since the row may rest on anything up to then.
func (m *Market) signalCloses() func(at instant, wholeDay bool) int {
	times, intraday := m.closeTimes(), m.TimeLayout() != time.DateOnly
	return func(at instant, wholeDay bool) int {
		switch {
		case m.fromEves && isEve(at):
			return firstFrom(times, at.nextDay())
		case !intraday:
			return firstFrom(times, at.day())
		case wholeDay:
			return max(firstFrom(times, at.day()), firstFrom(times, at.nextDay())-1)
		}
		return firstFrom(times, at)
	}
}
