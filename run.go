package backtest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/lineup"
	"example.com/backtest/internal/text"
	"example.com/backtest/ledger"
	"example.com/backtest/option"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/runreport"
	"example.com/backtest/research/diagnostics"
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
		if _, err := j.lineup.Specs(); err != nil { // before the data are read
			return nil, err
		}
		optional := runreport.Optional{
			Capacity: j.Impact > 0, Bindings: j.hasLimits(), Windows: j.Window != nil, Months: true,
			Signals: true, Factors: j.Factors != "",
		}
		names := runreport.FileNames(j.Format, optional)
		if j.SaveWeights {
			names = append(names, runreport.WeightsFile)
		}
		if j.Capital != nil {
			names = append(names, runreport.TradesFile)
		}
		out, err := j.openOutput(names)
		if err != nil {
			return nil, err
		}
		defer out.Discard()
		if err := j.load(ctx); err != nil {
			return nil, err
		}
		windows, err := j.stretches()
		if err != nil {
			return nil, err
		}
		specs, err := j.lineup.Specs()
		if err != nil {
			return nil, err
		}
		attribution, err := j.inputs.Attribution(j.sim.CashGrowth())
		if err != nil {
			return nil, err
		}
		result, signals, err := j.playAndDiagnose(ctx, specs, out.Folder)
		if err != nil {
			return nil, err
		}
		report := runreport.New(runreport.Run{
			Signals: signals, Attribution: attribution,
			Result: result, Windows: windows, Reading: j.inputs.Reading, RiskFree: j.RiskFree.Rate,
			Provenance: j.provenance(), Strategies: lineup.Describe(specs), OpensFor: j.opensFor, RankBy: j.RankBy, Draw: j.drawing,
		})
		return &Result{result, report}, out.Publish(ctx, report)
	})
}

// prepareRun returns all that a run plays: the specs' entries, and then the benchmarks.
func (j *job) prepareRun(ctx context.Context, specs []strategies.Spec) ([]engine.Entry, hindsight.Options, error) {
	entries := lineup.WithMarket(lineup.Entries(specs), j.sim)
	benchmark, err := j.benchmark(ctx, entries)
	if err != nil {
		return nil, hindsight.Options{}, err
	}
	entries, label := lineup.Include(entries, benchmark)
	j.drawing, err = j.lineup.Drawing(j.Draw, specs, entries)
	if err != nil {
		return nil, hindsight.Options{}, err
	}
	options := hindsight.Options{Benchmark: label, Switches: j.Switches, Progress: new(atomic.Int64)}
	return entries, options, lineup.CheckRunMemory(j.sim, entries, j.Switches)
}

// playAndDiagnose measures the signals on any cores that the strategies leave idle.
func (j *job) playAndDiagnose(ctx context.Context, specs []strategies.Spec, folder *output.Folder) (
	result *engine.Result, signals []*diagnostics.Signal, err error,
) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	diagnosed := make(chan error, 1)
	go func() {
		var err error
		signals, err = j.lineup.Diagnose(ctx, j.sim, slices.Concat(specs, j.benchmarkSpecs()), false)
		diagnosed <- err
	}()
	result, err = j.play(ctx, specs, folder)
	if err != nil {
		cancel()
	}
	err = cmp.Or(err, <-diagnosed)
	return result, signals, err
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
		weights, err := runreport.StreamWeights(folder, j.inputs.Market)
		if err != nil {
			return nil, err
		}
		streams = append(streams, weights)
	}
	if j.Capital != nil {
		trades, err := runreport.StreamTrades(folder, j.inputs.Market, j.terms())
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
	defer j.console.Progress(options.Progress, online*j.inputs.Market.Periods())()
	result, err := hindsight.RunOn(ctx, j.sim, entries, options)
	for _, s := range streams {
		if err == nil {
			err = s.Finish()
			j.console.Note(s.Notes()...)
		}
	}
	j.passOnNotes()
	return result, err
}

// terms returns the terms on which the ledger turns weights into orders.
func (j *job) terms() ledger.Terms {
	terms := ledger.Terms{Cash: *j.Capital, Lot: j.Lot, MinTrade: j.MinTrade, Fees: j.inputs.Rules.Fees(j.inputs.Market.Assets)}
	if j.kind == RunJob {
		terms.CashGrowth = j.sim.CashGrowth()
		terms.Opening = j.inputs.Rules.ScoreFrom
	}
	if j.inputs.Rules.HasLeverage() {
		terms.Leverage = &ledger.Leverage{BorrowFees: j.inputs.Rules.BorrowFees(j.inputs.Market.Assets), MarginSpread: j.MarginSpread}
	}
	if j.Impact > 0 {
		terms.Impact = j.sim.ImpactRate
	}
	return terms
}

// watchAll returns a watcher that passes each holding to every stream, or nil if there are no streams.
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

// splitWindow reads NAME=FROM..TO. Without a name, the range is the name.
func splitWindow(typed string) (name, from, to string, err error) {
	name, span, named := strings.Cut(typed, "=")
	if !named {
		span = name
	}
	from, to, isRange := strings.Cut(span, "..")
	if !isRange {
		to = from
	}
	name = strings.TrimSpace(name)
	if name == "" || strings.TrimSpace(span) == "" {
		err = errors.New("write a name and a range, as in crisis=2007-10..2009-03")
	}
	return name, from, to, err
}

func parseWindow(typed string) (string, error) {
	_, _, _, err := splitWindow(typed)
	return typed, err
}

// stretches finds the named stretches among the scored periods.
func (j *job) stretches() (windows []runreport.Window, err error) {
	for _, typed := range j.Window {
		name, from, to, _ := splitWindow(typed) // the flag has checked it
		first, last, err := j.inputs.Market.ClosesAround(from, to, j.DateFormat)
		first = max(first, j.inputs.Rules.ScoreFrom)
		switch {
		case err != nil:
			return nil, err
		case first >= last:
			return nil, option.Invalid("Window", "{Window} %s holds none of the scored periods", text.Quote(typed))
		case slices.ContainsFunc(windows, func(w runreport.Window) bool { return w.Name == name }):
			return nil, option.Invalid("Window", "{Window}: two are named %s", text.Quote(name))
		}
		windows = append(windows, runreport.Window{Name: name, From: first, To: last})
	}
	return windows, nil
}
