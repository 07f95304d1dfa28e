package backtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/option"
)

// load reads the market and the files of its rules, says how they were read, and lays them out for the engine.
func (j *job) load(ctx context.Context) (err error) {
	defer j.console.Timed("reading")()
	j.rules = engine.Rules{Schedule: j.Rebalance, Seed: *j.Seed, RiskFree: j.RiskFree.Rate, MaxWeight: j.MaxWeight}
	j.rules.Exposure, j.rules.BorrowFee, j.rules.MarginSpread = j.exposure(), j.BorrowFee.Rate, j.MarginSpread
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
	if err := cmp.Or(j.loadFees(), j.loadBorrowFees(), j.loadLimits()); err != nil {
		return err
	}
	if err := j.loadWeights(ctx); err != nil {
		return err
	}
	if err := j.chooseOpening(); err != nil {
		return err
	}
	j.sim, err = engine.NewSimulator(j.market, j.rules)
	if errors.Is(err, engine.ErrVolumes) {
		return fmt.Errorf("%s: %w", cmp.Or(j.Volumes, strings.Join(j.Data, ", "), "the market"), err)
	}
	return err
}

// chooseOpening opens the accounts at ScoreFrom, or else at the first close at which every strategy has had a target.
func (j *job) chooseOpening() (err error) {
	if j.isGiven("score-from") {
		j.rules.ScoreFrom, err = j.market.CloseAt(j.ScoreFrom, j.DateFormat)
		return err
	}
	if j.kind == SolveJob {
		return nil
	}
	grid, err := j.grid()
	if err != nil {
		return err
	}
	var entries []engine.Entry
	for _, block := range grid.Blocks() {
		entry, _ := grid.Entry(block.First) // parsing has checked it
		entries = append(entries, entry)
	}
	j.opening, j.opensFor = engine.Opening(j.market, j.rules, entries)
	switch {
	case j.opening < j.market.Periods():
		j.rules.ScoreFrom = j.opening
	case j.kind != NextJob:
		return option.Errorf("%s has no target to trade before the data's last close, so no period is left to score; leave it out, or give {ScoreFrom} to score it in cash", j.opensFor)
	}
	return nil
}
