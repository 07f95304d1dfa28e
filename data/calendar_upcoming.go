package data

import (
	"math"
	"time"

	"example.com/backtest/data/internal/dates"
)

// Upcoming predicts the times of the next closes from the latest ones. It knows weekends, but no
// holidays. The market must have dates.
func (m *Market) Upcoming(count int) []time.Time {
	next, at := m.stepper(), m.Times[len(m.Times)-1]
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
	gap := dates.MedianGap(recent)
	months := int(math.Round(gap / dates.MonthCadence.Days))
	switch {
	case gap < 0.8:
		return dates.BarStepper(times, time.Duration(gap*float64(24*time.Hour)).Round(time.Millisecond))
	case gap < 4.5:
		return dates.DayStepper(recent)
	case months == 0:
		return func(t time.Time) time.Time { return t.AddDate(0, 0, int(math.Round(gap))) }
	case m.AtMonthEnds():
		return func(t time.Time) time.Time {
			if _, atEnd := dates.MonthCadence.Period(t); !atEnd { // a last row within its month
				return dates.MonthEnd(t, 0)
			}
			return dates.MonthEnd(t, months)
		}
	}
	return func(t time.Time) time.Time { return t.AddDate(0, months, min(28-t.Day(), 0)) }
}
