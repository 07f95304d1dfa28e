package sweepreport

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

func (r *Report) cards() []page.Card {
	result, benchmark := r.sweep.Result, r.benchmark()
	own, other := wording.Wealths(r.setting(result.Winner).Wealth, benchmark.Wealth)
	cards := []page.Card{{Title: "Final wealth", Value: own, Note: "of the winner; " + benchmark.Label + " ends at " + other}}
	if r.leaks() != "" {
		return cards
	}
	cards = append(cards, r.testCards()...)
	if w := result.WalkForward; w != nil {
		own, other := wording.Wealths(metrics.Exp(w.Account.LogWealth), metrics.Exp(w.Benchmark.LogWealth))
		note := "picking from the past only; over its periods " + benchmark.Label + " ends at " + other
		card := page.Card{Title: "Walk-forward wealth", Value: own, Note: note}
		if !r.hasWindows() {
			return append(cards, card)
		}
		cards[0].Title = "Wealth with hindsight"
		cards = slices.Insert(cards, 0, card)
	}
	return cards
}

// testCards returns the results of the tests of luck. The card of a result that is missing says why.
func (r *Report) testCards() []page.Card {
	v, benchmark := r.sweep.Result.Validation, r.benchmark().Label
	if r.found.Lead.Standing != findings.Ahead { // there is no lead to test, and a low PBO would read as praise
		ahead := fmt.Sprintf("%d of %d", r.found.Ahead, len(r.sweep.Result.Scores))
		return []page.Card{{Title: "Settings that beat " + benchmark, Value: ahead, Note: "in final wealth"}}
	}
	if v == nil {
		reason := "--no-validate skips them"
		if r.sweep.Experiment.Validate {
			reason = "they take " + text.Count(research.MinValidatedPeriods, "period")
		}
		return []page.Card{{Title: "Tests of luck", Value: metrics.Undefined, Note: "none: " + reason}}
	}
	lead := page.Card{
		Title: "p-value of a lead", Value: wording.PValue(v.WinnerPValue),
		Note: "of the winner over " + benchmark + ", allowing for the search",
	}
	if math.IsNaN(v.WinnerPValue) {
		lead.Note = "none: " + benchmark + " lost everything"
	}
	pbo := page.Card{
		Title: "Probability of overfitting", Value: wording.Figure(metrics.Percent, v.PBO),
		Note: "compares the settings only with each other",
	}
	if math.IsNaN(v.PBO) {
		pbo.Note = "none: it takes two settings to compare"
	}
	return []page.Card{lead, pbo}
}

func (r *Report) charts(medium chart.Medium) chart.Set {
	s := chart.OfSweep(r.sweep.Result, r.sweep.Blocks)
	if w := r.sweep.Result.WalkForward; w != nil {
		s.AddWalkForward(r.sweep.Result.Market, w, r.sweep.Label, r.describeWindows(), medium)
	}
	s.Source = r.info.Source("Sweep")
	return s
}

// bestOfEach has the best setting of each spec, however far down it ranks.
func (r *Report) bestOfEach(columns []metrics.Metric) page.Table {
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
	p := page.TableOf("", t.WithShortLabels(), table.InOrder(len(t.Rows)))
	p.Ranked = false
	return p
}

func (r *Report) writeHTML(_ context.Context, out io.Writer) error {
	result, leaders := r.sweep.Result, r.leaderTable(leadersOnPage).WithShortLabels()
	p := page.Sweep{
		Frame:   r.info.Frame("Sweep", leaders.Columns),
		Measure: wording.MeasureName(result.RankBy), Leaders: page.TableOf("", leaders, table.InOrder(len(leaders.Rows))),
	}
	p.Headline = r.headline()
	p.Cards = r.cards()
	p.Evidence = r.evidence()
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
