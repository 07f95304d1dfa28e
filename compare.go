package backtest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/console"
	"example.com/backtest/internal/inputs"
	"example.com/backtest/internal/lineup"
	"example.com/backtest/internal/memory"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/version"
	"example.com/backtest/option"
	"example.com/backtest/reports"
	"example.com/backtest/reports/comparereport"
	"example.com/backtest/reports/runreport"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// Compare runs the same strategies on each element of Data by itself, ranks and tests them, and writes the reports.
// With Tune, Strategies may hold grids. The setting of each is then chosen on the first part of each data set.
func Compare(ctx context.Context, c Config) (*comparereport.Report, error) {
	return do(ctx, c, CompareJob, func(j *job) (*comparereport.Report, error) {
		j.RankBy = cmp.Or(j.RankBy, research.ByWealth)
		if j.RankBy == research.ByDeflatedSharpe {
			return nil, option.Invalid("RankBy", "{RankBy} %v is a measure of a sweep; choose another, such as sharpe", j.RankBy)
		} else if j.Market != nil {
			return nil, option.Invalid("Market", "{Market} is one data set; name each data set in {Data}")
		}
		names, err := inputs.DataSetNames(j.Data, j.DataSetNames)
		if err != nil {
			return nil, err
		}
		specs, err := j.comparedSpecs()
		if err != nil {
			return nil, err
		}
		out, err := j.openOutput(comparereport.FileNames(j.Format, comparereport.Optional{Tuned: j.isGiven("tune")}))
		if err != nil {
			return nil, err
		}
		defer out.Discard()
		sets, roles, err := j.playDataSets(ctx, names)
		if err != nil {
			return nil, err
		}
		if !j.isGiven("tune") {
			specs = roles.played // the default rules depend on the signals, which have now been read
		}
		report := comparereport.New(comparereport.Comparison{
			DataSets: sets, RankBy: j.RankBy, Against: roles.against, Draw: roles.draw, BenchmarkAsked: j.isGiven("benchmark"),
			Provenance: j.provenance("compare"), Strategies: specs,
		})
		return report, out.Publish(ctx, report)
	})
}

// comparedSpecs checks the specs before any data are read, and describes them.
func (j *job) comparedSpecs() ([]reports.StrategyInfo, error) {
	if j.isGiven("tune") {
		if err := j.checkTuning(); err != nil {
			return nil, err
		}
		return j.lineup.DescribeGrids()
	}
	specs, err := j.lineup.Specs()
	return lineup.Describe(specs), err
}

// roles holds the strategies that were played, and the labels that Against and Draw stand for.
type roles struct {
	played  []reports.StrategyInfo
	against string
	draw    reports.Drawing
}

// A pool is the cores that the data sets share. A sweep uses them all, so only one data set is tuned at a time.
type pool struct {
	cores  chan struct{}
	tuning sync.Mutex
}

// playDataSets plays as many data sets at once as there are cores, and their strategies share those cores.
func (j *job) playDataSets(ctx context.Context, names []string) (sets []*comparereport.DataSet, _ roles, err error) {
	signals, err := inputs.SignalsByDataSet(j.Signal, names)
	if err != nil {
		return nil, roles{}, err
	}
	sets = make([]*comparereport.DataSet, len(names))
	notes := make([]bytes.Buffer, len(names)) // kept back, so that they appear in the order of the data sets
	chosen := make([]roles, len(names))
	shared := &pool{cores: make(chan struct{}, parallel.Workers())}
	var done atomic.Int64
	var alone sync.RWMutex // a data set that does not fit the memory beside the others is played again with the write lock
	stop := j.console.Progress(&done, len(names))
	err = parallel.For(ctx, len(names), func(ctx context.Context, _, i int) (err error) {
		defer done.Add(1)
		play := func(turn sync.Locker) (err error) {
			turn.Lock()
			defer turn.Unlock()
			notes[i].Reset()
			single := *j
			single.Data, single.dataSet = j.Data[i:i+1], names[i]
			single.Signal = signals[i]
			single.console = console.New(&notes[i], j.Quiet, j.Verbose, j.LogJSON)
			sets[i], chosen[i], err = single.playDataSet(ctx, shared)
			return err
		}
		err = play(alone.RLocker())
		if _, short := errors.AsType[memory.Shortage](err); short && inputs.IsOnDisk(j.Data[i]) {
			err = play(&alone)
		}
		if err != nil {
			return fmt.Errorf("on the data set %s: %w", text.Quote(names[i]), err)
		}
		return nil
	})
	stop()
	for i := range notes {
		_, _ = notes[i].WriteTo(j.Stderr) // a note that cannot be written does not fail the job
	}
	return sets, chosen[0], err
}

func (j *job) playDataSet(ctx context.Context, shared *pool) (_ *comparereport.DataSet, r roles, err error) {
	if err := j.load(ctx); err != nil {
		return nil, r, err
	}
	var specs []strategies.Spec
	var tuning *comparereport.Tuning
	if j.isGiven("tune") {
		specs, tuning, err = j.tune(ctx, &shared.tuning)
	} else {
		specs, err = j.lineup.Specs()
	}
	if err != nil {
		return nil, r, err
	}
	defer j.console.Timed("running")()
	entries, options, err := j.prepareRun(ctx, specs)
	if err != nil {
		return nil, r, err
	}
	r.played, r.draw = lineup.Describe(specs), j.drawing
	r.against, err = lineup.Against(j.Against, specs, entries)
	if err != nil {
		return nil, r, err
	}
	options.Cores = shared.cores
	result, err := hindsight.RunOn(ctx, j.sim, entries, options)
	if err != nil {
		return nil, r, err
	}
	j.passOnNotes()
	signals, err := j.lineup.Diagnose(ctx, j.sim, slices.Concat(specs, j.benchmarkSpecs()), true)
	if err != nil {
		return nil, r, err
	}
	set, err := comparereport.NewDataSet(j.dataSet, runreport.New(runreport.Run{
		Result: result, Reading: j.inputs.Reading, RiskFree: j.RiskFree.Rate, Strategies: r.played, OpensFor: j.opensFor,
		Provenance: reports.Provenance{Version: version.String()}, Signals: signals,
	}))
	if err != nil {
		return nil, r, err
	}
	set.Tuning = tuning
	return set, r, nil
}
