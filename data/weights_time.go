package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// What the date of a row may stand for, as the option "dated" gives it.
const (
	datedAtClose     = "close"      // it is known at the first close on or after its date, which is the default
	datedByPeriodEnd = "period-end" // it is known at the last close on or before its date
	datedAsHeld      = "held"       // it was held in the period that ends on its date, as in a report's weights.csv
)

// timeRows returns the close and date of each record, and the records in order of time.
func (w *weightsFile) timeRows(o *Options) (rows []WeightsRow, order []int, err error) {
	rows, order = make([]WeightsRow, w.Len()), lists.Sequence(w.Len())
	dateOrder := o.DateOrder
	if w.fromClose != nil && (o.dated == "" || w.Date == nil) {
		for i := range rows {
			value := *w.Cell(i, w.fromClose)
			if !(value >= 0) || value != math.Trunc(value) {
				return nil, nil, fmt.Errorf("%s: not the number of a close; give a whole number from 0", w.fromClose.Place(w.Line(i)))
			}
			rows[i].Close = int(min(value, capacity.MaxPeriods+1))
		}
		slices.SortStableFunc(order, func(a, b int) int { return rows[a].Close - rows[b].Close })
		repeated := w.checkDistinct(w.fromClose, order, func(a, b int) bool { return rows[a].Close == rows[b].Close })
		return rows, order, cmp.Or(repeated, w.checkAgainstDates(rows, dateOrder))
	}
	w.Asset = nil // the rows are in time
	instants, err := w.ReadDates(dateOrder)
	if err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(order, func(a, b int) int { return dates.CompareInstants(instants[a], instants[b]) })
	if w.Numeric == dates.PeriodNumbers {
		for i, at := range instants {
			rows[i].Close = int(at.Millis())
		}
	} else {
		w.market.dateRows(rows, instants, w.Stamps, w.Numeric, o.dated == datedByPeriodEnd)
	}
	if o.dated == datedAsHeld {
		return rows, order, w.moveToPeriodStarts(rows, order)
	}
	slices.SortStableFunc(order, func(a, b int) int { return rows[a].Close - rows[b].Close })
	return rows, order, w.checkDistinct(w.Date, order, func(a, b int) bool { return instants[a] == instants[b] })
}

// dateRows sets the close and the date of each row, given its instant and how the file wrote that.
func (m *Market) dateRows(rows []WeightsRow, instants []dates.Instant, stamps []dates.Stamp, numeric dates.NumericDate, byPeriodEnd bool) {
	closeOf, ends := m.datedCloses(), periodEnds(instants, m.closeTimes())
	wholeDays := !slices.ContainsFunc(instants, dates.HasClock)
	// A row dated at or after the close that is to follow the data belongs to none of its closes.
	times := append(slices.Clone(m.closeTimes()), m.Upcoming(1)...)
	for i, at := range instants {
		wholeDay := wholeDays || stamps[i].Form&dates.FormMask != dates.TimeOfDay && numeric == dates.CalendarDigits
		rows[i] = WeightsRow{Close: closeOf(ends[i], wholeDay), Date: at.Time()}
		if !byPeriodEnd {
			continue
		}
		after := dates.NewInstant(at.Millis()+1, int8(at))
		if wholeDay {
			after = at.NextDay()
		}
		if last := dates.FirstFrom(times, after) - 1; last >= 0 {
			rows[i] = WeightsRow{Close: last, Date: times[last]}
		}
	}
}

// moveToPeriodStarts moves each row from the close that ends its period to the one that starts it. The rows within the data
// must be at consecutive closes. Otherwise their periods are not the data's, and a row could be traded before it was known.
func (w *weightsFile) moveToPeriodStarts(rows []WeightsRow, order []int) error {
	first, last := w.market.FirstClose, w.market.FirstClose+w.market.Periods()
	previous := -1
	for _, i := range order {
		end := rows[i].Close
		if previous >= first && end > first && end <= last && end != previous+1 {
			return fmt.Errorf("%s: is not the period after that of the row before; with dated=%s, give a row for each period of the data",
				w.Date.Place(w.Line(i)), datedAsHeld)
		}
		rows[i] = WeightsRow{Close: end - 1}
		if end > last && previous != last { // its period starts after the data end
			rows[i].Close = last + 1
		}
		previous = end
	}
	return nil
}

func (w *weightsFile) checkDistinct(key *layout.Column, order []int, same func(a, b int) bool) error {
	for i := 1; i < len(order); i++ {
		if same(order[i-1], order[i]) {
			return fmt.Errorf("%s: duplicate of line %d; remove one of the rows", key.Place(w.Line(order[i])), w.Line(order[i-1]))
		}
	}
	return nil
}

// checkAgainstDates refuses closes that were numbered on other data, which would trade rows early or late. A row is dated by the
// close after its from_close, as a report's weights.csv is, or in a file without a column strategy all may be dated by that close itself.
func (w *weightsFile) checkAgainstDates(rows []WeightsRow, dateOrder dates.Order) error {
	times := w.market.Times
	if len(w.Stamps) != len(rows) || times == nil || w.Numeric == dates.PeriodNumbers || slices.Contains(w.Stamps, dates.Stamp{}) {
		return nil
	}
	instants, _, _ := dates.ReadCalendar(w.Stamps, dateOrder, true) // none, if they cannot be read
	lag, isSettled := 1, w.Asset != nil
	for i, at := range instants {
		dated, after := dates.FirstFrom(times, at), dates.FirstFrom(times, dates.NewInstant(at.Millis()+1, int8(at)))
		if dated == after { // the data have no such close
			continue
		}
		if !isSettled && dated == rows[i].Close {
			lag = 0
		}
		isSettled = true
		if early := dated - lag - rows[i].Close; early != 0 {
			side := "before its date, which looks ahead"
			if early < 0 {
				side = "after its date"
			}
			return option.Errorf("line %d: from_close would trade this row %s %s; "+
				"give the data and the {From} of the run that saved it, or {Dated} held to go by the dates",
				w.Line(i), text.PlainCount(max(early, -early), "close"), side)
		}
	}
	return nil
}

// periodEnds returns the instants, with each that ends the same week or month as a close moved to that close.
func periodEnds(instants []dates.Instant, closes []time.Time) []dates.Instant {
	order := lists.Sequence(len(instants))
	slices.SortFunc(order, func(a, b int) int { return dates.CompareInstants(instants[a], instants[b]) })
	times, ends := dates.TimesOf(lists.Pick(instants, order)), slices.Clone(instants)
	for k, t := range dates.Redated(times, closes) {
		if t.Before(times[k]) {
			ends[order[k]] = dates.NewInstant(dates.DayNumber(t)*dates.MillisPerDay, dates.NoZone)
		}
	}
	return ends
}

// datedCloses returns a function that finds the close at which a dated row is traded. With bars within days, a row
// that has no time of day is traded at the day's last bar, since it may use anything known up to then.
func (m *Market) datedCloses() func(at dates.Instant, wholeDay bool) int {
	times, intraday := m.closeTimes(), m.TimeLayout() != time.DateOnly
	return func(at dates.Instant, wholeDay bool) int {
		switch {
		case m.shiftedMidnights && dates.IsShiftedMidnight(at):
			return dates.FirstFrom(times, at.NextDay())
		case !intraday:
			return dates.FirstFrom(times, at.Day())
		case wholeDay:
			return max(dates.FirstFrom(times, at.Day()), dates.FirstFrom(times, at.NextDay())-1)
		}
		return dates.FirstFrom(times, at)
	}
}
