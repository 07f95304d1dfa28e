package table

import (
	"slices"

	"example.com/backtest/data/internal/dates"
)

// dropClocks turns daily closes that carry a time into plain dates, so that they join across time
// zones. It notes if the instants are bars within days instead.
func (t *Table) dropClocks(instants []dates.Instant) {
	if !t.Dated {
		return
	}
	if slices.ContainsFunc(instants, dates.HasClock) {
		t.LatestClock = new(dates.LatestClock(instants))
		sorted := instants
		if !slices.IsSortedFunc(sorted, dates.CompareInstants) {
			sorted = slices.SortedFunc(slices.Values(instants), dates.CompareInstants)
		}
		steps, short, shared := 0, 0, false
		for i := 1; i < len(sorted); i++ {
			if step := sorted[i].Millis() - sorted[i-1].Millis(); step > 0 {
				steps++
				if step < dates.MillisPerDay*8/10 {
					short++
				}
				shared = shared || sorted[i].Day() == sorted[i-1].Day()
			}
		}
		t.intraday = 3*short > steps
		t.ShiftedMidnights = !t.intraday && dates.RestoreMidnights(instants)
		if t.intraday || shared && !t.ShiftedMidnights {
			return
		}
	}
	for i, at := range instants {
		instants[i] = at.Day()
	}
}
