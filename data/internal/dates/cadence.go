package dates

import (
	"math"
	"slices"
	"time"
)

// A Cadence is a length of period that assets may date in different ways.
type Cadence struct {
	Name string
	Days float64
	// Period numbers the period that holds a time, and says whether the time plainly means its close.
	Period func(time.Time) (number int64, atEnd bool)
}

var (
	dayCadence = Cadence{"day", 1, func(t time.Time) (int64, bool) { return DayNumber(t), false }}
	// Vendors put a week on the Sunday before it as well as on the Sunday after.
	weekCadence = Cadence{"week", 7, func(t time.Time) (int64, bool) {
		year, week := t.ISOWeek()
		return int64(100*year + week), t.Weekday() >= time.Thursday
	}}
	// MonthCadence ends in the last week of a month.
	MonthCadence = monthsCadence("month", 1)
)

func monthsCadence(name string, months int) Cadence {
	return Cadence{name, 30.4 * float64(months), func(t time.Time) (int64, bool) {
		year, month, day := t.Date()
		return int64((12*year + int(month) - 1) / months), int(month)%months == 0 && day > daysIn(year, int(month))-7
	}}
}

// CadenceOf returns the cadence whose periods last about so many days, if there is one.
func CadenceOf(gap float64) (Cadence, bool) {
	for _, s := range []Cadence{dayCadence, weekCadence, MonthCadence, monthsCadence("quarter", 3), monthsCadence("year", 12)} {
		if math.Abs(gap/s.Days-1) < 0.2 {
			return s, true
		}
	}
	return Cadence{}, false
}

// sameEnd reports two dates for the end of one period.
func (s Cadence) sameEnd(a, b time.Time) bool {
	first, firstAtEnd := s.Period(a)
	second, secondAtEnd := s.Period(b)
	return first == second && firstAtEnd && secondAtEnd
}

// sharedCadence returns the period by whose ends two series are lined up. That is a day, unless both series are weekly
// or both have periods of a month or more. In a finer series, each of a period's last days is a close of its own.
func sharedCadence(closes, others []time.Time) Cadence {
	const month = 25 // days, at the least
	if len(closes) < 2 {
		return dayCadence
	}
	gap, otherGap := MedianGap(closes), math.Inf(1)
	if len(others) > 1 {
		otherGap = MedianGap(others)
	}
	switch {
	case gap > month && otherGap > month:
		return MonthCadence
	case math.Abs(gap-weekCadence.Days) < 1.5 && otherGap > 5.5:
		return weekCadence
	}
	return dayCadence
}

// Redated returns the other times, with each that ends the same period as a close moved to that close.
func Redated(others, closes []time.Time) []time.Time {
	s, moved := sharedCadence(closes, others), make([]time.Time, len(others))
	for i, t := range others {
		next, _ := slices.BinarySearchFunc(closes, t, time.Time.Compare)
		moved[i] = t
		for _, at := range closes[max(next-1, 0):min(next+1, len(closes))] {
			if s.sameEnd(at, t) && (i == 0 || at.After(moved[i-1])) {
				moved[i] = at
			}
		}
	}
	return moved
}

// MonthEnd returns the last day of the month that is so many after t's.
func MonthEnd(t time.Time, months int) time.Time {
	return time.Date(t.Year(), t.Month()+time.Month(months)+1, 0, 0, 0, 0, 0, t.Location())
}

// IsWeekend reports a Saturday or a Sunday.
func IsWeekend(t time.Time) bool { return t.Weekday() == time.Saturday || t.Weekday() == time.Sunday }
