package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// hindsight returns a benchmark that chooses its weights knowing the whole market.
func hindsight(label string, play func(context.Context, *Simulator, Recording) (*Outcome, error)) Entry {
	return Entry{Label: label, play: func(ctx context.Context, s *Simulator, rec Recording) (*Outcome, error) {
		outcome, err := play(ctx, s, rec)
		if err != nil {
			return nil, err
		}
		outcome.Hindsight, outcome.Obstacles = true, nil
		if outcome.Detail != nil {
			outcome.Detail.AnytimeBound = nil
		}
		return outcome, nil
	}}
}

// BestStock is the [Asset] that ends richest; the first of them, if several tie.
func BestStock() Entry {
	return hindsight(BestStockLabel, func(ctx context.Context, s *Simulator, rec Recording) (*Outcome, error) {
		return s.holdAsset(ctx, BestStockLabel, floats.MaxIdx(s.assetLogWealth()), rec)
	})
}

// assetLogWealth returns what each [Asset] ends at, after the cost of its purchase.
func (s *Simulator) assetLogWealth() []float64 {
	bought, growth := s.purchaseCloses(), make([]vec.Compound, len(s.market.Assets))
	for i := range growth {
		growth[i] = vec.NewCompound()
	}
	for now, e := range s.timeline.periods(0) {
		for i, relative := range e.row(now) {
			if column := e.columns[i]; now >= bought[column] {
				growth[column].Times(relative)
			}
		}
	}
	logWealth := make([]float64, len(growth))
	for i := range growth {
		logWealth[i] = growth[i].Log() - math.Log1p(s.fees[i])
		if s.liquidity != nil {
			costs := cost.Model{Fees: s.fees[i : i+1], Impact: []float64{s.knownRate(int32(i), bought[i])}, Scale: math.Sqrt(s.rules.AUM)}
			logWealth[i] = growth[i].Log() + math.Log(costs.Afford([]float64{1}, []float64{0}, 1, 1))
		}
		if bought[i] >= s.market.Periods() { // it can never be held
			logWealth[i] = math.Inf(-1)
		}
	}
	return logWealth
}

// A BCRP is the constant-rebalanced portfolio that ends richest under a run's rules. The weight of an
// asset that is not listed is spread equally over those that are.
type BCRP struct {
	// Weights has an element for each of the market's assets.
	Weights []float64
	// Certified reports that the problem was concave, and no weights end more than Gap higher in log wealth.
	// Otherwise these are the best that a search found, and Gap is NaN.
	Certified bool
	Gap       float64
}

// Held returns the assets that have weight, the largest first.
func (b BCRP) Held() (assets []int) {
	for asset, weight := range b.Weights {
		if weight > 0 {
			assets = append(assets, asset)
		}
	}
	slices.SortStableFunc(assets, func(i, j int) int { return cmp.Compare(b.Weights[j], b.Weights[i]) })
	return assets
}

// Entry returns the portfolio as a hindsight benchmark.
func (b BCRP) Entry() Entry {
	return hindsight(BCRPLabel, func(ctx context.Context, s *Simulator, rec Recording) (*Outcome, error) {
		return s.Play(ctx, fixedWeights(BCRPLabel, b.Weights), rec)
	})
}

// BestConstant finds the [BCRP] and plays it.
func BestConstant() Entry {
	return Entry{Label: BCRPLabel, play: func(ctx context.Context, s *Simulator, rec Recording) (*Outcome, error) {
		best, err := s.BCRP(ctx)
		if err != nil {
			return nil, err
		}
		return s.Play(ctx, best.Entry(), rec)
	}}
}

// BCRP returns the best constant-rebalanced portfolio of the scored periods.
func (s *Simulator) BCRP(ctx context.Context) (BCRP, error) {
	solver := simplex.Solver{Limits: s.WholeLimits()}
	concave := solver.SolveTable(s.HoldingPeriods())
	return s.underRules(ctx, concave, solver.Gradient())
}

// underRules turns the optimum of the concave problem, which has this gradient, into the BCRP.
func (s *Simulator) underRules(ctx context.Context, concave simplex.Solution, gradient []float64) (BCRP, error) {
	if s.isConcave() {
		return BCRP{concave.Weights, true, concave.Gap}, nil
	}
	weights, err := s.searchBCRP(ctx, concave.Weights, gradient)
	return BCRP{weights, false, math.NaN()}, err
}

// bestSoFar returns, at each checkpoint, the log wealth of the optimum of the concave problem on the scored
// periods up to it. It also returns the BCRP of them all.
func (s *Simulator) bestSoFar(ctx context.Context) (logWealth []float64, best BCRP, err error) {
	s.busy.Add(1)
	defer s.busy.Add(-1)
	var (
		solver  = simplex.Solver{Limits: s.WholeLimits()}
		concave simplex.Solution
	)
	solve := solver.ExtendTable
	if !s.tradesAlways() { // the last row changes as its holding period goes on
		solve = solver.SolveTable
	}
	for table, logScale := range s.holdingPeriodsTo(s.checkpoints()) {
		if err := ctx.Err(); err != nil {
			return nil, best, err
		}
		concave = solve(table)
		logWealth = append(logWealth, solver.LogWealth()+logScale)
	}
	best, err = s.underRules(ctx, concave, solver.Gradient())
	return logWealth, best, err
}

// fixedWeights rebalances to the same weights over the market's assets. The weight of those that are not
// listed is spread equally over those that are.
func fixedWeights(label string, weights []float64) Entry {
	return Entry{Label: label, New: func(u *Universe) (Strategy, error) {
		s, total := &constant{}, sum(weights)
		var own []float64
		u.trackRates(&own, weights)
		spread := func() {
			share := 0.0
			if absent := total - sum(own); absent > negligible {
				share = absent / float64(len(own))
			}
			s.Weights = vec.Resize(s.Weights, len(own))
			vec.Fill(s.Weights, share)
			vec.AddScaled(s.Weights, s.Weights, own, 1, 0)
		}
		spread()
		u.OnChange(spread)
		return s, nil
	}}
}

type constant struct{ Portfolio }

func (*constant) Observe(*Period) {}

// Regret returns how far a log wealth falls short of the best one. After a total loss it is +Inf.
func Regret(best, logWealth float64) float64 {
	if math.IsInf(logWealth, -1) {
		return math.Inf(1)
	}
	return best - logWealth
}
