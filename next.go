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
	"example.com/backtest/reports/nextreport"
)

// Next returns one strategy's newest target and, given Capital, the orders for it.
func Next(ctx context.Context, c Config) (*nextreport.Report, error) {
	return do(ctx, c, NextJob, func(j *job) (*nextreport.Report, error) {
		if _, err := j.soleEntry(); err != nil { // before the data are read
			return nil, err
		}
		if err := j.load(ctx); err != nil {
			return nil, err
		}
		next := &nextreport.Report{Market: j.market, Rules: j.rules}
		if j.Capital != nil {
			if err := j.openAccount(next); err != nil {
				return nil, err
			}
		}
		if err := j.decide(ctx, next); err != nil {
			return nil, err
		}
		if next.Account != nil && next.Trades() {
			var err error
			if next.Orders, err = next.Account.Trade(j.market.Periods(), next.Decision.Weights); err != nil {
				return nil, err
			}
		}
		j.console.Note(next.Lines()...)
		return next, next.WriteCSV(j.Stdout)
	})
}

func (j *job) soleEntry() (engine.Entry, error) {
	specs, err := j.specs()
	if err != nil {
		return engine.Entry{}, err
	}
	if len(specs) != 1 {
		return engine.Entry{}, option.Invalid("Strategies", "next needs one online strategy and has %d; name it with {Strategies}, {Weights} or {Exec} (solve gives the hindsight weights)", len(specs))
	}
	return specs[0].Entry(), nil
}

func (j *job) decide(ctx context.Context, next *nextreport.Report) error {
	entry, err := j.soleEntry()
	if err != nil {
		return err
	}
	if err := j.plan([]engine.Entry{entry}, false, 0); err != nil {
		return err
	}
	request := engine.Request{Force: j.Force, Due: j.Due, Opens: j.opening == j.market.Periods(), Progress: new(atomic.Int64)}
	if next.Account != nil {
		request.Account = &engine.Account{Values: next.Account.Values(), Cash: next.Account.Cash().InexactFloat64()}
	}
	defer j.console.Progress(request.Progress, j.market.Periods())()
	next.Label = entry.Label
	if next.Decision, err = j.sim.Next(ctx, entry, request); err != nil {
		return err
	}
	if next.Decision.Trades() && !j.Force {
		next.Splits = j.lastSplits()
	}
	if next.Splits != nil {
		next.Decision.Weights = next.Decision.Held
	}
	return nil
}

// lastSplits returns the moves at the last close that look like splits. Even adjusted prices may have one, if
// that row was added to an older download.
func (j *job) lastSplits() (splits []nextreport.Split) {
	m := j.market
	for asset, relative := range m.Row(m.Periods()) {
		if ratio := data.SplitRatio(relative); ratio != "" {
			splits = append(splits, nextreport.Split{Asset: asset, Relative: relative, Ratio: ratio})
		}
	}
	return splits
}

func (j *job) openAccount(next *nextreport.Report) (err error) {
	terms := j.terms()
	terms.Live = true
	if j.Holdings != "" {
		if terms.Holdings, next.LeftAlone, err = j.readHoldings(); err != nil {
			return err
		}
	}
	next.Account, err = ledger.Open(j.market, terms)
	return err
}

// readHoldings returns the shares of each of the market's assets, and the other holdings, which Exclude must name.
func (j *job) readHoldings() (shares []decimal.Decimal, leftAlone []string, err error) {
	shares = make([]decimal.Decimal, len(j.market.Assets))
	err = j.readByAsset(j.Holdings, data.Shares, func(index int, row data.AssetValue) (err error) {
		switch {
		case index < 0 && indexFold(j.Exclude, row.Asset) >= 0:
			leftAlone = append(leftAlone, row.Asset)
		case index < 0:
			return option.Errorf("the data have no asset named %q; correct the row, leave that holding alone with {Exclude}, or give cash with {Capital}", row.Asset)
		default:
			if shares[index], err = parseSignedAmount(row.Text); err != nil {
				return fmt.Errorf("the holding is %q; %w", row.Text, err)
			}
			if shares[index].IsNegative() && !j.rules.HasLeverage() {
				return option.Errorf("the holding is %q; a short position needs {Short}", row.Text)
			}
		}
		return nil
	})
	for _, name := range j.Exclude {
		if err == nil && !j.reading.Saw(name) && indexFold(leftAlone, name) < 0 {
			err = option.Invalid("Exclude", "{Exclude}: neither the data nor the holdings have an asset named %q", name)
		}
	}
	return shares, leftAlone, err
}
