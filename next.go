package backtest

import (
	"context"
	"sync/atomic"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/ledger"
	"example.com/backtest/option"
	"example.com/backtest/reports/nextreport"
	"example.com/backtest/strategies"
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
		next := &nextreport.Report{Market: j.inputs.Market, Rules: j.inputs.Rules}
		if j.Capital != nil {
			if err := j.openAccount(next); err != nil {
				return nil, err
			}
		}
		if err := j.decide(ctx, next); err != nil {
			return nil, err
		}
		if next.Account != nil && next.Trades() {
			orders, err := next.Account.Trade(j.inputs.Market.Periods(), next.Decision.Weights)
			if err != nil {
				return nil, err
			}
			next.Orders = orders
		}
		j.console.Note(next.Lines()...)
		return next, next.WriteCSV(j.Stdout)
	})
}

func (j *job) soleEntry() (engine.Entry, error) {
	specs, err := j.lineup.Specs()
	if err != nil {
		return engine.Entry{}, err
	}
	if len(specs) != 1 {
		return engine.Entry{}, option.Invalid("Strategies", "next needs one online strategy and has %d%s; "+
			"name it with {Strategies}, {Weights} or {Exec} (solve gives the hindsight weights)", len(specs), inParentheses(specs))
	}
	return specs[0].Entry(), nil
}

func inParentheses(specs []strategies.Spec) string {
	var labels []string
	for _, spec := range specs {
		labels = append(labels, spec.Label)
	}
	if labels == nil {
		return ""
	}
	return " (" + text.List(labels) + ")"
}

func (j *job) decide(ctx context.Context, next *nextreport.Report) error {
	entry, err := j.soleEntry()
	if err != nil {
		return err
	}
	if err := j.sim.CheckMemory(entry, false, 0); err != nil {
		return err
	}
	request := engine.Request{Force: j.Force, Due: j.Due, Opens: j.opening == j.inputs.Market.Periods(), Progress: new(atomic.Int64)}
	if next.Account != nil {
		request.Account = &engine.Account{Values: next.Account.Values(), Cash: next.Account.Cash().InexactFloat64()}
	}
	defer j.console.Progress(request.Progress, j.inputs.Market.Periods())()
	next.Label = entry.Label
	next.Decision, err = j.sim.Next(ctx, entry, request)
	if err != nil {
		return err
	}
	j.passOnNotes()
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
	m := j.inputs.Market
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
		terms.Holdings, next.LeftAlone, err = j.inputs.ReadHoldings(j.Holdings)
		if err != nil {
			return err
		}
	}
	next.Account, err = ledger.Open(j.inputs.Market, terms)
	return err
}
