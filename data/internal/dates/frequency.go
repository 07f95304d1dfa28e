package dates

import (
	"math"
	"slices"
	"time"
)

// The lengths of a day and of a year.
const (
	secondsPerDay = 24 * 60 * 60
	TradingDays   = 252
	calendarDays  = 365
)

// usualPeriods are the counts in a year of weeks and longer periods.
var usualPeriods = []float64{52, 26, 12, 4, 2, 1}

// DayNumber counts days from 1970 to the date that t's own clock shows.
func DayNumber(t time.Time) int64 {
	_, offset := t.Zone()
	const era = 1 << 30 // makes the division round down before 1970 too
	return (t.Unix()+int64(offset)+era*secondsPerDay)/secondsPerDay - era
}

// PeriodsPerYear infers the number of closes in a year from their times.
func PeriodsPerYear(times []time.Time) float64 {
	if len(times) < 2 {
		return TradingDays
	}
	gap := MedianGap(times)
	observed := DaysInYear * float64(len(times)-1) / DaysBetween(times[0], times[len(times)-1])
	switch {
	case gap < 0.8:
		return intradayBarsPerYear(times, gap)
	case gap < 4.5:
		return daysPerYear(times, observed)
	}
	for _, usual := range usualPeriods {
		if math.Abs(gap*usual/calendarDays-1) < 0.2 && math.Abs(observed/usual-1) < 0.15 {
			return usual
		}
	}
	return observed
}

// DaysBetween counts days and their fractions.
func DaysBetween(from, to time.Time) float64 {
	return (float64(to.Unix()-from.Unix()) + float64(to.Nanosecond()-from.Nanosecond())/1e9) / secondsPerDay
}

// MedianGap returns the usual step in days, from a sample of at most 256 steps.
func MedianGap(times []time.Time) float64 {
	steps := len(times) - 1
	gaps := make([]float64, min(steps, 256))
	for k := range gaps {
		i := k
		if steps > len(gaps) { // the golden ratio keeps the sample out of step with any week or day
			_, fraction := math.Modf(float64(k) * math.Phi)
			i = int(fraction * float64(steps))
		}
		gaps[k] = DaysBetween(times[i], times[i+1])
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2]
}

// daysPerYear tells weekday data from seven-day data. A year or more of something else, such as
// shares joined by a coin halfway, counts as it was observed.
func daysPerYear(days []time.Time, observed float64) float64 {
	switch {
	case everyDay(days):
		return calendarDays
	case float64(len(days)) > observed && (observed > 280 || observed < 200 || MedianGap(days) > 1.5):
		return observed
	}
	return TradingDays
}

// everyDay reports whether the days, in ascending order, run through weekends.
func everyDay(days []time.Time) bool {
	var counts [7]int
	for _, day := range days[1:] {
		counts[day.Weekday()]++
	}
	saturdays, sundays := counts[time.Saturday], counts[time.Sunday]
	weeks := float64(DayNumber(days[len(days)-1])-DayNumber(days[0])) / 7
	if weeks < 2 {
		return saturdays+sundays > 0 && float64(len(days)) > 6.3*weeks
	}
	return float64(min(saturdays, sundays)) > 0.85*(weeks-1) && float64(len(days)) > 6*weeks
}

func intradayBarsPerYear(times []time.Time, gap float64) float64 {
	var days []time.Time
	var bars []int
	for i, t := range times {
		if i == 0 || DayNumber(t) != DayNumber(times[i-1]) {
			days, bars = append(days, t), append(bars, 0)
		}
		bars[len(bars)-1]++
	}
	neverCloses := DaysBetween(times[0], times[len(times)-1]) < 1.02*gap*float64(len(times))
	if neverCloses && (len(days) > 1 || gap*float64(len(times)) > 0.7) {
		return math.Round(calendarDays / gap)
	}
	slices.Sort(bars)
	perDay := float64(bars[len(bars)*2/3]) // past the short first and last days and the half days
	if everyDay(days) {
		return perDay * calendarDays
	}
	return perDay * TradingDays
}

// DaysInYear is the mean length of a year.
const DaysInYear = 365.25

// AreRegular reports weeks or longer periods, none of which is missing or cut short.
func AreRegular(times []time.Time, perYear float64) bool {
	if !slices.Contains(usualPeriods, perYear) {
		return false
	}
	step := DaysInYear / perYear
	if step < 15 {
		step = math.Round(step)
	}
	for i, t := range times {
		if math.Abs(DaysBetween(times[0], t)-float64(i)*step) > max(5, step/5) { // holidays move a close
			return false
		}
	}
	return true
}
