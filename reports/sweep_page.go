package reports

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

func (r *SweepReport) cards() []page.Card {
	result, benchmark := r.sweep.Result, r.benchmark()
	own, other := wealths(r.setting(result.Winner).wealth, benchmark.wealth)
	cards := []page.Card{{Title: "Final wealth", Value: own, Note: "of the winner; " + benchmark.label + " ends at " + other}}
	cards = append(cards, r.testCards()...)
	if w := result.WalkForward; w != nil {
		own, other := wealths(metrics.Exp(w.Account.LogWealth), metrics.Exp(w.Benchmark.LogWealth))
		cards = append(cards, page.Card{Title: "Walk-forward wealth", Value: own, Note: "picking from the past only; over its periods " + benchmark.label + " ends at " + other})
	}
	return cards
}

// testCards gives the reason for a figure that is missing.
func (r *SweepReport) testCards() []page.Card {
	v, benchmark := r.sweep.Result.Validation, r.benchmark().label
	if v == nil {
		reason := "--no-validate skips them"
		if r.sweep.Experiment.Validate {
			reason = "they take " + text.Count(research.MinValidatedPeriods, "period")
		}
		return []page.Card{{Title: "Tests of luck", Value: metrics.Undefined, Note: "none: " + reason}}
	}
	lead := page.Card{Title: "p-value of a lead", Value: pValueText(v.WinnerPValue), Note: "of the winner over " + benchmark + ", allowing for the search"}
	if math.IsNaN(v.WinnerPValue) {
		lead.Note = "none: " + benchmark + " lost everything"
	}
	pbo := page.Card{Title: "Probability of overfitting", Value: figure(metrics.Percent, v.PBO), Note: "compares the settings only with each other"}
	if math.IsNaN(v.PBO) {
		pbo.Note = "none: it takes two settings to compare"
	}
	return []page.Card{lead, pbo}
}

func (r *SweepReport) charts(medium chart.Medium) chart.Set {
	s := chart.OfSweep(r.sweep.Result, r.sweep.Blocks)
	if w := r.sweep.Result.WalkForward; w != nil {
		s.AddWalkForward(r.result.Market, w, r.sweep.Label, r.describeWindows(), medium)
	}
	s.Source = r.source("Sweep")
	return s
}

// bestOfEach has the best setting of each spec, however far down it ranks.
func (r *SweepReport) bestOfEach(columns []metrics.Metric) page.Table {
	result, t := r.sweep.Result, table.Table{Columns: columns}
	var settings []int
	for _, block := range r.sweep.Blocks {
		best := block.First
		for setting := best; setting < block.First+block.Len; setting++ {
			if result.Criterion(setting) > result.Criterion(best) {
				best = setting
			}
		}
		settings = append(settings, best)
	}
	slices.SortStableFunc(settings, func(a, b int) int { return cmp.Compare(result.Criterion(b), result.Criterion(a)) })
	for _, setting := range settings {
		t.Rows = append(t.Rows, table.Row{Label: r.sweep.Label(setting), Figures: result.Figures(setting)})
	}
	p := page.TableOf("", t.WithShortLabels(), inOrder(len(t.Rows)))
	p.Ranked = false
	return p
}

func (r *SweepReport) writeHTML(_ context.Context, out io.Writer) error {
	result, leaders := r.sweep.Result, r.leaderTable(leadersOnPage).WithShortLabels()
	p := page.Sweep{
		Frame:   r.frame("Sweep", r.headline(), r.cards(), r.evidence(), leaders.Columns),
		Measure: measureName(result.RankBy), Leaders: page.TableOf("", leaders, inOrder(len(leaders.Rows))),
	}
	p.Charts = r.charts(chart.Page)
	if len(r.sweep.Blocks) > 1 && len(result.Scores) > leadersOnPage {
		p.BestOfEach = r.bestOfEach(leaders.Columns)
	}
	p.Leaders.Ranked = false
	if result.WalkForward != nil {
		p.Facts = slices.Insert(p.Facts, 0, r.switchFacts())
	}
	return p.Write(out)
}
