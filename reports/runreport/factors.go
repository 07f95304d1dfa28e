package runreport

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
)

func (r *Report) fit(outcome int) metrics.Fit {
	return r.run.Attribution.Of(r.result.Outcomes[outcome].Growth)
}

func (r *Report) writeFactors(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "strategy", "factor", "loading", "t_statistic")
	for i, o := range r.result.Outcomes {
		row := func(factor string, loading, t float64) {
			w.Text(o.Label, factor)
			w.Float(loading)
			w.Float(t)
			w.EndRow()
		}
		fit := r.fit(i)
		for j, name := range append([]string{"alpha"}, r.run.Attribution.Names...) {
			row(name, fit.Coefficients[j], fit.TStatistics[j])
		}
		row("r_squared", fit.RSquared, math.NaN())
	}
	return w.Flush()
}

func (r *Report) factorTable(order []int) page.Table {
	t := page.Column{Title: "t", Definition: "The t statistic of the figure to its left, which is significant beyond 1.96 in size."}
	p := page.Table{Columns: []page.Column{
		{Title: "Alpha\na year", Definition: "The yearly return over the risk-free rate that the factors do not explain."}, t,
	}}
	for _, name := range r.run.Attribution.Names {
		loading := page.Column{Title: text.Name(name), Definition: "The loading: how much of this factor's return it earns."}
		p.Columns = append(p.Columns, loading, t)
	}
	p.Columns = append(p.Columns, page.Column{Title: "R²", Definition: "The share of its variance that the factors explain."})
	for _, i := range order {
		fit := r.fit(i)
		cells := []page.Cell{page.CellOf(metrics.Percent, metrics.NumberOf(fit.Coefficients[0])), tCell(fit.TStatistics[0])}
		for j := 1; j < len(fit.Coefficients); j++ {
			cells = append(cells, page.Formatted("%.2f", fit.Coefficients[j]), tCell(fit.TStatistics[j]))
		}
		p.Add(i, &r.summary.Rows[i], append(cells, page.Formatted("%.2f", fit.RSquared)))
	}
	return p
}

func (r *Report) describeFactorSpan() string {
	closes := r.run.Attribution.Closes
	return fmt.Sprintf("%s from %s to %s",
		text.Count(len(closes)-1, "return"), r.info.CloseName(closes[0]+1), r.info.CloseName(closes[len(closes)-1]))
}

// describeFactors gives the winner's alpha, and its significant loadings.
func (r *Report) describeFactors() []string {
	if r.run.Attribution == nil {
		return nil
	}
	fit := r.fit(r.found.Winner)
	if math.IsNaN(fit.TStatistics[0]) {
		return nil
	}
	judgement := "could be luck"
	if math.Abs(fit.TStatistics[0]) > 1.96 {
		judgement = "is significant if nothing else was tried"
	}
	sentence := fmt.Sprintf("The factors leave %s an unexplained return (alpha) of %s a year, which %s (t statistic %s, on %s).",
		text.Printable(r.winner().Label), wording.Figure(metrics.Percent, fit.Coefficients[0]), judgement,
		wording.TStatistic(fit.TStatistics[0]), r.describeFactorSpan())
	var loadings []string
	for j, name := range r.run.Attribution.Names {
		if math.Abs(fit.TStatistics[j+1]) > 1.96 {
			loadings = append(loadings, fmt.Sprintf("%.2f on %s", fit.Coefficients[j+1], text.Name(name)))
		}
	}
	if loadings == nil {
		return []string{sentence + " None of its loadings is significant."}
	}
	return []string{sentence + " Its significant loadings are: " + strings.Join(loadings, ", ") + "."}
}
