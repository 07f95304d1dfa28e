package backtest

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"example.com/backtest/internal/inputs"
	"example.com/backtest/internal/lineup"
	"example.com/backtest/internal/publish"
	"example.com/backtest/internal/version"
	"example.com/backtest/option"
	"example.com/backtest/reports/sweepreport"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// A SweepResult is a finished sweep: every setting's score, and its report.
type SweepResult struct {
	*research.Result
	*sweepreport.Report
}

// Sweep runs the grid in Strategies, tests whether its winner is luck, and writes the reports. Given a Shard,
// it only stores that share for [Merge], and returns nil.
func Sweep(ctx context.Context, c Config) (*SweepResult, error) {
	return do(ctx, c, SweepJob, func(j *job) (*SweepResult, error) {
		grid, err := j.lineup.Grid() // before the data are read
		if len(j.Strategies) == 0 || err == nil && grid.Len() == 0 {
			return nil, option.Invalid("Strategies", "no grid; give one with {Strategies}, such as olmar:window=3..30")
		} else if err != nil {
			return nil, err
		}
		optional := sweepreport.Optional{Validation: !j.NoValidate || j.windows().Given(), Bindings: j.hasLimits()}
		names := sweepreport.FileNames(j.Format, optional)
		if j.isGiven("shard") {
			names = []string{research.HeaderFile, research.BodyFile}
			// By default each shard has its own folder, or it would replace the last.
			j.Out = cmp.Or(j.Out, fmt.Sprintf("backtest-shard-%d-of-%d", j.Shard.Index, j.Shard.Count))
			if err := j.keepOtherShard(); err != nil {
				return nil, err
			}
		}
		out, err := j.openOutput(names)
		if err != nil {
			return nil, err
		}
		defer out.Discard()
		e, err := j.experiment(ctx)
		if err != nil {
			return nil, err
		}
		grid, err = j.lineup.Grid() // now with the rows of any files of weights
		if err != nil {
			return nil, err
		}
		if err := lineup.CheckSweepMemory(j.sim, grid, cmp.Or(j.Shard, research.Whole())); err != nil {
			return nil, err
		}
		sweep := research.Sweep{Experiment: e, Simulator: j.sim, Grid: grid}
		part, err := j.playShard(ctx, sweep)
		if err != nil {
			return nil, err
		}
		j.passOnNotes()
		if j.isGiven("shard") {
			return nil, j.saveShard(out, e, part)
		}
		return j.combine(ctx, out, sweep, grid, []*research.Part{part})
	})
}

// Merge joins the folders of all the shards of a sweep into its report.
func Merge(ctx context.Context, dirs []string, c Config) (*SweepResult, error) {
	return do(ctx, c, MergeJob, func(j *job) (*SweepResult, error) {
		if len(dirs) == 0 {
			return nil, option.Invalid("dirs", "no shards; name the folder of each, such as shards/*")
		}
		var shardFiles []string
		for _, dir := range dirs {
			shardFiles = append(shardFiles, filepath.Join(dir, research.HeaderFile), filepath.Join(dir, research.BodyFile))
		}
		e, parts, err := research.Load(dirs)
		if err != nil {
			return nil, err
		}
		optional := sweepreport.Optional{Validation: e.Validate || e.Windows.Given(), Bindings: e.Rules.HasLimits()}
		out, err := j.openOutput(sweepreport.FileNames(j.Format, optional), shardFiles...)
		if err != nil {
			return nil, err
		}
		defer out.Discard()
		grid, err := j.storedGrid(ctx, e)
		if err != nil {
			return nil, err
		}
		sweep, err := e.Sweep(grid)
		if err != nil {
			return nil, err
		}
		j.flags = new(Config).Flags(SweepJob) // the report records the flags of the sweep, and not those of the merge
		if err := j.flags.Parse(e.Command); err != nil {
			return nil, fmt.Errorf("the shards' own command: %w", err)
		}
		return j.combine(ctx, out, sweep, grid, parts)
	})
}

