// Package regretreport shows how regret grows with the horizon on a model of losses.
package regretreport

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/lab"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
)

// A Report is a finished experiment on the growth of regret, in words and figures.
type Report struct {
	result     *lab.Result
	provenance reports.Provenance
	summary    table.Table // a row for each strategy and horizon
}

// New lays out an experiment.
func New(result *lab.Result, p reports.Provenance) *Report {
	r := &Report{result, p, table.Table{Columns: metrics.RegretGrowth()}}
	for _, curve := range result.Curves {
		for h, p := range curve.Points {
			r.summary.Rows = append(r.summary.Rows, table.Row{Label: curve.Label, NoBound: p.NoBound, Figures: metrics.Figures{
				Horizon: result.Horizons[h], Regret: p.Regret, RegretDeviation: p.Deviation, RegretBound: p.Bound, Exponent: curve.Exponent,
			}})
		}
	}
	return r
}

func (r *Report) comparator() string {
	switch e := r.result; {
	case e.Switches > 0:
		return "the best path through single assets with " + text.PlainCount(e.Switches, "switch")
	case e.Model.IsMarket():
		return "bcrp"
	}
	return "the best fixed point"
}

func (r *Report) describeModel() string {
	about := r.result.Model.Description
	return fmt.Sprintf("Model %s. %s.", r.result.Model.Name, strings.ToUpper(about[:1])+about[1:])
}

func (r *Report) describeTerms() string {
	return fmt.Sprintf("Regret is against %s, over %s.", r.comparator(), text.Count(r.result.Seeds, "seed"))
}

func (r *Report) source() string { return r.describeModel() + " " + r.describeTerms() }

func (r *Report) headline() string {
	fitted := slices.DeleteFunc(slices.Clone(r.result.Curves), func(c lab.Curve) bool { return math.IsNaN(c.Exponent) })
	if len(fitted) == 0 {
		return "No exponent is fitted: that takes two horizons, and finite regrets above zero."
	}
	slices.SortStableFunc(fitted, func(a, b lab.Curve) int { return cmp.Compare(a.Exponent, b.Exponent) })
	rate := func(c lab.Curve) string {
		return fmt.Sprintf("T^%s for %s", wording.Figure(metrics.Decimal, c.Exponent), text.Printable(c.Label))
	}
	if len(fitted) == 1 {
		return "Regret goes like " + rate(fitted[0]) + "."
	}
	return fmt.Sprintf("Regret ranges from %s to %s.", rate(fitted[0]), rate(fitted[len(fitted)-1]))
}

func (r *Report) evidence() (sentences []string) {
	e := r.result
	if e.Model.Lesson != "" && e.Switches == e.Model.Switches {
		sentences = append(sentences, e.Model.Lesson)
	}
	if first, last := float64(e.Horizons[0]), float64(e.Horizons[len(e.Horizons)-1]); first > 1 && last > first {
		slope := math.Log(math.Log(last)/math.Log(first)) / math.Log(last/first)
		sentences = append(sentences, fmt.Sprintf("Over these horizons T has the exponent 1, sqrt T has 0.5, and log T about %.2f.", slope))
	}
	var missing wording.MissingBounds
	for _, row := range r.summary.Rows {
		if row.NoBound != "" {
			missing.Add(row.NoBound, row.Label)
		}
	}
	return append(sentences, missing.Sentences()...)
}

// Print writes the table and the exponents, within 100 columns.
func (r *Report) Print(w io.Writer, style reports.Style) error {
	return wording.Terminal{
		Introduction: r.source(), Tables: r.summary.Terminal(style.Color, -1),
		Headline: r.headline(), Evidence: append([]string{"", "What theory expects:"}, r.evidence()...),
	}.Print(w, style)
}
