package findings

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
)

// Run is what a run shows.
type Run struct {
	// RankBy is the measure that picks the winner. If no strategy has the measure that was asked for, that is
	// Unranked, and RankBy is wealth.
	RankBy, Unranked research.Ranking
	// Criteria holds each outcome's [Criterion] by RankBy.
	Criteria []float64
	// Strategies counts the outcomes that are not the benchmark, a baseline, a reference series or chosen in hindsight.
	Strategies int
	// Winner is the index of the first of those with the highest criterion, or 0 if there are none. Ties
	// counts the others that are level with it.
	Winner, Ties int
	// Lead is the winner's lead in wealth. It is nil unless the run has a strategy and a benchmark. Measure, Risk, Fees
	// and DelayTakesLead are set only with Lead.
	Lead *Lead
	// Measure is nil if RankBy is wealth, or if the benchmark lacks the measure.
	Measure *MeasureLead
	// Risk is nil unless the run has leverage or is judged against cash, and after a total loss of either account.
	Risk *Risk
	Fees FeeEffect
	// DelayTakesLead reports a lead that is gone when the winner and the benchmark both trade one close later.
	DelayTakesLead bool
	// Baseline is a baseline that ranks above the winner, or nil. A baseline cannot itself be the winner.
	Baseline *engine.Outcome
}

// A FeeEffect is what fees do to the standing of the winner's targets.
type FeeEffect int

// The effects.
const (
	NeverAhead     FeeEffect = iota // not ahead, with the run's fees or without fees
	AheadByFees                     // ahead only because the benchmark pays more in fees
	AheadUntil                      // ahead, until the fee reaches the break-even fee
	AheadAtAnyFee                   // ahead at every fee that was tried
	PastBreakEven                   // ahead without fees, but the run's fee is at or above the break-even fee
	FeesTookLead                    // ahead without fees but not with the run's, which the break-even fee does not explain
	AheadEitherWay                  // ahead at the run's fee, though that is above the break-even fee: the lead is lost and regained
)

// OfRun judges a run by a measure, which is wealth for the zero value.
func OfRun(r *engine.Result, rankBy research.Ranking, basis metrics.Basis) Run {
	if rankBy == research.ByDeflatedSharpe { // that measure needs a sweep
		rankBy = research.BySharpe
	}
	f := pickWinner(r, cmp.Or(rankBy, research.ByWealth), basis)
	if math.IsInf(f.Criteria[f.Winner], -1) && !f.RankBy.IsWealth() {
		f = pickWinner(r, research.ByWealth, basis)
		f.Unranked = rankBy
	}
	if f.Strategies == 0 || r.Benchmark == nil {
		return f
	}
	winner := r.Outcomes[f.Winner]
	pValue := bonferroni(research.LeadPValue(winner.Growth, r.Benchmark.Growth), f.Strategies)
	f.Lead = new(newLead(winner.LogWealth, pValue, r.Benchmark, EqualWeightsOf(r.EqualWeights, r.Benchmark, r.Rules)))
	f.Risk = newRisk(winner, r.Benchmark, r.Unlevered, r.Rules, basis, f.Strategies)
	f.Lead.Verdict = f.Risk.qualify(f.Lead.Verdict)
	if !f.RankBy.IsWealth() {
		f.Measure = f.newMeasureLead(r, basis, f.Criteria[slices.Index(r.Outcomes, r.Benchmark)])
	}
	ahead := f.Lead.Standing == Ahead
	f.Fees = feeEffect(ahead, BreakEvenFee(winner, r.Benchmark), r.Rules)
	f.DelayTakesLead = ahead && Compare(winner.Detail.LateLogWealth, r.Benchmark.Detail.LateLogWealth) != Ahead
	return f
}

func pickWinner(r *engine.Result, rankBy research.Ranking, basis metrics.Basis) Run {
	f := Run{RankBy: rankBy, Criteria: criteria(r.Outcomes, rankBy, basis)}
	beside := func(i int) Standing { return Compare(f.Criteria[i], f.Criteria[f.Winner]) }
	var strategies []int
	for i, o := range r.Outcomes {
		if o.Hindsight || o.Reference || o.Baseline || o == r.Benchmark {
			continue
		}
		if strategies == nil || beside(i) == Ahead {
			f.Winner = i
		}
		strategies = append(strategies, i)
	}
	f.Strategies = len(strategies)
	for _, i := range strategies {
		if i != f.Winner && beside(i) == Level {
			f.Ties++
		}
	}
	for i, o := range r.Outcomes {
		if o.Baseline && o != r.Benchmark && beside(i) == Ahead {
			f.Baseline = o
		}
	}
	return f
}

// BreakEvenFee is [metrics.BreakEvenFee] of two outcomes.
func BreakEvenFee(o, benchmark *engine.Outcome) float64 {
	if o.Detail.NotRerun || benchmark.Detail.NotRerun {
		return math.NaN()
	}
	return metrics.BreakEvenFee(record.FeeLevels(), o.Detail.FeeLogWealth, benchmark.Detail.FeeLogWealth)
}

// BreakEvenSize is [metrics.BreakEvenSize] of an outcome of a run with impact. It is NaN without a benchmark.
func BreakEvenSize(r *engine.Result, o *engine.Outcome) float64 {
	if r.Benchmark == nil {
		return math.NaN()
	}
	return metrics.BreakEvenSize(record.Sizes(r.Rules.AUM), o.Detail.Capacity.LogWealth, r.Benchmark.Detail.Capacity.LogWealth)
}

func feeEffect(ahead bool, breakEven float64, rules engine.Rules) FeeEffect {
	past := len(rules.AssetFees) == 0 && rules.Fee >= breakEven
	switch {
	case math.IsNaN(breakEven) && ahead:
		return AheadByFees
	case math.IsNaN(breakEven):
		return NeverAhead
	case math.IsInf(breakEven, 1) && ahead:
		return AheadAtAnyFee
	case math.IsInf(breakEven, 1), !ahead && !past:
		return FeesTookLead
	case !ahead:
		return PastBreakEven
	case past:
		return AheadEitherWay
	}
	return AheadUntil
}