// storedGrid returns the settings of a sweep's shards. For safety, it never runs a program or reads a file just
// because a shard names it: the user has to give those again.
func (j *job) storedGrid(ctx context.Context, e research.Experiment) (*strategies.Grid, error) {
	j.Strategies = e.Specs
	j.Long, j.Short = new(e.Rules.Sides().Long), e.Rules.Sides().Short
	if err := j.declare(ctx, nil); err != nil {
		return nil, err
	}
	if at := slices.Index(e.Command, "--weights"); at >= 0 && at+1 < len(e.Command) && len(j.Weights) == 0 {
		return nil, option.Invalid("Weights", "the walk-forward has to replay the sweep's files of weights; "+
			"give them again, as in {Weights} %q", e.Command[at+1])
	}
	if len(j.Weights)+len(e.Market.Signals) > 0 {
		stored, err := inputs.FromShards(e, j.dataOptions(), j.console)
		if err != nil {
			return nil, err
		}
		j.inputs = stored
		if err := j.loadWeights(ctx); err != nil {
			return nil, err
		}
	}
	if e.EarlierFormat != 0 {
		j.lineup.Catalogue.GroupAsIn(e.EarlierFormat)
	}
	grid, err := j.lineup.Grid()
	if at := slices.Index(e.Command, "--program"); err != nil && at >= 0 && at+1 < len(e.Command) {
		return nil, option.Invalid("Program", "the walk-forward has to run the sweep's own programs; "+
			"give them again, as in {Program} %q", e.Command[at+1])
	}
	return grid, err
}

func (j *job) experiment(ctx context.Context) (e research.Experiment, err error) {
	if err := j.load(ctx); err != nil {
		return e, err
	}
	e = research.Experiment{
		Market: j.inputs.Market, Reading: j.inputs.Reading, Rules: j.inputs.Rules, Specs: j.Strategies,
		RankBy: j.RankBy, Windows: j.windows(),
		RiskFree: j.RiskFree.Rate, Validate: !j.NoValidate, Command: j.command("sweep"), OpensFor: j.opensFor,
	}
	e.Benchmark, err = j.benchmark(ctx, nil)
	return e, err
}

func (j *job) windows() research.Windows {
	return research.Windows{Train: j.Train, Test: j.Test, Expanding: j.Expanding}
}

// keepOtherShard refuses to put a shard in the place of one of its siblings.
func (j *job) keepOtherShard() error {
	if stored, err := research.StoredShard(j.outPath()); err == nil && stored.Count == j.Shard.Count && stored != j.Shard {
		return option.Errorf("%s holds shard %v; give each shard its own {Out}", j.outPath(), stored)
	}
	return nil
}

func (j *job) playShard(ctx context.Context, sweep research.Sweep) (*research.Part, error) {
	defer j.console.Timed("sweeping")()
	var progress atomic.Int64
	shard := cmp.Or(j.Shard, research.Whole())
	defer j.console.Progress(&progress, shard.Len(sweep.Grid.Len()))()
	return sweep.Play(ctx, shard, &progress)
}

func (j *job) saveShard(out publish.Destination, e research.Experiment, part *research.Part) error {
	header, err := out.Folder.Create(research.HeaderFile)
	if err != nil {
		return err
	}
	body, err := out.Folder.Create(research.BodyFile)
	if err != nil {
		return err
	}
	if err := cmp.Or(research.Save(header, body, e, part), j.keepOtherShard()); err != nil {
		return err
	}
	out.Folder.Durable = true // it may be hours of work
	if err := out.Commit(); err != nil {
		return err
	}
	j.console.Note(fmt.Sprintf("Shard %v: %s. Join all %d with backtest merge.", j.Shard, j.outPath(), j.Shard.Count))
	return nil
}

// combine validates a sweep's parts, and publishes its report.
func (j *job) combine(ctx context.Context, out publish.Destination, sweep research.Sweep, grid *strategies.Grid,
	parts []*research.Part,
) (*SweepResult, error) {
	stop := j.console.Timed("validating")
	result, err := sweep.Combine(ctx, parts)
	if err != nil {
		return nil, err
	}
	stop()
	if sweep.Validate && result.Validation == nil {
		j.console.Note(fmt.Sprintf("Not validated: that needs %d periods.", research.MinValidatedPeriods))
	}
	benchmark := j.lineup.BenchmarkSpecs(lineup.Benchmark{Name: result.Benchmark.Label}, sweep.Market) // a merge has only its label
	signals, err := j.lineup.Diagnose(ctx, sweep.Simulator, slices.AppendSeq(benchmark, grid.Corners()), true)
	if err != nil {
		return nil, err
	}
	label := func(setting int) string {
		spec, _ := grid.At(setting) // it has been played, so it is valid
		return spec.Label
	}
	var caveats []string
	if len(result.Failures) > 0 {
		caveats = []string{research.DescribeFailures(result.Failures, grid)}
		j.console.Note("Note: " + caveats[0])
	}
	report := sweepreport.New(sweepreport.Sweep{
		Result: result, Experiment: sweep.Experiment, Blocks: grid.Blocks(), Label: label, Signals: signals, Caveats: caveats,
		Version: version.String(), Flags: publish.FlagValues(j.flags),
	})
	return &SweepResult{result, report}, out.Publish(ctx, report)
}
