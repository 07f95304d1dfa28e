package comparereport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/research"
)

func (r *Report) hasLeverage() bool { return r.DataSets[0].run.HasLeverage }

// describeRisk says how the first strategy fares by measures that leverage cannot raise from nothing.
func (r *Report) describeRisk() (sentences []string) {
	if r.hasLeverage() && r.RankBy.IsWealth() {
		sentences = append(sentences, r.describeRanksBySharpe())
	}
	if r.hasLeverage() || r.DataSets[0].run.AlphaMarket != "" {
		sentences = append(sentences, r.describeAlpha()...)
	}
	return sentences
}

func (r *Report) describeRanksBySharpe() string {
	var criteria [][]float64
	for _, label := range r.Ranked {
		criteria = append(criteria, r.criteria(research.BySharpe, label))
	}
	places, first := findings.OfComparison(criteria, 0).Places, r.Found.Places[0].Strategy
	own := places[slices.IndexFunc(places, func(p findings.Place) bool { return p.Strategy == first })]
	const opening = "Leverage alone can raise wealth, but not the Sharpe ratio."
	rank, best := wording.Figures(metrics.Decimal, own.MeanRank, places[0].MeanRank)
	if own.MeanRank == places[0].MeanRank {
		return fmt.Sprintf("%s By that ratio too, no strategy ranks above %s, whose mean rank is %s.", opening, r.label(first), rank)
	}
	return fmt.Sprintf("%s By that ratio %s ranks best, with a mean rank of %s against %s for %s, "+
		"whose place by wealth is therefore no sign of skill.", opening, r.label(places[0].Strategy), best, rank, r.label(first))
}

// describeAlpha says nothing if the first strategy is the benchmark, or has no alpha on any data set.
func (r *Report) describeAlpha() []string {
	first := r.Found.Places[0].Strategy
	var betas []float64
	positive := 0
	for _, d := range r.DataSets {
		result := d.results[r.Ranked[first]]
		if result.Label == d.run.Benchmark || math.IsNaN(result.Beta) {
			continue
		}
		betas = append(betas, result.Beta)
		if findings.Compare(result.Alpha, 0) == findings.Ahead {
			positive++
		}
	}
	if betas == nil {
		return nil
	}
	span := slices.Compact([]string{wording.Figure(metrics.Decimal, slices.Min(betas)), wording.Figure(metrics.Decimal, slices.Max(betas))})
	market := "the benchmark"
	if r.DataSets[0].run.AlphaMarket != "" {
		market = "the unlevered market"
	}
	return []string{fmt.Sprintf("Against %s, %s has a beta of %s, and an alpha above 0 on %d of %s.",
		market, r.label(first), strings.Join(span, " to "), positive, text.Count(len(betas), "data set"))}
}
