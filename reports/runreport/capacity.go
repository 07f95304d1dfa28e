package runreport

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/backtest/engine/record"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
)

func (r *Report) hasImpact() bool { return r.result.Rules.Impact > 0 }

// withImpact puts the metrics of impact after the fees paid.
func withImpact(columns []metrics.Metric) []metrics.Metric {
	return slices.Insert(columns, slices.Index(metrics.Names(columns), "fees_paid")+1, metrics.Impact()...)
}

func (r *Report) capacityTable() table.Table {
	return r.summary.Only("final_wealth", "turnover", "fees_paid", "impact_paid", "max_participation", "break_even_aum")
}

func (r *Report) writeCapacity(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "strategy", "aum", "final_wealth")
	for i, o := range r.result.Outcomes {
		wealth := r.survival(i).WealthBySize
		for k, size := range record.Sizes(r.result.Rules.AUM) {
			w.Text(o.Label)
			w.Float(size)
			w.Number(wealth[k])
			w.EndRow()
		}
	}
	return w.Flush()
}

// describeCapacity says what impact cost the winner, and at what size its lead is gone.
func (r *Report) describeCapacity() []string {
	winner := r.winner()
	withoutImpact := metrics.Exp(r.result.Outcomes[r.found.Winner].Detail.Capacity.LogWealth[0])
	sentences := []string{fmt.Sprintf("Without impact they end at %s. From a starting wealth of 1, they paid %s in impact and %s in fees. "+
		"A trade took at most %s of an asset's mean volume.",
		metrics.Wealth.Text(withoutImpact), wording.Figure(metrics.Wealth, winner.ImpactPaid),
		metrics.Wealth.Text(winner.FeesPaid), wording.Figure(metrics.Percent, winner.MaxParticipation))}
	if r.found.Lead == nil {
		return sentences
	}
	lead, benchmark, rules := r.leadNoun(), r.benchmark().Label, r.result.Rules
	ahead := r.found.Lead.Standing == findings.Ahead
	size, own := wording.Apart(metrics.Money, metrics.NumberOf(winner.BreakEvenSize), metrics.NumberOf(rules.AUM))
	var sentence string
	switch breakEven := winner.BreakEvenSize; {
	case math.IsNaN(breakEven) && ahead:
		sentence = fmt.Sprintf("Without impact they have no %s over %s: impact costs %[2]s more.", lead, benchmark)
	case math.IsNaN(breakEven):
		sentence = fmt.Sprintf("Even without impact they have no %s over %s.", lead, benchmark)
	case math.IsInf(breakEven, 1):
		largest := wording.Figure(metrics.Money, slices.Max(record.Sizes(rules.AUM)))
		sentence = fmt.Sprintf("Their %s over %s outlasts a starting size of %s.", lead, benchmark, largest)
	case ahead && breakEven < rules.AUM:
		sentence = fmt.Sprintf("Their %s over %s is gone at a starting size of about %s, but is back at the run's %s.",
			lead, benchmark, size, own)
	default:
		sentence = fmt.Sprintf("Their %s over %s is gone at a starting size of about %s, and the run starts at %s.",
			lead, benchmark, size, own)
	}
	return append(sentences, sentence)
}
