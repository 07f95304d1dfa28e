package chart

import (
	"time"

	"example.com/backtest/data"
)

// timeAxis returns an axis of a market's closes. Without closes, it takes the set's.
func timeAxis(m *data.Market, closes []int) Axis {
	x := Axis{Title: "Date", Scale: Time, Dated: m.Times != nil, Positions: Floats(positions(m, 0, closes))}
	if m.Times == nil {
		x.Title = "Period"
	}
	return x
}

// setCloses sets the closes to draw. kept counts them from the opening, and periods is the length of the whole history.
func (s *Set) setCloses(m *data.Market, opening, periods int, kept []int) {
	s.Closes = positions(m, opening, kept)
	s.Thinned = len(kept) <= periods
	s.Repeated = map[int]string{}
	for i := 1; i < len(kept); i++ {
		if s.Closes[i] == s.Closes[i-1] {
			s.Repeated[i] = m.Times[opening+kept[i]].Format(time.DateTime + " Z07:00")
		}
	}
}

// positions places closes, counted from the opening one, on a [Time] axis.
func positions(m *data.Market, opening int, closes []int) []int64 {
	places := make([]int64, len(closes))
	for i, period := range closes {
		places[i] = position(m.Times, m.FirstClose+opening+period)
		if i > 0 {
			places[i] = max(places[i], places[i-1]) // clocks go back in autumn
		}
	}
	return places
}

func position(times []time.Time, period int) int64 {
	switch {
	case times == nil:
		return int64(period)
	case period > 0 || !times[0].IsZero():
		_, offset := times[period].Zone()
		return times[period].UnixMilli() + 1000*int64(offset)
	case len(times) > 2: // a file of returns does not date its first close
		return 2*position(times, 1) - position(times, 2)
	}
	return position(times, 1) - (24 * time.Hour).Milliseconds()
}
