package runreport

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/table"
)

// A Window is a named stretch of the scored periods: those from one close to another.
type Window struct {
	Name     string
	From, To int
}

func (r *Report) describeWindow(w Window) string {
	first, last := r.info.CloseName(w.From+1), r.info.CloseName(w.To)
	return fmt.Sprintf("%s: %s, %s to %s", text.Name(w.Name), text.Count(w.To-w.From, "period"), first, last)
}

// windowTable measures the run's own accounts as if their wealth were 1 at the window's start. One that has
// lost everything by then has no figures.
func (r *Report) windowTable(w Window) table.Table {
	t := table.Table{Columns: metrics.Select("final_wealth", "cagr", "volatility", "sharpe", "sortino", "max_drawdown")}
	basis := r.info.Basis.Within(r.result.Market, r.info.Opening, w.From, w.To)
	from, to := w.From-r.info.Opening, w.To-r.info.Opening
	for _, o := range r.result.Outcomes {
		f := metrics.Figures{Core: metrics.Summarize(o.Growth[from:to], basis), FinalWealth: metrics.Compound(o.Growth[from:to])}
		if slices.Contains(o.Growth[:from], 0) {
			nan := math.NaN()
			f.FinalWealth = metrics.NumberOf(nan)
			f.CAGR, f.Volatility, f.Sharpe, f.Sortino, f.MaxDrawdown = nan, nan, nan, nan, nan
		}
		t.Rows = append(t.Rows, table.RowOf(o, f))
	}
	return t
}

func (r *Report) writeWindows(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out)
	for i, window := range r.run.Windows {
		t := r.windowTable(window)
		if i == 0 {
			w.Text(slices.Concat([]string{"window", "strategy", "from", "to"}, metrics.Names(t.Columns))...)
			w.EndRow()
		}
		for _, row := range t.Rows {
			w.Text(window.Name, row.Label, r.info.CloseName(window.From+1), r.info.CloseName(window.To))
			for _, column := range t.Columns {
				w.Number(column.Of(&row.Figures))
			}
			w.EndRow()
		}
	}
	return w.Flush()
}
