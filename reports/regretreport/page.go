package regretreport

import (
	"context"
	"io"
	"math"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/internal/provenance"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
)

func (r *Report) charts(chart.Medium) chart.Set {
	s := chart.OfLab(r.result)
	s.Source = r.source()
	return s
}

func (r *Report) writeHTML(_ context.Context, out io.Writer) error {
	p := page.Lab{
		Frame: provenance.Frame(r.provenance, r.summary.Columns),
		Table: page.TableOf("", r.summary, table.InOrder(len(r.summary.Rows))),
	}
	p.Title = "Growth of regret on " + r.result.Model.Name
	p.Headline = r.headline()
	p.Data = r.describeModel()
	p.Terms = r.describeTerms()
	p.Charts = r.charts(chart.Page)
	p.Evidence = r.evidence()
	for i := range p.Table.Rows {
		p.Table.Rows[i].Index = i / len(r.result.Horizons)
	}
	for _, curve := range r.byFinalRegret()[:min(len(r.result.Curves), 4)] {
		note := "its exponent; regret " + strings.Replace(rateWords[r.result.RateOf(curve)], "the square root of T", "√T", 1)
		if math.IsNaN(curve.Exponent) {
			note = "no exponent: that takes two horizons, and finite regrets above zero"
		}
		exponent := wording.Figure(metrics.Decimal, curve.Exponent)
		p.Cards = append(p.Cards, page.Card{Title: text.Printable(curve.Label), Value: exponent, Note: note})
	}
	return p.Write(out)
}
