// Package regretreport shows how regret grows with the horizon on a model of losses.
package regretreport

import (
	"fmt"
	"io"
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
	return fmt.Sprintf("Regret is how much more a strategy lost in T rounds than %s did, which is chosen in hindsight. "+
		"T is the horizon. Figures are means over %s.", r.comparator(), text.Count(r.result.Seeds, "seed"))
}

func (r *Report) source() string { return r.describeModel() + " " + r.describeTerms() }

// Print writes the table and the exponents, within 100 columns.
func (r *Report) Print(w io.Writer, style reports.Style) error {
	return wording.Terminal{
		Introduction: r.source(), Tables: r.summary.Terminal(style.Color, -1),
		Headline: r.headline(), Evidence: r.evidence(),
	}.Print(w, style)
}
