package runreport

import (
	"fmt"
	"math"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/research"
)

func (r *Report) ranksBySharpe() bool { return r.found.RankBy == research.BySharpe }

// withMeasure returns the names of some columns, and after them the ranking's unless it is among them.
func (r *Report) withMeasure(columns ...string) []string {
	if k := r.found.RankBy; !k.IsWealth() && !slices.Contains(columns, k.String()) {
		return append(columns, k.String())
	}
	return columns
}

// leadNoun tells a lead in wealth from one in the ranking's measure.
func (r *Report) leadNoun() string {
	if r.found.RankBy.IsWealth() {
		return "lead"
	}
	return "lead in wealth"
}

// describeMeasure gives the winner's figure by the ranking's measure, and the benchmark's unless that lost everything.
func (r *Report) describeMeasure() string {
	m := r.found.RankBy.Metric()
	value, benchmarkValue := m.Of(&r.winner().Figures).Float(), math.NaN()
	isCompared := r.found.Lead != nil && !r.benchmark().Ruined()
	if isCompared {
		benchmarkValue = m.Of(&r.rowOf(r.result.Benchmark).Figures).Float()
	}
	own, other := wording.Figures(m.Display, value, benchmarkValue)
	if math.IsNaN(value) {
		own = "no risk to divide by"
	}
	switch {
	case !isCompared:
		return own
	case math.IsNaN(benchmarkValue):
		return own + ", while " + r.benchmark().Label + " has no such figure"
	}
	return own + ", against " + other + " for " + r.benchmark().Label
}

func (r *Report) headlineByMeasure() string {
	f, winner := r.found, finalWealth(r.winner())
	measure, figures := wording.MeasureName(f.RankBy), r.describeMeasure()
	subject := winner.Label
	if f.Ties > 0 {
		subject += ", level with " + text.Count(f.Ties, "other") + ","
	}
	headline := fmt.Sprintf("%s ranks first by %s, with %s.", subject, measure, figures)
	if f.Measure != nil && f.Measure.Standing != findings.Ahead {
		headline = fmt.Sprintf("No strategy beat %s by %s: %s comes closest, with %s.", r.benchmark().Label, measure, subject, figures)
	}
	caveat := ""
	if f.Measure != nil && f.Measure.Standing == findings.Ahead {
		if r.ranksBySharpe() {
			caveat = wording.RiskCaveat(f.Risk)
		}
		if caveat == "" {
			headline += r.judge(f.Measure.Verdict)
		}
	}
	wealth := winner.Alone()
	if f.Lead != nil {
		wealth = winner.Against(r.benchmark())
	}
	headline += " " + winner.Label + " " + wealth + "." + caveat
	if f.Baseline != nil {
		headline += " The baseline " + text.Printable(f.Baseline.Label) + ", which does not count as a strategy, ranks higher."
	}
	return headline
}

// describeMeasureLead says whether a lead in the ranking's measure could be luck.
func (r *Report) describeMeasureLead() []string {
	lead, winner := r.found.Measure, finalWealth(r.winner()).Label
	if lead == nil || lead.Standing != findings.Ahead {
		return nil
	}
	measure := wording.MeasureName(r.found.RankBy)
	switch {
	case lead.Verdict == findings.BenchmarkRuined && !r.ranksBySharpe():
		return nil // the sentence on the lead in wealth says it
	case !r.ranksBySharpe():
		return []string{fmt.Sprintf("The lead of %s by %s is not tested for luck.", winner, measure)}
	case lead.Verdict == findings.LostLess:
		return []string{winner + " earned no more than the risk-free rate on average, so its lead is not tested: " +
			"more volatility alone raises a negative Sharpe ratio."}
	}
	sentences := []string{r.describeVerdict(lead.Verdict, lead.PValue, "the "+measure)}
	if crp := findings.EqualWeightsOf(r.result.EqualWeights, r.result.Benchmark, r.result.Rules); crp != nil && crp.Label != winner {
		if sharpe := metrics.Summarize(crp.Growth, r.info.Basis).Sharpe; !math.IsNaN(sharpe) && !findings.Ruined(crp.LogWealth) {
			sentences = append(sentences, fmt.Sprintf("%s, which learns nothing, has a Sharpe ratio of %s.",
				crp.Label, wording.Figure(metrics.Decimal, sharpe)))
		}
	}
	return sentences
}
