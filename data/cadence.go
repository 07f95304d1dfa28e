package data

import (
	"math"
	"time"
)

// A cadence is a length of period that assets may date in different ways.
type cadence struct {
	name string
	days float64
	// period numbers the period that holds a time, and says whether the time plainly means its close.
	period func(time.Time) (number int64, atEnd bool)
}

var (
	dayCadence = cadence{"day", 1, func(t time.Time) (int64, bool) { return dayNumber(t), false }}
	// Vendors put a week on the Sunday before it as well as on the Sunday after.
	weekCadence = cadence{"week", 7, func(t time.Time) (int64, bool) {
		year, week := t.ISOWeek()
		return int64(100*year + week), t.Weekday() >= time.Thursday
	}}
	monthCadence = monthsCadence("month", 1)
)

func monthsCadence(name string, months int) cadence {
	return cadence{name, 30.4 * float64(months), func(t time.Time) (int64, bool) {
		year, month, day := t.Date()
		return int64((12*year + int(month) - 1) / months), int(month)%months == 0 && day > daysIn(year, int(month))-7
	}}
}

// cadenceOf returns the cadence whose periods last about so many days, if there is one.
func cadenceOf(gap float64) (cadence, bool) {
	for _, s := range []cadence{dayCadence, weekCadence, monthCadence, monthsCadence("quarter", 3), monthsCadence("year", 12)} {
		if math.Abs(gap/s.days-1) < 0.2 {
			return s, true
		}
	}
	return cadence{}, false
}

// sameEnd reports two dates for the end of one period.
func (s cadence) sameEnd(a, b time.Time) bool {
	first, firstAtEnd := s.period(a)
	second, secondAtEnd := s.period(b)
	return first == second && firstAtEnd && secondAtEnd
}

// sharedCadence returns the periods by whose ends two series line up. Those are days, unless both are
// weekly or both have periods of months: the last days of a finer series are closes of their own.
func sharedCadence(closes, others []time.Time) cadence {
	const month = 25 // days, at the least
	if len(closes) < 2 {
		return dayCadence
	}
	gap, otherGap := medianGap(closes), math.Inf(1)
	if len(others) > 1 {
		otherGap = medianGap(others)
	}
	switch {
	case gap > month && otherGap > month:
		return monthCadence
	case math.Abs(gap-weekCadence.days) < 1.5 && otherGap > 5.5:
		return weekCadence
	}
	return dayCadence
}

// redated returns the other times, with each that ends the same period as a close moved to that close.
func redated(others, closes []time.Time) []time.Time {
	s, moved := sharedCadence(closes, others), make([]time.Time, len(others))
	next := 0
	for i, t := range others {
		for next < len(closes) && closes[next].Before(t) {
			next++
		}
		moved[i] = t
		for _, at := range closes[max(next-1, 0):min(next+1, len(closes))] {
			if s.sameEnd(at, t) && (i == 0 || at.After(moved[i-1])) {
				moved[i] = at
			}
		}
	}
	return moved
}

// AtMonthEnds reports closes that are a month or more apart and, for the most part, end their months.
func (m *Market) AtMonthEnds() bool {
	times, ends := m.knownTimes(), 0
	if len(times) < 2 || medianGap(times) < 0.8*monthCadence.days {
		return false
	}
	for _, t := range times {
		if _, atEnd := monthCadence.period(t); atEnd {
			ends++
		}
	}
	return 2*ends > len(times)
}
