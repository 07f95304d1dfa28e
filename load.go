package backtest

import (
	"cmp"
	"context"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// load reads the market and the files of its rules, says how they were read, and lays them out for the engine.
func (j *job) load(ctx context.Context) (err error) {
	defer j.console.Timed("reading")()
	j.rules = engine.Rules{Schedule: j.Rebalance, Seed: *j.Seed, MaxWeight: j.MaxWeight}
	if j.kind != SolveJob { // that is before costs
		j.rules.Fee, j.rules.Delay, j.rules.Band, j.rules.MaxTurnover = j.Fee, j.Delay, j.Band, j.MaxTurnover
		j.rules.Impact, j.rules.AUM = j.Impact, j.AUM
	}
	if err := j.loadMarket(ctx); err != nil {
		return err
	}
	if err := j.loadMembers(); err != nil {
		return err
	}
	if err := j.loadVolumes(ctx); err != nil {
		return err
	}
	if j.Cash {
		if j.market, err = j.market.WithCash(j.RiskFree.Rate); err != nil {
			return err
		}
		j.rules.FeeFree = []string{data.CashAsset}
	}
	if j.isGiven("score-from") {
		if j.rules.ScoreFrom, err = j.market.CloseAt(j.ScoreFrom, j.DateFormat); err != nil {
			return err
		}
	}
	if err := cmp.Or(j.loadFees(), j.loadLimits()); err != nil {
		return err
	}
	j.sim, err = engine.NewSimulator(j.market, j.rules)
	return err
}
