package comparereport

import (
	"context"
	"fmt"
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
	"example.com/backtest/research"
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
	leaders, clearest, against := r.leaders(), r.clearest(), text.Printable(r.Against)
	var wins []string
	for _, p := range leaders {
		wins = append(wins, fmt.Sprint(p.Wins))
	}
	ranks := []page.Card{
		{
			Title: "Best mean rank", Value: wording.Figure(metrics.Decimal, leaders[0].MeanRank),
			Note: "of " + text.And(r.leaderLabels()) + ", by " + wording.MeasureName(r.RankBy), Definition: meanRankColumn.Definition,
		},
		{
			Title: "First places", Value: text.And(wins),
			Note: "of " + text.And(r.leaderLabels()) + ", on " + text.Count(len(r.DataSets), "data set"), Definition: winsColumn.Definition,
		},
	}
	if r.leaks() != "" { // no test of luck means anything then
		return ranks
	}
	return append(ranks, []page.Card{
		{
			Title: "Significant differences", Value: fmt.Sprintf("%d of %d", len(r.rivalsWhere(isSignificant)), r.Found.Rivals),
			Note: "between " + against + " and a rival",
		},
		{
			Title: "Lowest p-value", Value: wording.PValue(clearest.Corrected),
			Note: fmt.Sprintf("of %s against %s; under %g is significant", against, r.label(clearest.Other), research.Significance),
		},
	}...)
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
