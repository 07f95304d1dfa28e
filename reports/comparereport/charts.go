package comparereport

import (
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/reports/chart"
)

// charts has the wealth over time on each data set, and then the final wealth against the fee on each.
func (r *Report) charts(chart.Medium) chart.Set {
	c := chart.Set{Source: strings.Join(r.describeTerms(), " ")}
	for i, row := range r.rows {
		benchmark := slices.ContainsFunc(r.DataSets, func(d *DataSet) bool { return d.run.Benchmark == row.Label })
		c.Strategies = append(c.Strategies, chart.Strategy{Label: r.label(i), Hindsight: row.Hindsight, Benchmark: benchmark, Rank: i})
	}
	for place, p := range r.Found.Places {
		c.Strategies[p.Strategy].Rank = place
	}
	c.Choose(r.Draw)
	for set, d := range r.DataSets {
		c.Charts = append(c.Charts, r.wealthChart(fmt.Sprint("wealth", set+1), d))
	}
	for set, d := range r.DataSets {
		c.Charts = append(c.Charts, r.feeChart(fmt.Sprint("fees", set+1), d, c.Strategies))
	}
	return c
}

// wealthChart returns the single run's chart, with its lines numbered as the comparison's strategies.
func (r *Report) wealthChart(id string, d *DataSet) chart.Chart {
	c, view := d.run.Wealth, d.run.Wealth.Views[0]
	view.Lines = slices.Clone(view.Lines)
	for i, row := range r.rows {
		if result := d.results[row.Label]; result != nil {
			view.Lines[result.index].Strategy = i
		}
	}
	c.ID, c.Title, c.Caption, c.Views = id, "Wealth on "+text.Printable(d.Name), c.Caption+" "+d.run.Data, []chart.View{view}
	return c
}

func (r *Report) feeChart(id string, d *DataSet, strategies []chart.Strategy) chart.Chart {
	logWealth := make([][]float64, len(r.rows))
	for i, row := range r.rows {
		if result := d.results[row.Label]; result != nil {
			for _, wealth := range result.wealthByFee {
				logWealth[i] = append(logWealth[i], wealth.Log())
			}
		}
	}
	caption := "The final wealth at each fee, in place of the run's own. " + d.run.Data
	return chart.OfFees(id, "Final wealth on "+text.Printable(d.Name), caption, strategies, logWealth)
}
