package engine

import (
	"context"
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// constant rebalances to the same weights at every close.
type constant struct{ Portfolio }

func (*constant) Observe(*Period) {}

// PlayFixed plays weights over all the market's assets that were chosen outside the run, perhaps with
// hindsight. An asset without a price counts as cash.
func (s *Simulator) PlayFixed(ctx context.Context, label string, weights []float64, rec Recording) (*Outcome, error) {
	return s.play(ctx, newTape(s.market, nil), Entry{label, func(*Universe) (Strategy, error) {
		return &constant{Portfolio{weights}}, nil
	}}, rec)
}

// scoredRows returns the relatives of the scored periods.
func (s *Simulator) scoredRows() []float64 {
	return s.market.Relatives[s.rules.ScoreFrom*len(s.market.Assets):]
}

// BCRP returns the best constant-rebalanced portfolio of the scored periods, before fees.
func (s *Simulator) BCRP() simplex.Solution {
	return simplex.LogOptimal(s.scoredRows(), len(s.market.Assets))
}

// bestStock puts everything in the asset that grew most; in the first of them, if several tie.
func (s *Simulator) bestStock() []float64 {
	n := len(s.market.Assets)
	growth := make([]vec.Compound, n)
	for i := range growth {
		growth[i] = vec.NewCompound()
	}
	for rows := s.scoredRows(); len(rows) > 0; rows = rows[n:] {
		for i, r := range rows[:n] {
			growth[i].Times(r)
		}
	}
	best, most := 0, math.Inf(-1)
	for i := range growth {
		if logGrowth := growth[i].Log(); logGrowth > most {
			best, most = i, logGrowth
		}
	}
	weights := make([]float64, n)
	weights[best] = 1
	return weights
}

// bestSoFar returns, at each checkpoint, the log wealth of the best constant-rebalanced portfolio of
// the scored periods up to it. It also returns the last of those portfolios.
func (s *Simulator) bestSoFar(ctx context.Context) (logWealth []float64, last simplex.Solution, err error) {
	s.busy.Add(1)
	defer s.busy.Add(-1)
	var solver simplex.Solver
	rows, n := s.scoredRows(), len(s.market.Assets)
	for _, period := range s.checkpoints() {
		if err := ctx.Err(); err != nil {
			return nil, last, err
		}
		last = solver.Extend(rows[:(period-s.rules.ScoreFrom)*n], n)
		logWealth = append(logWealth, solver.LogWealth())
	}
	return logWealth, last, nil
}

// Regret returns how far a log wealth falls short of the best one. After a total loss it is +Inf.
func Regret(best, logWealth float64) float64 {
	if math.IsInf(logWealth, -1) {
		return math.Inf(1)
	}
	return best - logWealth
}
