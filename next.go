package backtest

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/ledger"
	"example.com/backtest/option"
	"example.com/backtest/reports"
)

// Next returns one strategy's newest target and, given Capital, the orders for it.
func Next(ctx context.Context, c Config) (*reports.Next, error) {
	return do(ctx, c, NextJob, func(j *job) (*reports.Next, error) {
		lineup, err := j.parseLineup()
		if err != nil {
			return nil, err
		}
		if count := len(lineup.specs) + len(j.Weights) + len(j.Exec); count != 1 {
			return nil, option.Invalid("Strategies", "next needs one online strategy and has %d; name it with {Strategies}, {Weights} or {Exec} (solve gives the hindsight weights)", count)
		}
		if err := j.load(ctx); err != nil {
			return nil, err
		}
		next := &reports.Next{Market: j.market, Rules: j.rules}
		if j.Capital != nil {
			if next.Account, err = j.openAccount(); err != nil {
				return nil, err
			}
		}
		if err := j.decide(ctx, lineup, next); err != nil {
			return nil, err
		}
		if next.Account != nil && next.Trades() {
			if next.Orders, err = next.Account.Trade(j.market.Periods(), next.Decision.Weights); err != nil {
				return nil, err
			}
		}
		j.console.Note(next.Lines()...)
		return next, next.WriteCSV(j.Stdout)
	})
}

func (j *job) decide(ctx context.Context, l lineup, next *reports.Next) error {
	entries, err := j.entries(ctx, l)
	if err != nil {
		return err
	}
	if err := j.plan(entries, false, 0); err != nil {
		return err
	}
	var held *engine.Account
	if next.Account != nil {
		held = &engine.Account{Values: next.Account.Values(), Cash: next.Account.Cash().InexactFloat64()}
	}
	var progress atomic.Int64
	defer j.console.Progress(&progress, int(j.sim.Work(entries[0], false)))()
	next.Label = entries[0].Label
	next.Decision, err = j.sim.Next(ctx, entries[0], held, &progress)
	return err
}

func (j *job) openAccount() (*ledger.Account, error) {
	terms := j.terms()
	terms.Live = true
	if j.Holdings != "" {
		terms.Holdings = make([]decimal.Decimal, len(j.market.Assets))
		err := j.readByAsset(j.Holdings, data.Shares, func(index int, row data.AssetValue) (err error) {
			if index < 0 {
				return option.Errorf("the data have no asset named %q; correct or remove the row, and give cash with {Capital}", row.Asset)
			}
			if terms.Holdings[index], err = parseAmount(row.Text); err != nil {
				return fmt.Errorf("the holding is %q; %w", row.Text, err)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return ledger.Open(j.market, terms)
}
