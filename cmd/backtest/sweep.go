package main

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/backtest/reports"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

type sweepFlags struct {
	input      inputFlags
	lists      []string
	rules      ruleFlags
	benchmark  benchmarkFlags
	rankBy     research.Ranking
	output     outputFlags
	shard      research.Shard
	noValidate bool
}

func (a *app) sweepCommand() *cobra.Command {
	f := sweepFlags{shard: research.Whole()}
	cmd := &cobra.Command{
		Use:   "sweep --data FILE -s GRID",
		Short: "Run a grid of settings, and test whether the best one is luck",
		Long: `Run a grid of settings, and test whether the best one is luck. A value may be a list
5/10/20, a range of whole numbers 3..30, or N points 0.1..1@N (0.001..1@Nlog for log spacing).`,
		Example: `  backtest sweep --data prices.csv -s olmar:window=3..30:eps=1..100@20log --fee 10bp
  backtest sweep --data prices.csv -s eg:eta=0.001..1@1000log --shard 3/8 --out shards/3`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.sweep(cmd, &f) },
	}
	f.input.register(cmd)
	a.registerSpecs(cmd, &f.lists, "the `GRID`: specs whose values may be lists or ranges; may be repeated")
	f.rules.register(cmd)
	f.benchmark.register(cmd)
	parsedFlag(cmd.Flags(), &f.rankBy, "rank-by", "sharpe", research.ParseRanking, "the `MEASURE` that picks the winner: sharpe, wealth, calmar, sortino, drawdown, or any column of the summary")
	completeWith(cmd, "rank-by", research.RankingNames()...)
	f.output.register(cmd)
	parsedFlag(cmd.Flags(), &f.shard, "shard", "", research.ParseShard, "run only share `I/N` of the settings, for backtest merge to join")
	cmd.Flags().BoolVar(&f.noValidate, "no-validate", false, "skip the tests of overfitting")
	return cmd
}

func (a *app) sweep(cmd *cobra.Command, f *sweepFlags) error {
	if err := cmp.Or(f.input.check(cmd), f.output.parse()); err != nil {
		return err
	}
	grid, err := a.catalogue.ParseGrid(f.lists...)
	if len(f.lists) == 0 || err == nil && grid.Len() == 0 {
		return usage("no grid; give one with -s, such as olmar:window=3..30")
	} else if err != nil {
		return usageError{err}
	}
	sharded := cmd.Flags().Changed("shard")
	if sharded && !cmd.Flags().Changed("out") { // or each shard would replace the last
		f.output.dir = fmt.Sprintf("backtest-shard-%d-of-%d", f.shard.Index, f.shard.Count)
	}
	if err := f.keepOtherShard(); err != nil {
		return err
	}
	folder, err := reports.OpenFolder(f.output.dir, inputPaths(cmd), f.output.formats...)
	if err != nil {
		return err
	}
	defer folder.Discard()

	ctx := cmd.Context()
	f.input.options.SetAside = f.benchmark.name
	e := research.Experiment{Specs: f.lists, RankBy: f.rankBy, RiskFree: f.input.riskFree, Validate: !f.noValidate, Command: reproduction(cmd, "shard")}
	if e.Market, e.Reading, err = a.load(ctx, &f.input); err != nil {
		return err
	}
	if e.Rules, err = f.rules.resolve(e.Market, &f.input); err != nil {
		return err
	}
	if e.Benchmark, err = f.benchmark.resolve(ctx, a, e.Market, e.Rules, &f.input, nil); err != nil {
		return err
	}
	sweep, err := e.Sweep(grid)
	if err != nil {
		return err
	}
	part, err := a.playShard(ctx, sweep, f.shard)
	if err != nil {
		return err
	}
	if sharded {
		return a.saveShard(folder, f, e, part)
	}
	r, err := a.combine(ctx, e, sweep, grid, []*research.Part{part}, effectiveFlags(cmd))
	if err != nil {
		return err
	}
	return a.publish(ctx, r, folder, &f.output)
}

// keepOtherShard refuses to put a shard in the place of one of its siblings.
func (f *sweepFlags) keepOtherShard() error {
	if stored, err := research.StoredShard(f.output.dir); err == nil && stored.Count == f.shard.Count && stored != f.shard {
		return fmt.Errorf("%s holds shard %v; give each shard its own --out", f.output.dir, stored)
	}
	return nil
}

func (a *app) playShard(ctx context.Context, sweep research.Sweep, shard research.Shard) (*research.Part, error) {
	defer a.timed("sweeping")()
	var progress atomic.Int64
	defer a.showProgress(&progress, shard.Len(sweep.Settings.Len()))()
	return sweep.Play(ctx, shard, &progress)
}

func (a *app) saveShard(folder *reports.Folder, f *sweepFlags, e research.Experiment, part *research.Part) error {
	header, err := folder.Create(research.HeaderFile)
	if err != nil {
		return err
	}
	body, err := folder.Create(research.BodyFile)
	if err != nil {
		return err
	}
	if err := cmp.Or(research.Save(header, body, e, part), f.keepOtherShard()); err != nil {
		return err
	}
	if err := folder.Commit(); err != nil {
		return err
	}
	a.log.Info().Msgf("Shard %v: %s. Join all %d with backtest merge.", f.shard, f.output.dir, f.shard.Count)
	return nil
}

// combine validates a sweep's parts and measures them for its report.
func (a *app) combine(ctx context.Context, e research.Experiment, sweep research.Sweep, grid *strategies.Grid, parts []*research.Part, flags []reports.Setting) (report, error) {
	defer a.timed("validating")()
	result, err := sweep.Combine(ctx, parts)
	if err != nil {
		return nil, err
	}
	if e.Validate && result.Validation == nil {
		a.log.Info().Msgf("Not validated: that needs %d periods.", research.MinValidatedPeriods)
	}
	s := reports.Sweep{Result: result, Experiment: e, Version: version(), Flags: flags, Label: func(setting int) string {
		spec, _ := grid.At(setting) // it has been played
		return spec.Label
	}}
	for _, block := range grid.Blocks() {
		b := reports.Block{Spec: block.Spec, First: block.First, Len: block.Len}
		for _, axis := range block.Axes {
			b.Axes = append(b.Axes, reports.Axis{Name: axis.Name, Len: axis.Len, Value: axis.Value})
		}
		s.Blocks = append(s.Blocks, b)
	}
	return reports.NewSweep(s), nil
}
