package data

import (
	"slices"
	"time"
)

// dropClocks turns daily closes that carry a time into plain dates, so that they join across time
// zones. It notes if the instants are bars within days instead.
func (t *table) dropClocks(instants []instant) {
	if !t.dated {
		return
	}
	if slices.ContainsFunc(instants, hasClock) {
		sorted := instants
		if !slices.IsSortedFunc(sorted, compareInstants) {
			sorted = slices.SortedFunc(slices.Values(instants), compareInstants)
		}
		steps, short, shared := 0, 0, false
		for i := 1; i < len(sorted); i++ {
			if step := sorted[i].millis() - sorted[i-1].millis(); step > 0 {
				if steps++; step < millisPerDay*8/10 {
					short++
				}
				shared = shared || sorted[i].day() == sorted[i-1].day()
			}
		}
		t.intraday = 3*short > steps
		if t.fromEves = !t.intraday && restoreMidnights(instants); t.intraday || shared && !t.fromEves {
			return
		}
	}
	for i, at := range instants {
		instants[i] = at.day()
	}
}

// restoreMidnights redates days that start east of Greenwich but were written in UTC, where they fall
// late on the day before. They show by running from Sunday to Thursday.
func restoreMidnights(instants []instant) bool {
	var eves [7]int
	for _, at := range instants {
		if isEve(at) {
			eves[at.time().Weekday()]++
		}
	}
	if eves[time.Sunday] < 2 || eves[time.Friday]+eves[time.Saturday] > 0 {
		return false
	}
	for i, at := range instants {
		if isEve(at) {
			instants[i] = at.nextDay()
		}
	}
	return true
}

// isEve reports a time in UTC that is midnight somewhere to the east.
func isEve(at instant) bool {
	const hour = millisPerDay / 24
	return at.offset() == 0 && at.millis()%millisPerQuarter == 0 && at.millis()-at.day().millis() >= 11*hour
}

func (i instant) nextDay() instant { return newInstant(i.day().millis()+millisPerDay, noZone) }
