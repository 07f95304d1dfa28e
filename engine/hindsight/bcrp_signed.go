package hindsight

import (
	"context"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// largestGap is the largest gap that counts as a certificate. Beyond it, a search may find better weights.
const largestGap = 1e-6

// signedBCRP is [BCRP] with short sales or leverage.
//
// Where [isConcave] holds, the concave problem never understates the log wealth of fixed weights. It overstates that of
// weights which are ruined between two trades, or whose cash runs out on another day than it assumes. So its optimum is
// played, and the excess is added to the gap. A finite excess is mended by assuming the days of that optimum.
func signedBCRP(ctx context.Context, s *engine.Simulator) (engine.BCRP, error) {
	const rounds = 3
	var (
		set     = fixedSet(s)
		solver  = simplex.SignedSolver{Set: set}
		concave = simplex.Solution{Weights: evenWeights(s, set)}
	)
	for range rounds {
		for table := range signedPeriodsTo(s, []int{s.Market().Periods()}, concave.Weights) {
			concave = solver.Solve(table)
		}
		if !isConcave(s) {
			break
		}
		played, err := s.Play(ctx, engine.FixedEntry(engine.BCRPLabel, concave.Weights), engine.Recording{})
		if err != nil {
			return engine.BCRP{}, err
		}
		excess := 0.0
		if solver.LogWealth() != played.LogWealth { // both are -Inf if all weights are ruined
			excess = solver.LogWealth() - played.LogWealth
		}
		if concave.Gap+math.Abs(excess) <= largestGap {
			return engine.BCRP{Weights: concave.Weights, Certified: true, Gap: concave.Gap + max(excess, 0)}, nil
		}
		if math.IsInf(excess, 0) {
			break
		}
	}
	weights, err := searchSigned(ctx, s, set, concave.Weights, solver.Gradient())
	return engine.BCRP{Weights: weights, Gap: math.NaN()}, err
}

// signedSoFar returns the log wealth of [bestSoFar] with short sales or leverage. See [signedPeriodsTo] for the likely weights.
func signedSoFar(ctx context.Context, s *engine.Simulator, likely []float64) (logWealth []float64, err error) {
	solver := simplex.SignedSolver{Set: fixedSet(s)}
	solve := solver.Extend
	if s.Uses().Has(engine.Scheduled) {
		solve = solver.Solve
	}
	for table := range signedPeriodsTo(s, s.Checkpoints(), likely) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		solve(table)
		logWealth = append(logWealth, solver.LogWealth())
	}
	return logWealth, nil
}

// fixedSet returns the fixed weights that the run admits. CASH has none, since cash is what the others leave.
func fixedSet(s *engine.Simulator) simplex.Signed {
	set, n := *s.WholeSigned(), len(s.Market().Assets)
	if set.AnyNet {
		if set.Limits == nil {
			set.Limits = &simplex.Limits{Min: make([]float64, n), Max: slices.Repeat([]float64{1}, n)}
		}
		set.Limits.Max = append(slices.Clone(set.Limits.Max[:n-1]), 0)
		return set
	}
	var split simplex.Split
	split.Reset(set, n)
	weights := make([]float64, n)
	split.Project(weights)
	if math.Abs(vec.Sum(weights)-s.Rules().Sides().Net()) > 1e-9 { // the minimums are of assets that are never listed together
		set.Limits = nil
	}
	return set
}

// evenWeights returns equal weights times the net exposure, but none for CASH.
func evenWeights(s *engine.Simulator, set simplex.Signed) []float64 {
	weights := simplex.EqualWeights(len(s.Market().Assets))
	vec.Scale(weights, weights, set.Long-set.Short)
	if set.AnyNet {
		weights[len(weights)-1] = 0
	}
	return weights
}
