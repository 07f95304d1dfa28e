package comparereport

import (
	"context"
	"io"
	"slices"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/table"
)

// writeWealth writes the rows of each single run's wealth.csv, after the name of its data set. If only some data
// sets have dates, there is a column for the date and one for the period.
func (r *Report) writeWealth(ctx context.Context, out io.Writer) error {
	var times []string
	for _, d := range r.DataSets {
		times = append(times, d.run.Calendar.Heading)
	}
	times = slices.Compact(slices.Sorted(slices.Values(times)))
	w := table.NewCSV(out)
	w.Text("dataset")
	w.Text(times...)
	for _, row := range r.rows {
		w.Text(row.Label)
	}
	w.EndRow()
	for _, d := range r.DataSets {
		growth := make([][]float64, len(r.rows))
		for i, row := range r.rows {
			if result := d.results[row.Label]; result != nil {
				growth[i] = result.growth
			}
		}
		wealth := slices.Repeat([]metrics.Number{metrics.NumberOf(1)}, len(r.rows))
		for t := 0; t < len(d.run.Growth[0]) && w.Err() == nil && ctx.Err() == nil; t++ {
			w.Text(d.Name)
			for _, heading := range times {
				if heading == d.run.Calendar.Heading {
					w.Verbatim(d.run.Calendar.CloseName(d.run.Opening + t + 1))
				} else {
					w.Text("")
				}
			}
			for i := range wealth {
				if growth[i] == nil {
					w.Text("")
					continue
				}
				wealth[i].Multiply(growth[i][t])
				w.Number(wealth[i])
			}
			w.EndRow()
		}
	}
	return w.Flush()
}
