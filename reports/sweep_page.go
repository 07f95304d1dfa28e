package reports

import (
	"context"
	"io"
	"slices"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/page"
)

func (r *SweepReport) cards() []page.Card {
	result, benchmark := r.sweep.Result, r.benchmark()
	own, other := wealths(r.setting(result.Winner).wealth, benchmark.wealth)
	cards := []page.Card{{Title: "Final wealth", Value: own, Note: "of the winner; " + benchmark.label + " ends at " + other}}
	if v := result.Validation; v != nil {
		cards = append(cards,
			page.Card{Title: "p-value of a lead", Value: pValueText(v.WinnerPValue), Note: "of the winner over " + benchmark.label + ", allowing for the search"},
			page.Card{Title: "Probability of overfitting", Value: figure(metrics.Percent, v.PBO), Note: "compares the settings only with each other"},
		)
	}
	if w := result.WalkForward; w != nil {
		own, other := wealths(metrics.Exp(w.Account.LogWealth), metrics.Exp(w.Benchmark.LogWealth))
		cards = append(cards, page.Card{Title: "Walk-forward wealth", Value: own, Note: "picking from the past only; over its periods " + benchmark.label + " ends at " + other})
	}
	return cards
}

func (r *SweepReport) writeHTML(_ context.Context, out io.Writer) error {
	result, leaders := r.sweep.Result, r.leaderTable(leadersOnPage)
	p := page.Sweep{
		Frame:   r.frame("Sweep", r.headline(), r.cards(), r.evidence(), leaders.Columns),
		Measure: measureName(result.RankBy), Leaders: page.TableOf("", leaders, inOrder(len(leaders.Rows))), Charts: chart.OfSweep(result, r.sweep.Blocks),
	}
	p.Leaders.Ranked = false
	if w := result.WalkForward; w != nil {
		p.Charts.WalkForward, p.WalkForwardNote = chart.OfWalkForward(result.Market, w, r.sweep.Label), r.describeWindows()
		p.Facts = slices.Insert(p.Facts, 0, r.switchFacts())
	}
	return p.Write(out)
}
