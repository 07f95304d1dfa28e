package runreport

import (
	"context"
	"io"
	"math"

	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/table"
)

func (r *Report) months() chart.Spans {
	return chart.Months(r.result.Market.Times, r.info.Opening, r.info.Basis)
}

func (r *Report) writeMonths(_ context.Context, out io.Writer) error {
	months := r.months()
	w := table.NewCSV(out)
	w.Text("month")
	var logReturns [][]float64
	for _, o := range r.result.Outcomes {
		w.Text(o.Label)
		logReturns = append(logReturns, months.LogReturns(o.Growth))
	}
	w.EndRow()
	for i, month := range months.Labels {
		w.Verbatim(month)
		for _, own := range logReturns {
			w.Float(math.Expm1(own[i]))
		}
		w.EndRow()
	}
	return w.Flush()
}
