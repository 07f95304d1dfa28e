package backtest

import (
	"cmp"
	"context"
	"sync/atomic"

	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/ledger"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/runreport"
	"example.com/backtest/strategies"
)

// A Result is a finished run: every strategy's growth, and its report, whose Table has the metrics.
type Result struct {
	*engine.Result
	*runreport.Report
}

// Run plays strategies side by side against their benchmarks, and writes the reports.
func Run(ctx context.Context, c Config) (*Result, error) {
	return do(ctx, c, RunJob, func(j *job) (*Result, error) {
		if _, err := j.specs(); err != nil { // before the data are read
			return nil, err
		}
		names := runreport.FileNames(j.Format, runreport.Optional{Capacity: j.Impact > 0, Bindings: j.hasLimits(), Windows: j.Window != nil, Months: true})
		if j.SaveWeights {
			names = append(names, runreport.WeightsFile)
		}
		if j.Capital != nil {
			names = append(names, runreport.TradesFile)
		}
		folder, err := j.openFolder(j.inputPaths(), names)
		if err != nil {
			return nil, err
		}
		defer folder.Discard()
		if err := j.load(ctx); err != nil {
			return nil, err
		}
		windows, err := j.stretches()
		if err != nil {
			return nil, err
		}
		specs, err := j.specs()
		if err != nil {
			return nil, err
		}
		result, err := j.play(ctx, specs, folder)
		if err != nil {
			return nil, err
		}
		report := runreport.New(runreport.Run{
			Result: result, Windows: windows, Reading: j.reading, RiskFree: j.RiskFree.Rate,
			Provenance: j.provenance(), Strategies: describe(specs), OpensFor: j.opensFor, RankBy: j.RankBy,
		})
		return &Result{result, report}, j.publish(ctx, report, folder)
	})
}

// prepareRun returns all that a run plays, the specs' entries first.
func (j *job) prepareRun(ctx context.Context, specs []strategies.Spec) (entries []engine.Entry, options hindsight.Options, err error) {
	options = hindsight.Options{Switches: j.Switches, Progress: new(atomic.Int64)}
	entries, options.Benchmark, err = j.withBenchmarks(ctx, entriesOf(specs))
	if err == nil {
		err = j.planRun(entries)
	}
	return entries, options, err
}

// play runs the strategies, streaming their weights and trades to the folder if those were asked for.
func (j *job) play(ctx context.Context, specs []strategies.Spec, folder *output.Folder) (*engine.Result, error) {
	defer j.console.Timed("running")()
	entries, options, err := j.prepareRun(ctx, specs)
	if err != nil {
		return nil, err
	}
	var streams []*runreport.Stream
	if j.SaveWeights {
		weights, err := runreport.StreamWeights(folder, j.market)
		if err != nil {
			return nil, err
		}
		streams = append(streams, weights)
	}
	if j.Capital != nil {
		trades, err := runreport.StreamTrades(folder, j.market, j.terms())
		if err != nil {
			return nil, err
		}
		streams = append(streams, trades)
	}
	options.Watch = watchAll(streams)

	online := 0
	for _, entry := range entries {
		if entry.New != nil {
			online++
		}
	}
	defer j.console.Progress(options.Progress, online*j.market.Periods())()
	result, err := hindsight.RunOn(ctx, j.sim, entries, options)
	for _, s := range streams {
		if err == nil {
			err = s.Finish()
		}
	}
	return result, err
}

func (j *job) terms() ledger.Terms {
	terms := ledger.Terms{Cash: *j.Capital, Lot: j.Lot, MinTrade: j.MinTrade, Fees: j.rules.Fees(j.market.Assets)}
	if j.kind == RunJob {
		terms.CashGrowth, terms.Opening = j.sim.CashGrowth(), j.rules.ScoreFrom
	}
	if j.rules.HasLeverage() {
		terms.Leverage = &ledger.Leverage{BorrowFees: j.rules.BorrowFees(j.market.Assets), MarginSpread: j.MarginSpread}
	}
	if j.Impact > 0 {
		terms.Impact = j.sim.ImpactRate
	}
	return terms
}

func watchAll(streams []*runreport.Stream) func(int, string) func(engine.Holding) error {
	if len(streams) == 0 {
		return nil
	}
	return func(index int, label string) func(engine.Holding) error {
		own, others := streams[0].Watch(index, label), watchAll(streams[1:])
		if others == nil {
			return own
		}
		rest := others(index, label)
		return func(h engine.Holding) error { return cmp.Or(own(h), rest(h)) }
	}
}
