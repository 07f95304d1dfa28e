package data

import (
	"math"
	"slices"
	"time"

	"example.com/backtest/data/internal/dates"
)

// Year returns two counts of the periods in a year, measured after the close opening. usual is the conventional count,
// such as 252 for weekdays, and annualises means and deviations. actual is periods / calendar years, and annualises
// growth. The two are equal for regular weeks, months, quarters and years.
func (m *Market) Year(opening int) (usual, actual float64) {
	if !m.followsCalendar() {
		return m.PeriodsPerYear, m.PeriodsPerYear
	}
	times := m.closeTimes()[opening:]
	days := dates.DaysBetween(times[0], times[len(times)-1])
	// A few days show neither whether a market rests at weekends nor how long its day is.
	tooShort := days < 14 && math.Abs(math.Log(dates.MedianGap(times)/dates.MedianGap(m.closeTimes()))) < math.Log(5)
	usual = m.PeriodsPerYear
	if opening > 0 && !tooShort {
		usual = dates.PeriodsPerYear(times)
	}
	if dates.AreRegular(times, usual) {
		return usual, usual
	}
	return usual, float64(len(times)-1) * dates.DaysInYear / days
}

// followsCalendar reports whether the dates say how long a period is, and nothing has overridden them.
func (m *Market) followsCalendar() bool {
	return m.ByCalendar && m.Times != nil && m.PeriodsPerYear == dates.PeriodsPerYear(m.knownTimes())
}

// periodYears returns the length of each period in years. It returns nil if each period counts as 1/PeriodsPerYear, as
// on any usual calendar, which is one with a whole number of periods in a year.
func (m *Market) periodYears() []float64 {
	if !m.followsCalendar() || m.PeriodsPerYear == math.Round(m.PeriodsPerYear) {
		return nil
	}
	times := m.closeTimes()
	years := make([]float64, m.Periods())
	for i := range years {
		years[i] = dates.DaysBetween(times[i], times[i+1]) / dates.DaysInYear
	}
	return years
}

// closeTimes returns Times, with an estimate for a close 0 that has no date.
func (m *Market) closeTimes() []time.Time {
	if m.Times == nil || !m.Times[0].IsZero() {
		return m.Times
	}
	return append([]time.Time{m.closeBefore()}, m.Times[1:]...)
}

// AtMonthEnds reports closes that are a month or more apart and, for the most part, end their months.
func (m *Market) AtMonthEnds() bool {
	times, ends := m.knownTimes(), 0
	if len(times) < 2 || dates.MedianGap(times) < 0.8*dates.MonthCadence.Days {
		return false
	}
	for _, t := range times {
		if _, atEnd := dates.MonthCadence.Period(t); atEnd {
			ends++
		}
	}
	return 2*ends > len(times)
}

// TimeLayout returns the ISO 8601 layout that prints Times: the date alone, unless they have clocks.
func (m *Market) TimeLayout() string { return dates.TimeLayout(m.knownTimes()) }

// closeBefore estimates the undated close 0 of a market of returns.
func (m *Market) closeBefore() time.Time {
	first := m.Times[1]
	perYear := dates.PeriodsPerYear(m.Times[1:])
	if slices.Contains([]float64{1, 2, 4, 12}, perYear) {
		months := int(12 / perYear)
		if first.Day() > 25 { // month ends
			return dates.MonthEnd(first, -months)
		}
		return first.AddDate(0, -months, 0)
	}
	if perYear == dates.TradingDays && first.Weekday() == time.Monday {
		return first.AddDate(0, 0, -3)
	}
	if m.Periods() == 1 {
		return first.AddDate(0, 0, -1)
	}
	return first.Add(-time.Duration(dates.MedianGap(m.Times[1:]) * float64(24*time.Hour)).Round(time.Millisecond))
}

// PeriodYears returns the length of each period in years, for which a yearly rate is earned or paid.
func (m *Market) PeriodYears() []float64 {
	if years := m.periodYears(); years != nil {
		return years
	}
	return slices.Repeat([]float64{1 / m.PeriodsPerYear}, m.Periods())
}
