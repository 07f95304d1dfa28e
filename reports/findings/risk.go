package findings

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
)

// Risk is what is left of a winner's lead by two measures that leverage cannot raise from nothing: the lead in the
// Sharpe ratio, and alpha. Its p-values allow for all that the winner was chosen from, and are NaN if not tested.
type Risk struct {
	Winner, Benchmark metrics.Core
	// SharpeStanding sets the winner's Sharpe ratio beside the benchmark's. One that is not defined counts as 0.
	SharpeStanding Standing
	SharpePValue   float64
	// Market is what Alpha and Beta refer to. They are NaN if its returns never vary.
	Market                   *engine.Outcome
	Alpha, Beta, AlphaPValue float64
}

// AlphaMarket returns what alpha and beta refer to: the unlevered market if there is one, or else the benchmark.
func AlphaMarket(benchmark, unlevered *engine.Outcome) *engine.Outcome {
	if unlevered != nil {
		return unlevered
	}
	return benchmark
}

// newRisk returns nil where exposure cannot explain a lead, as in a long-only run against the market, and where a total
// loss leaves nothing to measure.
func newRisk(winner, benchmark, unlevered *engine.Outcome, rules engine.Rules, basis metrics.Basis, tried int) *Risk {
	if !rules.HasLeverage() && unlevered == nil || Ruined(winner.LogWealth) || Ruined(benchmark.LogWealth) {
		return nil
	}
	market := AlphaMarket(benchmark, unlevered)
	line := metrics.Compare(winner.Growth, market.Growth, basis)
	r := &Risk{
		Winner: metrics.Summarize(winner.Growth, basis), Benchmark: metrics.Summarize(benchmark.Growth, basis),
		SharpePValue: bonferroni(research.SharpePValue(winner.Growth, benchmark.Growth, basis), tried),
		Market:       market, Alpha: line.Alpha, Beta: line.Beta,
		AlphaPValue: bonferroni(research.AlphaPValue(winner.Growth, market.Growth, basis), tried),
	}
	r.SharpeStanding = Compare(orZero(r.Winner.Sharpe), orZero(r.Benchmark.Sharpe))
	return r
}

// HasAlpha reports an alpha above 0, by more than rounding.
func (r *Risk) HasAlpha() bool { return Compare(r.Alpha, 0) == Ahead }

// TakesLead reports that the winner has no lead in the Sharpe ratio, or an alpha that is not above 0.
func (r *Risk) TakesLead() bool {
	return r.SharpeStanding != Ahead || !math.IsNaN(r.Alpha) && !r.HasAlpha()
}

// qualify turns [MoreThanLuck] into [CouldBeExposure], unless both measures of risk pass too. The risk may be nil.
func (r *Risk) qualify(v Verdict) Verdict {
	if r == nil || v != MoreThanLuck {
		return v
	}
	if r.TakesLead() || r.Winner.Sharpe <= 0 || r.SharpePValue >= research.Significance || r.AlphaPValue >= research.Significance {
		return CouldBeExposure
	}
	return v
}

func orZero(ratio float64) float64 {
	if math.IsNaN(ratio) {
		return 0
	}
	return ratio
}

// bonferroni allows for the number of strategies that were tried.
func bonferroni(pValue float64, tried int) float64 { return min(float64(tried)*pValue, 1) }
