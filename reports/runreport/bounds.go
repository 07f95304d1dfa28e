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
	"example.com/backtest/reports/table"
)

// bounds sets regrets beside their bounds, the lowest bounds first, and says why the others have none.
func (r *Report) bounds() (sentences []string) {
	list := func(against string, regret, bound func(table.Row) float64) {
		const most = 4
		rows := slices.DeleteFunc(slices.Clone(r.summary.Rows), func(row table.Row) bool { return math.IsNaN(bound(row)) })
		slices.SortStableFunc(rows, func(a, b table.Row) int { return cmp.Compare(bound(a), bound(b)) })
		var pairs []string
		for _, row := range rows[:min(len(rows), most)] {
			pairs = append(pairs, fmt.Sprintf("%s %s (%s)", text.Printable(row.Label), wording.Figure(metrics.Decimal, regret(row)), wording.Figure(metrics.Decimal, bound(row))))
		}
		if len(rows) > most {
			pairs = append(pairs, "and "+text.Count(len(rows)-most, "other")+" with higher bounds")
		}
		if pairs != nil {
			sentences = append(sentences, fmt.Sprintf("Regret against %s, and its bound: %s.", against, strings.Join(pairs, ", ")))
		}
	}
	list(engine.BCRPLabel, func(row table.Row) float64 { return row.Regret }, func(row table.Row) float64 { return row.RegretBound })
	if r.result.Switching != nil {
		list(engine.BestSwitchingLabel+" with "+text.PlainCount(r.result.Switches, "switch"),
			func(row table.Row) float64 { return row.SwitchingRegret }, func(row table.Row) float64 { return row.SwitchingBound })
	}
	var missing wording.MissingBounds
	for _, o := range r.result.Outcomes {
		for _, obstacle := range slices.Concat(o.Obstacles, o.SwitchingObstacles) {
			missing.Add(obstacle.String(), o.Label)
		}
	}
	return append(sentences, missing.Sentences()...)
}
