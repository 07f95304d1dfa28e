package runreport

import (
	"fmt"
	"math"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

// This file has the verdict of a run that is ranked by a measure other than wealth.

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

// measures returns the ranking's measure of the winner and of another row.
func (r *Report) measures(other *table.Row) (own, others string) {
	m := r.found.RankBy.Metric()
	words := func(figure string) string {
		if figure == metrics.Undefined {
			return "none"
		}
		return figure
	}
	own, others = wording.Figures(m.Display, m.Of(&r.winner().Figures).Float(), m.Of(&other.Figures).Float())
	if own == metrics.Undefined && math.IsInf(r.found.Criteria[r.found.Winner], 1) {
		own = "no loss to divide by"
	}
	return words(own), words(others)
}

func (r *Report) headlineByMeasure() string {
	f, winner, measure := r.found, finalWealth(r.winner()), wording.MeasureName(r.found.RankBy)
	figures, _ := r.measures(r.winner())
	wealth := winner.Alone()
	if f.Lead != nil {
		wealth = winner.Against(r.benchmark())
		if !r.benchmark().Ruined() {
			own, other := r.measures(r.rowOf(r.result.Benchmark))
			figures = fmt.Sprintf("%s, against %s for %s", own, other, r.benchmark().Label)
		}
	}
	subject := winner.Label
	if f.Ties > 0 {
		subject += ", level with " + text.Count(f.Ties, "other") + ","
	}
	var headline string
	switch {
	case f.Measure != nil && f.Measure.Standing != findings.Ahead:
		headline = fmt.Sprintf("No strategy beat %s by %s: %s comes closest, with %s.", r.benchmark().Label, measure, subject, figures)
	default:
		headline = fmt.Sprintf("%s ranks first by %s, with %s.", subject, measure, figures)
	}
	headline += " It " + wealth + "."
	if f.Baseline != nil {
		_, other := r.measures(r.rowOf(f.Baseline))
		headline += fmt.Sprintf(" The baseline %s, which does not count as a strategy, ranks higher, with %s.",
			text.Printable(f.Baseline.Label), other)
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
