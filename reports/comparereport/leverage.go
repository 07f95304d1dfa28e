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

// describeRisk says how the best strategies fare by measures that leverage cannot raise from nothing.
func (r *Report) describeRisk() (sentences []string) {
	if r.hasLeverage() && r.RankBy.IsWealth() {
		sentences = append(sentences, r.describeRanksBySharpe())
	}
	if r.hasLeverage() || r.DataSets[0].run.HasUnlevered {
		for _, p := range r.leaders() {
			sentences = append(sentences, r.describeAlpha(p.Strategy)...)
		}
	}
	return sentences
}

func (r *Report) describeRanksBySharpe() string {
	var criteria [][]float64
	for _, label := range r.Ranked {
		criteria = append(criteria, r.criteria(research.BySharpe, label))
	}
	places := findings.OfComparison(criteria, 0).Places
	best := slices.DeleteFunc(slices.Clone(places), func(p findings.Place) bool { return p.MeanRank > places[0].MeanRank })
	sentences := []string{"Leverage alone can raise wealth, but not the Sharpe ratio."}
	for _, leader := range r.leaders() {
		own := places[slices.IndexFunc(places, func(p findings.Place) bool { return p.Strategy == leader.Strategy })]
		rank, bestRank := wording.Figures(metrics.Decimal, own.MeanRank, places[0].MeanRank)
		sentence := fmt.Sprintf("By that ratio too, no strategy ranks above %s, whose mean rank is %s.", r.label(own.Strategy), rank)
		if own.MeanRank > places[0].MeanRank {
			sentence = fmt.Sprintf("By that ratio the best mean rank is that of %s, %s, against %s for %s, "+
				"whose place by wealth is therefore no sign of skill.", text.And(r.labelsOf(best)), bestRank, rank, r.label(own.Strategy))
		}
		sentences = append(sentences, sentence)
	}
	return strings.Join(sentences, " ")
}

// describeAlpha says nothing if the strategy is the benchmark, or has no alpha on any data set.
func (r *Report) describeAlpha(strategy int) []string {
	var betas []float64
	positive := 0
	for _, d := range r.DataSets {
		result := d.results[r.Ranked[strategy]]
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
	if r.DataSets[0].run.HasUnlevered {
		market = "the unlevered market"
	}
	return []string{fmt.Sprintf("Against %s, %s has a beta of %s, and an alpha above 0 on %d of %s.",
		market, r.label(strategy), strings.Join(span, " to "), positive, text.Count(len(betas), "data set"))}
}
