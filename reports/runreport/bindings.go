package runreport

import (
	"cmp"
	"context"
	"io"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
)

func (r *Report) writeBindings(_ context.Context, out io.Writer) error {
	return runinfo.WriteBindings(out, r.result.Outcomes...)
}

// bindingTable has a column for each of the limits that were most often binding for any strategy.
func (r *Report) bindingTable(order []int) (p page.Table) {
	var names []string
	var most []float64
	for _, o := range r.result.Outcomes {
		for k, b := range o.Detail.Bindings {
			if k == len(names) {
				names = append(names, text.Name(b.Limit))
				most = append(most, 0)
			}
			if b.Share > most[k] {
				most[k] = b.Share
			}
		}
	}
	shown := table.InOrder(len(names))
	slices.SortStableFunc(shown, func(a, b int) int { return cmp.Compare(most[b], most[a]) })
	shown = shown[:min(len(shown), runinfo.MostLimitsNamed)]
	for _, k := range shown {
		p.Columns = append(p.Columns, page.Column{Title: names[k], Definition: "The share of the orders at which this limit was binding."})
	}
	for _, i := range order {
		if bindings := r.result.Outcomes[i].Detail.Bindings; bindings != nil {
			var cells []page.Cell
			for _, k := range shown {
				cells = append(cells, page.CellOf(metrics.Percent, metrics.NumberOf(bindings[k].Share)))
			}
			p.Add(i, &r.summary.Rows[i], cells)
		}
	}
	return p
}
