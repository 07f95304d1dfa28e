package data

import (
	"math"
	"slices"
	"time"
)

// Upcoming predicts the times of the next closes from the latest ones. It knows weekends, but no
// holidays. The market must have dates.
func (m *Market) Upcoming(count int) []time.Time {
	next, at := m.stepper(), m.Times[m.Periods()]
	upcoming := make([]time.Time, count)
	for i := range upcoming {
		at = next(at)
		upcoming[i] = at
	}
	return upcoming
}

// stepper returns a function from one close to the next.
func (m *Market) stepper() func(time.Time) time.Time {
	const enough = 64
	times := m.closeTimes()
	recent := times[max(len(times)-enough, 0):]
	gap := medianGap(recent)
	months := int(math.Round(gap / monthCadence.days))
	switch {
	case gap < 0.8:
		return barStepper(times, time.Duration(gap*float64(24*time.Hour)).Round(time.Millisecond))
	case gap < 4.5:
		return dayStepper(recent)
	case months == 0:
		return func(t time.Time) time.Time { return t.AddDate(0, 0, int(math.Round(gap))) }
	case m.AtMonthEnds():
		return func(t time.Time) time.Time {
			if _, atEnd := monthCadence.period(t); !atEnd { // a last row within its month
				return monthEnd(t, 0)
			}
			return monthEnd(t, months)
		}
	}
	return func(t time.Time) time.Time { return t.AddDate(0, months, min(28-t.Day(), 0)) }
}

// monthEnd returns the last day of the month that is so many after t's.
func monthEnd(t time.Time, months int) time.Time {
	return time.Date(t.Year(), t.Month()+time.Month(months)+1, 0, 0, 0, 0, 0, t.Location())
}

func isWeekend(t time.Time) bool { return t.Weekday() == time.Saturday || t.Weekday() == time.Sunday }

// dayStepper passes over the days of the week on which the market rests.
func dayStepper(days []time.Time) func(time.Time) time.Time {
	rests := isWeekend
	if everyDay(days) {
		rests = func(time.Time) bool { return false }
	} else if len(days) > 14 {
		var open [7]int
		for _, day := range days {
			open[day.Weekday()]++
		}
		rests = func(t time.Time) bool { return 3*open[t.Weekday()] < slices.Max(open[:]) }
	}
	return func(t time.Time) time.Time {
		t = t.AddDate(0, 0, 1)
		for rests(t) {
			t = t.AddDate(0, 0, 1)
		}
		return t
	}
}

// barStepper keeps to the hours of the latest days. One day alone does not show when the market shuts.
func barStepper(times []time.Time, bar time.Duration) func(time.Time) time.Time {
	clock := func(t time.Time) time.Duration {
		return t.Sub(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location()))
	}
	var days []time.Time
	opens, shuts := 24*time.Hour, time.Duration(0)
	for i := len(times) - 1; i >= 0 && len(days) < 22; i-- {
		if len(days) == 0 || dayNumber(times[i]) != dayNumber(days[len(days)-1]) {
			days = append(days, times[i])
		}
		if len(days) <= 3 {
			opens, shuts = min(opens, clock(times[i])), max(shuts, clock(times[i]))
		}
	}
	slices.Reverse(days)
	nextDay := dayStepper(days)
	return func(t time.Time) time.Time {
		if len(days) == 1 || clock(t) < shuts {
			return t.Add(bar)
		}
		return nextDay(t).Add(opens - clock(t))
	}
}
