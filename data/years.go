package data

import (
	"math"
	"slices"
	"time"
)

const daysInYear = 365.25

// Year returns two counts of the periods in a year, for those after the close opening. usual scales
// means and deviations, as 252 does for weekdays. actual compounds: it is the periods over the
// calendar years that they took, or usual for regular weeks, months, quarters and years.
func (m *Market) Year(opening int) (usual, actual float64) {
	if !m.followsCalendar() {
		return m.PeriodsPerYear, m.PeriodsPerYear
	}
	times := m.closeTimes()[opening:]
	days := daysBetween(times[0], times[len(times)-1])
	// A few days show neither whether a market rests at weekends nor how long its day is.
	tooShort := days < 14 && math.Abs(math.Log(medianGap(times)/medianGap(m.closeTimes()))) < math.Log(5)
	if usual = m.PeriodsPerYear; opening > 0 && !tooShort {
		usual = periodsPerYear(times)
	}
	if areRegular(times, usual) {
		return usual, usual
	}
	return usual, float64(len(times)-1) * daysInYear / days
}

// followsCalendar reports whether the dates say how long a period is, and nothing has overridden them.
func (m *Market) followsCalendar() bool {
	return m.ByCalendar && m.Times != nil && m.PeriodsPerYear == periodsPerYear(m.knownTimes())
}

// areRegular reports weeks or longer periods, none of which is missing or cut short.
func areRegular(times []time.Time, perYear float64) bool {
	if !slices.Contains(usualPeriods, perYear) {
		return false
	}
	step := daysInYear / perYear
	if step < 15 {
		step = math.Round(step)
	}
	for i, t := range times {
		if math.Abs(daysBetween(times[0], t)-float64(i)*step) > max(5, step/5) { // holidays move a close
			return false
		}
	}
	return true
}

// periodYears returns the length of each period in years, or nil if each counts as 1/PeriodsPerYear,
// as it does on any usual calendar. Those have a whole number of periods.
func (m *Market) periodYears() []float64 {
	if !m.followsCalendar() || m.PeriodsPerYear == math.Round(m.PeriodsPerYear) {
		return nil
	}
	times := m.closeTimes()
	years := make([]float64, m.Periods())
	for i := range years {
		years[i] = daysBetween(times[i], times[i+1]) / daysInYear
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
