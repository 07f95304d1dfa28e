package dates

import "time"

// RestoreMidnights corrects dates that were midnights east of Greenwich but were written in UTC, so that they fall
// late on the day before. Such data are recognised by weeks that run from Sunday to Thursday.
func RestoreMidnights(instants []Instant) bool {
	var shifted [7]int
	for _, at := range instants {
		if IsShiftedMidnight(at) {
			shifted[at.Time().Weekday()]++
		}
	}
	if shifted[time.Sunday] < 2 || shifted[time.Friday]+shifted[time.Saturday] > 0 {
		return false
	}
	for i, at := range instants {
		if IsShiftedMidnight(at) {
			instants[i] = at.NextDay()
		}
	}
	return true
}

// IsShiftedMidnight reports a time in UTC that is midnight somewhere to the east.
func IsShiftedMidnight(at Instant) bool {
	const hour = MillisPerDay / 24
	return at.offset() == 0 && at.Millis()%millisPerQuarter == 0 && at.Millis()-at.Day().Millis() >= 11*hour
}

// NextDay returns the start of the next local date.
func (i Instant) NextDay() Instant { return NewInstant(i.Day().Millis()+MillisPerDay, NoZone) }
