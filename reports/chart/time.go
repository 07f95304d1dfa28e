package chart

import (
	"math"
	"sort"
	"strconv"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/metrics"
)

// positions places closes on a chart's axis: by number, or by the milliseconds from 1970 on the local clock.
func positions(m *data.Market, closes []int) []int64 {
	places := make([]int64, len(closes))
	for i, period := range closes {
		places[i] = position(m.Times, m.FirstClose+period)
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

const maxYearColumns = 30

// Years splits the scored periods into calendar years or, without dates, into years from the start. A
// long history has several years to a column.
type Years struct {
	Labels    []string `json:"labels"`
	PerColumn int      `json:"perColumn"`
	ends      []int    // the scored periods up to the end of each column
}

func newYears(times []time.Time, opening, periods int, basis metrics.Basis) Years {
	yearOf := func(t int) int { return int(float64(t)/basis.PeriodsPerYear) + 1 }
	if times != nil {
		yearOf = func(t int) int { return times[opening+t+1].Year() }
	}
	y := Years{PerColumn: (yearOf(periods-1)-yearOf(0))/maxYearColumns + 1}
	for from := 0; from < periods; from = y.ends[len(y.ends)-1] {
		year := yearOf(from)
		y.Labels = append(y.Labels, strconv.Itoa(year))
		y.ends = append(y.ends, sort.Search(periods, func(t int) bool { return yearOf(t) >= year+y.PerColumn }))
	}
	return y
}

// logReturns returns the log growth of each column: in all for a single year, and by the year for more.
// It is NaN after a total loss.
func (y Years) logReturns(growth []float64, basis metrics.Basis) []float64 {
	returns, from, ruined := make([]float64, len(y.ends)), 0, false
	for i, end := range y.ends {
		returns[i] = metrics.Compound(growth[from:end]).Log()
		if y.PerColumn > 1 {
			returns[i] /= basis.Years(end - from)
		}
		if ruined {
			returns[i] = math.NaN()
		}
		from, ruined = end, ruined || math.IsInf(returns[i], -1)
	}
	return returns
}
