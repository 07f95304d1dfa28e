package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// assetLogWealth returns what each [Asset] ends at, after costs.
func (s *Simulator) assetLogWealth() []float64 {
	n, periods := len(s.market.Assets), s.market.Periods()
	bought, interest := s.purchaseCloses(), s.logInterest()
	// An asset's wealth is in cash since a close, or else in the asset.
	const invested = -1
	growth, inCashSince := slices.Repeat([]vec.Compound{vec.NewCompound()}, n), slices.Repeat([]int{s.rules.ScoreFrom}, n)
	earned := make([]float64, n)
	trade := func(column, now int, from, to float64) {
		growth[column].Times(s.keptOfTrade(column, now, growth[column].Log()+earned[column], from, to))
	}
	for now, e := range s.timeline.periods(s.rules.ScoreFrom) {
		for k := 0; now == e.start && k < len(e.delistedColumns); k++ {
			if column := int(e.delistedColumns[k]); inCashSince[column] == invested {
				trade(column, now, 1, 0)
				inCashSince[column] = now
			}
		}
		for i, relative := range e.row(now) {
			column := int(e.columns[i])
			if since := inCashSince[column]; since != invested {
				if now < bought[column] {
					continue
				}
				earned[column] += interest[now] - interest[since]
				trade(column, now, 0, 1)
				inCashSince[column] = invested
			}
			growth[column].Times(relative)
		}
	}
	logWealth := make([]float64, n)
	for column, since := range inCashSince {
		logWealth[column] = growth[column].Log() + earned[column]
		if since != invested {
			logWealth[column] += interest[periods] - interest[since]
		}
		if bought[column] >= periods { // it can never be held
			logWealth[column] = math.Inf(-1)
		}
	}
	return logWealth
}

// logInterest returns the logarithm of what cash has grown to at each close.
func (s *Simulator) logInterest() []float64 {
	interest := make([]float64, s.market.Periods()+1)
	for i, growth := range s.cashGrowth {
		interest[i+1] = interest[i] + math.Log(growth)
	}
	return interest
}

// keptOfTrade returns the share of some wealth that is left after moving one asset's weight at a close.
func (s *Simulator) keptOfTrade(column, now int, logWealth, from, to float64) float64 {
	costs := s.costsOf(column, now, s.fees, s.rules.aum()*math.Exp(min(logWealth, 400)))
	if kept := costs.Afford([]float64{to}, []float64{from}, 1, 1); kept > 0 {
		return kept
	}
	return 0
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
	if s.isConcave() {
		return BCRP{concave.Weights, true, concave.Gap}, nil
	}
	weights, err := s.searchBCRP(ctx, concave.Weights, solver.Gradient())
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
	if s.isConcave() {
		return logWealth, BCRP{concave.Weights, true, concave.Gap}, nil
	}
	best, err = s.BCRP(ctx) // where a search ends depends on its start, to the last bit
	return logWealth, best, err
}

// fixedWeights enters [FixedWeights].
func fixedWeights(label string, weights []float64) Entry {
	return Entry{Label: label, New: func(u *Universe) (Strategy, error) { return FixedWeights(u, weights), nil }}
}

// FixedWeights rebalances to the same weights, one for each of the market's assets. The weight of those that are not
// listed is spread equally over those that are.
func FixedWeights(u *Universe, weights []float64) Strategy {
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
	return s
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
