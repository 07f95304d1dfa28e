package chart

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"time"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
)

const mostYearColumns, mostMonths = 30, 1500

// Spans splits the scored periods by the month or the year in which they end.
type Spans struct {
	Labels []string
	keys   []int
	ends   []int // the scored periods up to the end of each
}

// newSpans starts a span with each period whose key is at least step above that of the last span.
func newSpans(periods, step int, keyOf func(period int) int, label func(key int) string) (s Spans) {
	for from := 0; from < periods; from = s.ends[len(s.ends)-1] {
		key := keyOf(from)
		reach := 32 // the span ends within so many periods
		for from+reach < periods && keyOf(from+reach) < key+step {
			reach *= 2
		}
		length := 1 + sort.Search(min(reach, periods-from-1), func(t int) bool { return keyOf(from+1+t) >= key+step })
		s.Labels = append(s.Labels, label(key))
		s.keys = append(s.keys, key)
		s.ends = append(s.ends, from+length)
	}
	return s
}

// Months returns the calendar months after the close opening, or none for data that are undated or coarser.
func Months(times []time.Time, opening int, basis metrics.Basis) Spans {
	if times == nil || basis.PeriodsPerYear < 12 {
		return Spans{}
	}
	monthOf := func(t int) int {
		year, month, _ := times[opening+t+1].Date()
		return 12*year + int(month) - 1
	}
	return newSpans(len(times)-1-opening, 1, monthOf, func(key int) string { return fmt.Sprintf("%04d-%02d", key/12, key%12+1) })
}

// LogReturns returns the log growth of each span. It is NaN after a total loss.
func (s Spans) LogReturns(growth []float64) []float64 {
	returns := slices.Repeat([]float64{math.NaN()}, len(s.ends))
	from := 0
	for i, end := range s.ends {
		returns[i] = metrics.Compound(growth[from:end]).Log()
		from = end
		if math.IsInf(returns[i], -1) {
			break
		}
	}
	return returns
}

// returnsView colours gains and losses by their size. The colour is full at three times the median size.
func returnsView(title, rows string, lines []Line) View {
	return View{
		Y: Axis{Title: title, Scale: LogReturn}, Lines: lines,
		Heat: &Heat{Rows: rows, CentreLabel: "no change", Reach: max(3*quantile(lines, 0.5, math.Abs), 0.01)},
	}
}

// years charts the returns of calendar years or, without dates, of years from the start. A long history has several to a column.
func (r Run) years() Chart {
	times, opening, periods := r.Market.Times, r.Rules.ScoreFrom, len(r.Hindsight().Growth)
	yearOf := func(t int) int { return times[opening+t+1].Year() }
	caption := "The first and last years may be partial."
	if times == nil {
		yearOf = func(t int) int { return int(float64(t)/r.Basis.PeriodsPerYear) + 1 }
		caption = fmt.Sprintf("The data have no dates, so a year is %.10g periods, and the last may be partial.", r.Basis.PeriodsPerYear)
	}
	step := (yearOf(periods-1)-yearOf(0))/mostYearColumns + 1
	x := Axis{Title: "Year", Scale: Category}
	if step > 1 {
		x.Title = text.Count(step, "year") + " from year"
		caption += " Each column gives the yearly rate over " + text.Count(step, "year") + "."
	}
	spans := newSpans(periods, step, yearOf, strconv.Itoa)
	var lines []Line
	for _, i := range r.Ranking {
		returns := spans.LogReturns(r.Outcomes[i].Growth)
		if step > 1 {
			from := 0
			for k, end := range spans.ends {
				returns[k] /= r.Basis.Years(end - from)
				from = end
			}
		}
		lines = append(lines, r.line(i, SeriesOf(returns...)))
	}
	v := returnsView("Yearly return (%)", "", lines)
	v.Switched = true
	x.Labels = spans.Labels
	return Chart{ID: "years", Kind: Table, Title: "Returns by year", Caption: caption, X: x, Views: []View{v}}
}

// months has a view for each strategy, with a row for each year.
func (r Run) months(spans Spans) Chart {
	c := Chart{
		ID: "months", Kind: Table, Title: "Returns by month", Caption: "The first and last months may be partial.",
		X: Axis{Title: "Month", Scale: Category},
	}
	for month := time.January; month <= time.December; month++ {
		c.X.Labels = append(c.X.Labels, month.String()[:3])
	}
	first := spans.keys[0] / 12
	for _, i := range r.winnerFirst() {
		cells := slices.Repeat([]float64{math.NaN()}, 12*(spans.keys[len(spans.keys)-1]/12-first+1))
		for k, log := range spans.LogReturns(r.Outcomes[i].Growth) {
			cells[spans.keys[k]-12*first] = log
		}
		var lines []Line
		for year := range slices.Chunk(cells, 12) {
			lines = append(lines, Line{Label: strconv.Itoa(first + len(lines)), Strategy: NoStrategy, Values: SeriesOf(year...)})
		}
		v := returnsView("Monthly return (%)", "Year", lines)
		v.Name = text.Printable(r.Outcomes[i].Label)
		c.Views = append(c.Views, v)
	}
	return c
}
