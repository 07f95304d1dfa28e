package findings

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
)

// A MeasureLead sets a run's winner against the benchmark by a measure other than wealth.
type MeasureLead struct {
	Standing Standing
	// Verdict is [LostLess] for a Sharpe ratio that is not above 0, and [Untested] for a lead by any other measure.
	Verdict Verdict
	// PValue allows for all that the winner was chosen from. It is NaN if the lead was not tested.
	PValue float64
}

// Criterion is [research.Ranking.Criterion], except that cash has 0 for a ratio that is not defined. Cash then ranks
// above the strategies that earned less than it did.
func Criterion(k research.Ranking, label string, f *metrics.Figures) float64 {
	criterion := k.Criterion(f)
	if label == engine.CashLabel && math.IsInf(criterion, -1) && k.Sign() > 0 {
		return 0
	}
	return criterion
}

// criteria returns each outcome's [Criterion].
func criteria(outcomes []*engine.Outcome, k research.Ranking, basis metrics.Basis) (all []float64) {
	for _, o := range outcomes {
		criterion := o.LogWealth
		if !k.IsWealth() {
			criterion = Criterion(k, o.Label, &metrics.Figures{
				Core: metrics.Summarize(o.Growth, basis), FinalWealth: metrics.Exp(o.LogWealth),
				Turnover: o.Turnover, RegretBound: o.RegretBound,
			})
		}
		all = append(all, criterion)
	}
	return all
}

// newMeasureLead returns nil if the benchmark lacks the measure, as a reference series lacks turnover.
func (f *Run) newMeasureLead(r *engine.Result, basis metrics.Basis, benchmarkCriterion float64) *MeasureLead {
	ruined := Ruined(r.Benchmark.LogWealth)
	if math.IsInf(benchmarkCriterion, -1) && !ruined {
		return nil
	}
	own := f.Criteria[f.Winner]
	l := &MeasureLead{Standing: Compare(own, benchmarkCriterion), PValue: math.NaN()}
	switch {
	case l.Standing != Ahead:
	case ruined:
		l.Verdict = BenchmarkRuined
	case f.RankBy != research.BySharpe:
		l.Verdict = Untested
	case Compare(own, 0) != Ahead:
		l.Verdict = LostLess
	default:
		l.PValue = bonferroni(research.SharpePValue(r.Outcomes[f.Winner].Growth, r.Benchmark.Growth, basis), f.Strategies)
		l.Verdict = f.Risk.qualify(verdictOf(l.PValue))
	}
	return l
}
