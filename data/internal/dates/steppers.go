package dates

import (
	"slices"
	"time"
)

// DayStepper passes over the days of the week on which the market rests.
func DayStepper(days []time.Time) func(time.Time) time.Time {
	rests := IsWeekend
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

// BarStepper keeps to the hours of the latest days. One day alone does not show when the market shuts.
func BarStepper(times []time.Time, bar time.Duration) func(time.Time) time.Time {
	clock := func(t time.Time) time.Duration {
		return t.Sub(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location()))
	}
	var days []time.Time
	opens, shuts := 24*time.Hour, time.Duration(0)
	for i := len(times) - 1; i >= 0 && len(days) < 22; i-- {
		if len(days) == 0 || DayNumber(times[i]) != DayNumber(days[len(days)-1]) {
			days = append(days, times[i])
		}
		if len(days) <= 3 {
			opens, shuts = min(opens, clock(times[i])), max(shuts, clock(times[i]))
		}
	}
	slices.Reverse(days)
	nextDay := DayStepper(days)
	return func(t time.Time) time.Time {
		if len(days) == 1 || clock(t) < shuts {
			return t.Add(bar)
		}
		return nextDay(t).Add(opens - clock(t))
	}
}
