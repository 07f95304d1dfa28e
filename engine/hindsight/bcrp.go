package hindsight

import (
	"context"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/simplex"
)

// Fixed returns some fixed weights as the benchmark bcrp.
func Fixed(weights []float64) engine.Entry {
	return inHindsight(engine.BCRPLabel, func(ctx context.Context, s *engine.Simulator, rec engine.Recording) (*engine.Outcome, error) {
		return s.Play(ctx, engine.FixedEntry(engine.BCRPLabel, weights), rec)
	})
}

// BestConstant finds the [BCRP] and plays it.
func BestConstant() engine.Entry {
	play := func(ctx context.Context, s *engine.Simulator, rec engine.Recording) (*engine.Outcome, error) {
		best, err := BCRP(ctx, s)
		if err != nil {
			return nil, err
		}
		return s.Play(ctx, Fixed(best.Weights), rec)
	}
	return engine.Entry{Label: engine.BCRPLabel, Play: play}
}

// BCRP returns the best constant-rebalanced portfolio of the scored periods.
func BCRP(ctx context.Context, s *engine.Simulator) (engine.BCRP, error) {
	if s.Uses().Has(engine.Leverage) {
		return signedBCRP(ctx, s)
	}
	solver := simplex.Solver{Limits: s.WholeLimits()}
	concave := solver.SolveTable(HoldingPeriods(s))
	if isConcave(s) {
		return engine.BCRP{Weights: concave.Weights, Certified: true, Gap: concave.Gap}, nil
	}
	weights, err := searchBCRP(ctx, s, concave.Weights, solver.Gradient())
	return engine.BCRP{Weights: weights, Gap: math.NaN()}, err
}

// bestSoFar returns, at each checkpoint, the log wealth of the optimum of the concave problem on the scored
// periods up to it. It also returns the BCRP of them all.
func bestSoFar(ctx context.Context, s *engine.Simulator) (logWealth []float64, best engine.BCRP, err error) {
	defer s.UseCore()()
	leverage := s.Uses().Has(engine.Leverage)
	switch {
	case !leverage && isConcave(s): // the last checkpoint's optimum is the BCRP
		logWealth, last, err := longOnlySoFar(ctx, s)
		return logWealth, engine.BCRP{Weights: last.Weights, Certified: true, Gap: last.Gap}, err
	case leverage && s.Uses().Has(engine.Scheduled): // the problem depends on when the BCRP's cash runs out
		if best, err = BCRP(ctx, s); err != nil {
			return nil, best, err
		}
		logWealth, err = signedSoFar(ctx, s, best.Weights)
		return logWealth, best, err
	}
	err = parallel.For(ctx, 2, func(ctx context.Context, _, task int) (err error) {
		switch {
		case task == 0:
			best, err = BCRP(ctx, s)
		case leverage:
			logWealth, err = signedSoFar(ctx, s, evenWeights(s, fixedSet(s)))
		default:
			logWealth, _, err = longOnlySoFar(ctx, s)
		}
		return err
	})
	return logWealth, best, err
}

// longOnlySoFar returns the log wealth of [bestSoFar], and the last optimum if the run's problem is concave.
func longOnlySoFar(ctx context.Context, s *engine.Simulator) (logWealth []float64, last simplex.Solution, err error) {
	solver := simplex.Solver{Limits: s.WholeLimits()}
	solve := solver.ExtendTable
	if s.Uses().Has(engine.Scheduled) { // the last row changes as its holding period goes on
		solve = solver.SolveTable
	}
	logWealth = bestByRunningSums(s)
	k := 0
	for table, logScale := range holdingPeriodsTo(s, s.Checkpoints()) {
		if err := ctx.Err(); err != nil {
			return nil, last, err
		}
		if math.IsNaN(logWealth[k]) || k == len(logWealth)-1 && isConcave(s) {
			last = solve(table)
			logWealth[k] = solver.LogWealth() + logScale
		}
		k++
	}
	return logWealth, last, nil
}

// runningSumsSupport holds the features under which the concave problem has a row for each period, and no limits.
const runningSumsSupport = engine.Fees | engine.Impact | engine.TradeLimits | engine.Delayed | engine.LateOpening | engine.Interest |
	engine.Absences | engine.Underflow

// bestByRunningSums returns the log wealth of bestSoFar where [simplex.BestOfHeads] finds it, and elsewhere NaN.
func bestByRunningSums(s *engine.Simulator) []float64 {
	ends := s.Checkpoints()
	if !s.Uses().Within(runningSumsSupport) || !simplex.IsLongAndNarrow(s.Periods(), len(s.Market().Assets)) {
		return slices.Repeat([]float64{math.NaN()}, len(ends))
	}
	for k := range ends {
		ends[k] -= s.Rules().ScoreFrom
	}
	return simplex.BestOfHeads(HoldingPeriods(s), ends)
}
