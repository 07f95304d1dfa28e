package reports

import (
	"math"
	"sort"
	"strconv"

	"example.com/backtest/metrics"
)

const maxYearColumns = 30

// years splits the scored periods into calendar years or, without dates, into years from the start. A
// long history has several years to a column.
type years struct {
	Labels    []string `json:"labels"`
	PerColumn int      `json:"perColumn"`
	ends      []int    // the scored periods up to the end of each column
}

func (r *Report) years() years {
	yearOf := func(t int) int { return int(float64(t)/r.basis.PeriodsPerYear) + 1 }
	if times := r.calendar.times; times != nil {
		yearOf = func(t int) int { return times[r.opening+t+1].Year() }
	}
	y := years{PerColumn: (yearOf(r.periods-1)-yearOf(0))/maxYearColumns + 1}
	for from := 0; from < r.periods; from = y.ends[len(y.ends)-1] {
		year := yearOf(from)
		y.Labels = append(y.Labels, strconv.Itoa(year))
		y.ends = append(y.ends, sort.Search(r.periods, func(t int) bool { return yearOf(t) >= year+y.PerColumn }))
	}
	return y
}

// logReturns returns the log growth of each column: in all for a single year, and by the year for more.
// It is NaN after a total loss.
func (y years) logReturns(growth []float64, basis metrics.Basis) []float64 {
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
