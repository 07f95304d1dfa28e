package backtest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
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
)

// Compare runs the same strategies on each element of Data by itself, ranks and tests them, and writes the reports.
func Compare(ctx context.Context, c Config) (*comparereport.Report, error) {
	return do(ctx, c, CompareJob, func(j *job) (*comparereport.Report, error) {
		rankBy := cmp.Or(j.RankBy, research.ByWealth)
		if rankBy == research.ByDeflatedSharpe {
			return nil, option.Invalid("RankBy", "{RankBy} %v is a measure of a sweep; choose another, such as sharpe", rankBy)
		} else if j.Market != nil {
			return nil, option.Invalid("Market", "{Market} is one data set; name each data set in {Data}")
		}
		specs, err := j.lineup.Specs()
		if err != nil {
			return nil, err
		}
		names, err := inputs.DataSetNames(j.Data)
		if err != nil {
			return nil, err
		}
		out, err := j.openOutput(comparereport.FileNames(j.Format))
		if err != nil {
			return nil, err
		}
		defer out.Discard()
		sets, against, err := j.playDataSets(ctx, names)
		if err != nil {
			return nil, err
		}
		report := comparereport.New(comparereport.Comparison{
			DataSets: sets, RankBy: rankBy, Against: against, Provenance: j.provenance("compare"), Strategies: lineup.Describe(specs),
		})
		return report, out.Publish(ctx, report)
	})
}

// playDataSets plays as many data sets at once as there are cores, and their strategies share those cores. It
// also returns the label that Against stands for.
func (j *job) playDataSets(ctx context.Context, names []string) (sets []*comparereport.DataSet, against string, err error) {
	sets = make([]*comparereport.DataSet, len(names))
	notes := make([]bytes.Buffer, len(names)) // kept back, so that they appear in the order of the data sets
	chosen := make([]string, len(names))
	cores := make(chan struct{}, parallel.Workers())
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
			single.Data = j.Data[i : i+1]
			single.console = console.New(&notes[i], j.Quiet, j.Verbose, j.LogJSON)
			sets[i], chosen[i], err = single.playDataSet(ctx, names[i], cores)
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

func (j *job) playDataSet(ctx context.Context, name string, cores chan struct{}) (_ *comparereport.DataSet, against string, err error) {
	if err := j.load(ctx); err != nil {
		return nil, "", err
	}
	defer j.console.Timed("running")()
	specs, err := j.lineup.Specs()
	if err != nil {
		return nil, "", err
	}
	entries, options, err := j.prepareRun(ctx, specs)
	if err != nil {
		return nil, "", err
	}
	against, err = lineup.Against(j.Against, specs, entries)
	if err != nil {
		return nil, "", err
	}
	options.Cores = cores
	result, err := hindsight.RunOn(ctx, j.sim, entries, options)
	if err != nil {
		return nil, "", err
	}
	set, err := comparereport.NewDataSet(name, runreport.New(runreport.Run{
		Result: result, Reading: j.inputs.Reading, RiskFree: j.RiskFree.Rate, Strategies: lineup.Describe(specs), OpensFor: j.opensFor,
		Provenance: reports.Provenance{Version: version.String()},
	}))
	return set, against, err
}
