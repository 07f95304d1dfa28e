package main

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/reports"
	"example.com/backtest/strategies"
)

// runFlags are those of the main job.
type runFlags struct {
	input   inputFlags
	entries entryFlags
	rules   ruleFlags
	money   moneyFlags
	output  outputFlags

	benchmark   benchmarkFlags
	saveWeights bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "backtest --data prices.csv",
		Short: "Backtest online portfolio-selection strategies",
		Long: `Feed a file of prices to strategies period by period, set them against the best
constant-rebalanced portfolio in hindsight, and write wealth and regret reports.`,
		Example: `  backtest --data prices.csv
  backtest --data prices.csv -s ogd,olmar:window=10 --fee 10bp --rebalance weekly`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.run(cmd, &f) },
	}
	f.input.register(cmd)
	a.registerSpecs(cmd, &f.entries.lists, "the `SPECS` to run, as name:key=value, or a family, or all (default "+strategies.Default+")")
	f.entries.registerOwn(cmd)
	f.rules.register(cmd)
	f.benchmark.register(cmd)
	f.output.register(cmd)
	cmd.Flags().BoolVar(&f.saveWeights, "save-weights", false, "also write weights.csv")
	f.money.register(cmd, "also write trades.csv, for this `AMOUNT` of cash traded in whole lots")
	return cmd
}

func (a *app) run(cmd *cobra.Command, f *runFlags) error {
	if len(f.entries.lists) == 0 {
		f.entries.lists = []string{strategies.Default}
	}
	if err := cmp.Or(f.input.check(cmd), f.entries.parse(a.catalogue), f.money.check(cmd), f.output.parse()); err != nil {
		return err
	}
	folder, err := reports.OpenFolder(f.output.dir, inputPaths(cmd), f.output.formats...)
	if err != nil {
		return err
	}
	defer folder.Discard()
	ctx := cmd.Context()
	f.input.options.KeepPrices, f.input.options.SetAside = f.money.given, f.benchmark.name
	m, reading, err := a.load(ctx, &f.input)
	if err != nil {
		return err
	}
	result, err := a.play(ctx, f, m, folder)
	if err != nil {
		return err
	}
	return a.publish(ctx, reports.New(reports.Run{
		Result: result, Reading: reading, RiskFree: f.input.riskFree, Version: version(),
		Command: reproduction(cmd), Flags: effectiveFlags(cmd), Strategies: f.entries.describe(),
	}), folder, &f.output)
}

// play runs the strategies, streaming their weights and trades to the folder if those were asked for.
func (a *app) play(ctx context.Context, f *runFlags, m *data.Market, folder *reports.Folder) (*engine.Result, error) {
	defer a.timed("running")()
	entries, err := a.entries(ctx, &f.entries, m, &f.input)
	if err != nil {
		return nil, err
	}
	options := engine.Options{Progress: new(atomic.Int64)}
	if options.Rules, err = f.rules.resolve(m, &f.input); err != nil {
		return nil, err
	}
	if standard := engine.DefaultBenchmark(m, options.Rules); standard.Label == engine.MarketLabel {
		entries, _ = include(entries, standard)
	}
	benchmark, err := f.benchmark.resolve(ctx, a, m, options.Rules, &f.input, entries)
	if err != nil {
		return nil, err
	}
	entries, options.Benchmark = include(entries, benchmark)
	var streams []stream
	if f.saveWeights {
		streams = append(streams, reports.NewWeightsFile(folder, m))
	}
	if f.money.given {
		trades, err := reports.NewTradesFile(folder, m, f.money.terms(m, options.Rules))
		if err != nil {
			return nil, err
		}
		streams = append(streams, trades)
	}
	options.Watch = watchAll(streams)

	defer a.showProgress(options.Progress, len(entries)*m.Periods())()
	result, err := engine.Run(ctx, m, entries, options)
	for _, s := range streams {
		if err == nil {
			err = s.Finish()
		}
	}
	return result, err
}

// A stream is a file that is written while the run goes on.
type stream interface {
	Watch(index int, label string) func(engine.Holding) error
	Finish() error
}

func watchAll(streams []stream) func(int, string) func(engine.Holding) error {
	if len(streams) == 0 {
		return nil
	}
	return func(index int, label string) func(engine.Holding) error {
		watchers := make([]func(engine.Holding) error, len(streams))
		for i, s := range streams {
			watchers[i] = s.Watch(index, label)
		}
		return func(h engine.Holding) error {
			for _, watch := range watchers {
				if err := watch(h); err != nil {
					return err
				}
			}
			return nil
		}
	}
}
