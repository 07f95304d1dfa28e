package comparereport

import (
	"context"
	"io"
	"slices"
	"strings"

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
	f.Terms = strings.Join(r.describeTerms(), " ")
	f.Cards = r.cards()
	f.Evidence = r.evidence()
	f.Charts = r.charts(chart.Page)
	return page.Comparison{
		Frame: f, Measures: r.panels(slices.Concat(r.measureTables(), r.tuningTables())),
		Ranks: r.panels(r.rankTables()), Fees: r.panels(r.feeTables()),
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
