package data

import (
	"math"
	"slices"
	"time"
)

const (
	secondsPerDay = 24 * 60 * 60
	tradingDays   = 252
	calendarDays  = 365
)

// usualPeriods are the counts in a year of weeks and longer periods.
var usualPeriods = []float64{52, 26, 12, 4, 2, 1}

// dayNumber counts days from 1970 to the date that t's own clock shows.
func dayNumber(t time.Time) int64 {
	_, offset := t.Zone()
	const era = 1 << 30 // makes the division round down before 1970 too
	return (t.Unix()+int64(offset)+era*secondsPerDay)/secondsPerDay - era
}

// periodsPerYear infers the number of closes in a year from their times.
func periodsPerYear(times []time.Time) float64 {
	if len(times) < 2 {
		return tradingDays
	}
	gap := medianGap(times)
	observed := daysInYear * float64(len(times)-1) / daysBetween(times[0], times[len(times)-1])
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

func daysBetween(from, to time.Time) float64 {
	return (float64(to.Unix()-from.Unix()) + float64(to.Nanosecond()-from.Nanosecond())/1e9) / secondsPerDay
}

// medianGap returns the usual step in days, from a sample of at most 256 steps.
func medianGap(times []time.Time) float64 {
	steps := len(times) - 1
	gaps := make([]float64, min(steps, 256))
	for k := range gaps {
		i := k
		if steps > len(gaps) { // the golden ratio keeps the sample out of step with any week or day
			_, fraction := math.Modf(float64(k) * math.Phi)
			i = int(fraction * float64(steps))
		}
		gaps[k] = daysBetween(times[i], times[i+1])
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
	case float64(len(days)) > observed && (observed > 280 || observed < 200 || medianGap(days) > 1.5):
		return observed
	}
	return tradingDays
}

// everyDay reports whether the days, in ascending order, run through weekends.
func everyDay(days []time.Time) bool {
	saturdays, sundays := 0, 0
	for i := 1; i < len(days); i++ {
		const saturday = 2 // 1970 began on a Thursday
		day := dayNumber(days[i])
		switch ((day-saturday)%7 + 7) % 7 {
		case 0:
			saturdays++
		case 1:
			sundays++
		}
	}
	weeks := float64(dayNumber(days[len(days)-1])-dayNumber(days[0])) / 7
	if weeks < 2 {
		return saturdays+sundays > 0 && float64(len(days)) > 6.3*weeks
	}
	return float64(min(saturdays, sundays)) > 0.85*(weeks-1) && float64(len(days)) > 6*weeks
}

func intradayBarsPerYear(times []time.Time, gap float64) float64 {
	var days []time.Time
	var bars []int
	for i, t := range times {
		if i == 0 || dayNumber(t) != dayNumber(times[i-1]) {
			days, bars = append(days, t), append(bars, 0)
		}
		bars[len(bars)-1]++
	}
	neverCloses := daysBetween(times[0], times[len(times)-1]) < 1.02*gap*float64(len(times))
	if neverCloses && (len(days) > 1 || gap*float64(len(times)) > 0.7) {
		return math.Round(calendarDays / gap)
	}
	slices.Sort(bars)
	perDay := float64(bars[len(bars)*2/3]) // past the short first and last days and the half days
	if everyDay(days) {
		return perDay * calendarDays
	}
	return perDay * tradingDays
}
