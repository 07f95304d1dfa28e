package runreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/internal/wording"
)

// mostBoundsNamed is how many strategies a sentence on bounds names.
const mostBoundsNamed = 4

// A boundedRegret is a strategy's regret and its bound, which is NaN if there is none.
type boundedRegret struct {
	label         string
	regret, bound float64
}

// bounds gives the regrets that have bounds.
func (r *Report) bounds() []string {
	var fixed, switching []boundedRegret
	for _, row := range r.summary.Rows {
		fixed = append(fixed, boundedRegret{row.Label, row.Regret, row.RegretBound})
		switching = append(switching, boundedRegret{row.Label, row.SwitchingRegret, row.SwitchingBound})
	}
	sentences := describeBounds(engine.BCRPLabel, fixed)
	if r.result.Switching != nil {
		against := engine.BestSwitchingLabel + " with " + text.PlainCount(r.result.Switches, "switch")
		sentences = append(sentences, describeBounds(against, switching)...)
	}
	return sentences
}

// asksAboutRegret reports that the command shows an interest in regret, and so in why a bound is missing.
func (r *Report) asksAboutRegret() bool {
	return r.result.Switching != nil || strings.HasPrefix(r.run.RankBy.String(), "regret")
}

// missingBounds says why the other strategies have no bound.
func (r *Report) missingBounds() []string {
	var missing wording.MissingBounds
	for _, o := range r.result.Outcomes {
		for _, obstacle := range slices.Concat(o.Obstacles, o.SwitchingObstacles) {
			missing.Add(obstacle.String(), o.Label)
		}
	}
	return missing.Sentences()
}

// describeBounds returns a sentence on the lowest bounds, or none if no strategy has a bound.
func describeBounds(against string, all []boundedRegret) []string {
	all = slices.DeleteFunc(all, func(b boundedRegret) bool { return math.IsNaN(b.bound) })
	if len(all) == 0 {
		return nil
	}
	slices.SortStableFunc(all, func(a, b boundedRegret) int { return cmp.Compare(a.bound, b.bound) })
	var parts []string
	for _, b := range all[:min(len(all), mostBoundsNamed)] {
		regret, bound := wording.Figure(metrics.Decimal, b.regret), wording.Figure(metrics.Decimal, b.bound)
		parts = append(parts, fmt.Sprintf("%s %s (%s)", text.Printable(b.label), regret, bound))
	}
	if more := len(all) - mostBoundsNamed; more > 0 {
		parts = append(parts, "and "+text.Count(more, "other")+" with higher bounds")
	}
	return []string{fmt.Sprintf("Regret against %s, and its bound: %s.", against, strings.Join(parts, ", "))}
}
