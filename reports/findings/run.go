package findings

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
)

// Run is what a run shows.
type Run struct {
	// Strategies counts the outcomes that are not the benchmark, a baseline, a reference series or chosen in hindsight.
	Strategies int
	// Winner is the index of the first of those with the highest wealth, or 0 if there are none. Ties
	// counts the others that ended level with it.
	Winner, Ties int
	// Lead is nil unless the run has a strategy and a benchmark. Fees and DelayTakesLead are set only with Lead.
	Lead *Lead
	Fees FeeEffect
	// DelayTakesLead reports a lead that is gone when the winner and the benchmark both trade one close later.
	DelayTakesLead bool
	// Baseline is a baseline that ended ahead of the winner, or nil. A baseline cannot itself be the winner.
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

// OfRun judges a run.
func OfRun(r *engine.Result) Run {
	var strategies []int
	f := Run{}
	for i, o := range r.Outcomes {
		if o.Hindsight || o.Reference || o.Baseline || o == r.Benchmark {
			continue
		}
		if strategies == nil || Compare(o.LogWealth, r.Outcomes[f.Winner].LogWealth) == Ahead {
			f.Winner = i
		}
		strategies = append(strategies, i)
	}
	winner := r.Outcomes[f.Winner]
	for _, i := range strategies {
		if i != f.Winner && Compare(r.Outcomes[i].LogWealth, winner.LogWealth) == Level {
			f.Ties++
		}
	}
	f.Strategies = len(strategies)
	for _, o := range r.Outcomes {
		if o.Baseline && o != r.Benchmark && Compare(o.LogWealth, winner.LogWealth) == Ahead {
			f.Baseline = o
		}
	}
	if f.Strategies == 0 || r.Benchmark == nil {
		return f
	}
	bonferroni := min(float64(f.Strategies)*research.LeadPValue(winner.Growth, r.Benchmark.Growth), 1)
	f.Lead = new(newLead(winner.LogWealth, bonferroni, r.Benchmark, r.EqualWeights))
	ahead := f.Lead.Standing == Ahead
	f.Fees = feeEffect(ahead, BreakEvenFee(winner, r.Benchmark), r.Rules)
	f.DelayTakesLead = ahead && Compare(winner.Detail.LateLogWealth, r.Benchmark.Detail.LateLogWealth) != Ahead
	return f
}

// BreakEvenFee is [metrics.BreakEvenFee] of two outcomes.
func BreakEvenFee(o, benchmark *engine.Outcome) float64 {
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
