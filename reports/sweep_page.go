package reports

import (
	"context"
	"io"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/page"
)

func (r *SweepReport) cards() []page.Card {
	result, benchmark := r.sweep.Result, r.benchmark()
	own, other := wealths(r.setting(result.Winner).wealth, benchmark.wealth)
	cards := []page.Card{{Title: "Final wealth", Value: own, Note: "of the winner; " + benchmark.label + " ends at " + other}}
	v := result.Validation
	if v == nil {
		return cards
	}
	walked, _ := wealths(metrics.Exp(v.WalkForward.LogWealth), benchmark.wealth)
	return append(cards,
		page.Card{Title: "p-value of a lead", Value: pValueText(v.WinnerPValue), Note: "of the winner over " + benchmark.label + ", allowing for the search"},
		page.Card{Title: "Probability of overfitting", Value: figure(metrics.Percent, v.PBO), Note: "compares the settings only with each other"},
		page.Card{Title: "Walk-forward wealth", Value: walked, Note: "picking from the past only"},
	)
}

func (r *SweepReport) writeHTML(_ context.Context, out io.Writer) error {
	result, leaders := r.sweep.Result, r.leaderTable(leadersOnPage)
	p := page.Sweep{
		Frame:   r.frame("Sweep", r.headline(), r.cards(), r.evidence(), leaders.Columns),
		Measure: measureName(result.RankBy), Leaders: page.TableOf("", leaders, inOrder(len(leaders.Rows))), Charts: chart.OfSweep(result, r.sweep.Blocks),
	}
	p.Leaders.Ranked = false
	if v := result.Validation; v != nil {
		p.Facts = slices.Insert(p.Facts, 0, page.Facts{Title: "What the walk-forward followed"})
		for _, s := range v.Switches {
			p.Facts[0].Add("After "+r.closeName(s.Close), text.Printable(r.sweep.Label(s.Setting)))
		}
	}
	return p.Write(out)
}
