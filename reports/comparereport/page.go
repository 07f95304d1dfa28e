package comparereport

import (
	"context"
	"fmt"
	"io"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/internal/provenance"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
)

func (r *Report) writeHTML(_ context.Context, out io.Writer) error {
	f := provenance.Frame(r.Provenance, r.columns())
	var inputs []data.Input
	for _, d := range r.DataSets {
		inputs = append(inputs, d.run.Inputs...)
		for _, line := range d.run.Reading {
			f.Reading = append(f.Reading, text.Printable(d.Name+": "+line))
		}
	}
	provenance.AddInputs(&f, inputs, r.Strategies)
	f.Title = "Comparison on " + text.Count(len(r.DataSets), "data set")
	f.Headline = r.headline()
	f.Data = r.describeData()
	f.Terms = r.DataSets[0].run.Terms
	f.Cards = r.cards()
	f.Evidence = r.evidence()
	f.Charts = r.charts(chart.Page)
	return page.Comparison{
		Frame: f, Measures: r.panels(r.measureTables()), Ranks: r.panels(r.rankTables()), Fees: r.panels(r.feeTables()),
	}.Write(out)
}

func (r *Report) cards() []page.Card {
	if len(r.Ranked) < 2 {
		return nil
	}
	f, first := r.Found, r.Found.Places[0]
	return []page.Card{
		{
			Title: "Best mean rank", Value: wording.Figure(metrics.Decimal, first.MeanRank),
			Note: "of " + r.label(first.Strategy) + ", by " + wording.MeasureName(r.RankBy),
		},
		{
			Title: "Its wins", Value: wording.Figure(metrics.Count, float64(first.Wins)),
			Note: "of " + text.Count(len(r.DataSets), "data set"),
		},
		{Title: "Friedman's p-value", Value: wording.PValue(f.Friedman.PValue), Note: "if all the strategies ranked alike"},
		{Title: "Least p-value possible", Value: wording.PValue(f.LeastCorrected), Note: "for a pair, after Holm's correction"},
	}
}

func (r *Report) panels(tables []*comparisonTable) (panels []page.Panel) {
	for _, t := range tables {
		p := page.Panel{Table: page.Table{Title: t.title, Columns: t.columns}, Caption: t.caption}
		for _, i := range t.order {
			p.Add(i, r.shownRow(i), t.cells[i])
		}
		panels = append(panels, p)
	}
	return panels
}

func (r *Report) charts(chart.Medium) chart.Set {
	c := chart.Set{Source: "The same targets at each fee, in place of the run's own. The run: " + r.DataSets[0].run.Terms}
	for i, row := range r.rows {
		benchmark := slices.ContainsFunc(r.DataSets, func(d *DataSet) bool { return d.run.Benchmark == row.Label })
		c.Strategies = append(c.Strategies, chart.Strategy{Label: r.label(i), Hindsight: row.Hindsight, Benchmark: benchmark, Rank: i})
	}
	for place, p := range r.Found.Places {
		c.Strategies[p.Strategy].Rank = place
	}
	for set, d := range r.DataSets {
		logWealth := make([][]float64, len(r.rows))
		for i, row := range r.rows {
			if result := d.results[row.Label]; result != nil {
				for _, wealth := range result.wealthByFee {
					logWealth[i] = append(logWealth[i], wealth.Log())
				}
			}
		}
		id, title := fmt.Sprint("fees", set+1), "Final wealth on "+text.Printable(d.Name)
		c.Charts = append(c.Charts, chart.OfFees(id, title, d.run.Data, c.Strategies, logWealth))
	}
	return c
}
