package backtest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/console"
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
func Compare(ctx context.Context, c Config) (*comparereport.Report, error) {
	return do(ctx, c, CompareJob, func(j *job) (*comparereport.Report, error) {
		rankBy := cmp.Or(j.RankBy, research.ByWealth)
		if rankBy == research.ByDeflatedSharpe {
			return nil, option.Invalid("RankBy", "{RankBy} %v is a measure of a sweep; choose another, such as sharpe", rankBy)
		} else if j.Market != nil {
			return nil, option.Invalid("Market", "{Market} is one data set; name each data set in {Data}")
		}
		specs, err := j.specs()
		if err != nil {
			return nil, err
		}
		names, err := dataSetNames(j.Data)
		if err != nil {
			return nil, err
		}
		folder, err := j.openFolder(j.inputPaths(), comparereport.FileNames(j.Format))
		if err != nil {
			return nil, err
		}
		defer folder.Discard()
		sets, against, err := j.playDataSets(ctx, names)
		if err != nil {
			return nil, err
		}
		report := comparereport.New(comparereport.Comparison{
			DataSets: sets, RankBy: rankBy, Against: against, Provenance: j.provenance("compare"), Strategies: describe(specs),
		})
		return report, j.publish(ctx, report, folder)
	})
}

// playDataSets has a data set in progress for each core, and their strategies take turns on the cores. It
// returns the label that Against stands for.
func (j *job) playDataSets(ctx context.Context, names []string) (sets []*comparereport.DataSet, against string, err error) {
	sets = make([]*comparereport.DataSet, len(names))
	notes, chosen, cores := make([]bytes.Buffer, len(names)), make([]string, len(names)), make(chan struct{}, parallel.Workers())
	var done atomic.Int64
	var alone sync.RWMutex // for a data set that does not fit the memory beside others
	stop := j.console.Progress(&done, len(names))
	err = parallel.For(ctx, len(names), func(ctx context.Context, _, i int) (err error) {
		defer done.Add(1)
		play := func(turn sync.Locker) (err error) {
			turn.Lock()
			defer turn.Unlock()
			notes[i].Reset()
			single := *j
			single.Data, single.console = j.Data[i:i+1], console.New(&notes[i], j.Quiet, j.Verbose, j.LogJSON)
			sets[i], chosen[i], err = single.playDataSet(ctx, names[i], cores)
			return err
		}
		err = play(alone.RLocker())
		if _, short := errors.AsType[memory.Shortage](err); short && isOnDisk(j.Data[i]) {
			err = play(&alone)
		}
		if err != nil {
			return fmt.Errorf("on the data set %s: %w", text.Quote(names[i]), err)
		}
		return nil
	})
	stop()
	for i := range notes {
		_, _ = notes[i].WriteTo(j.Stderr) // as for any note
	}
	return sets, chosen[0], err
}

// isOnDisk reports whether data can be read twice.
func isOnDisk(path string) bool {
	path, _ = data.SplitPath(path)
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || info.Mode().IsRegular())
}

func (j *job) playDataSet(ctx context.Context, name string, cores chan struct{}) (_ *comparereport.DataSet, against string, err error) {
	if err := j.load(ctx); err != nil {
		return nil, "", err
	}
	defer j.console.Timed("running")()
	specs, err := j.specs()
	if err != nil {
		return nil, "", err
	}
	entries, options, err := j.prepareRun(ctx, specs)
	if err != nil {
		return nil, "", err
	}
	if against, err = j.against(specs, entries); err != nil {
		return nil, "", err
	}
	options.Cores = cores
	result, err := hindsight.RunOn(ctx, j.sim, entries, options)
	if err != nil {
		return nil, "", err
	}
	set, err := comparereport.NewDataSet(name, runreport.New(runreport.Run{
		Result: result, Reading: j.reading, RiskFree: j.RiskFree.Rate, Strategies: describe(specs), OpensFor: j.opensFor,
		Provenance: reports.Provenance{Version: version.String()},
	}))
	return set, against, err
}

// against returns the label that Against names, in full or without its parameters. Without one, it returns that of
// the first strategy that is not built in, if there is any.
func (j *job) against(specs []strategies.Spec, entries []engine.Entry) (string, error) {
	name := j.Against
	if name == "" {
		for _, spec := range specs {
			if spec.Definition.IsOwn() {
				return spec.Label, nil
			}
		}
		return "", nil
	}
	traded := labels(slices.DeleteFunc(slices.Clone(entries), func(e engine.Entry) bool { return e.New == nil }))
	if i := indexFold(traded, name); i >= 0 {
		return traded[i], nil
	}
	named := slices.DeleteFunc(slices.Clone(traded), func(label string) bool {
		return !strings.HasPrefix(strings.ToLower(label), strings.ToLower(name)+":")
	})
	if len(named) != 1 {
		return "", option.Invalid("Against", "{Against} %q is not one of the strategies that are ranked; choose from %s", name, text.List(traded))
	}
	return named[0], nil
}
