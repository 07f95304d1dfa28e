// Package research sweeps many settings over one market, and asks whether the best of them is luck.
//
// A sweep is played as one or more shards, each a [Part], which [Sweep.Combine] turns into a [Result]. Parts
// keep a few numbers for each setting, and are combined only by operations whose order does not matter,
// so the result is the same to the bit however the work was divided.
package research

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/backtest/engine"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/metrics"
)

// A Grid lists the settings of a sweep, each a strategy with a value for every parameter.
// Its methods are called concurrently.
type Grid interface {
	Len() int
	Entry(index int) (engine.Entry, error)
}

// A Sweep is an experiment's settings, ready to play. See [Experiment.Sweep].
type Sweep struct {
	Experiment
	Simulator *engine.Simulator
	Grid      Grid
}

// A Shard is the share Index of Count, counted from 1. It holds every Count-th setting, so that
// shares take about as long as each other.
type Shard struct{ Index, Count int }

// Whole is the shard that holds every setting.
func Whole() Shard { return Shard{1, 1} }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr == nil && countErr == nil && index >= 1 && index <= count && count <= maxShards {
		return Shard{index, count}, nil
	}
	return Shard{}, fmt.Errorf("%q is not a shard; write I/N, with I from 1 to N and N up to %d", text, maxShards)
}

const maxShards = 1_000_000

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Len returns how many of some settings the shard holds.
func (s Shard) Len(settings int) int { return (settings + s.Count - s.Index) / s.Count }

// setting returns the index of the shard's i-th setting.
func (s Shard) setting(i int) int { return i*s.Count + s.Index - 1 }

// A Part is the outcome of one shard.
type Part struct {
	Shard  Shard
	Scores []Score
	// Failures is in the order of the settings.
	Failures []Failure
	// Benchmark is the outcome that leads were measured against. Of stored shards, only the first has it.
	Benchmark *engine.Outcome
	// Folds and Maxima are empty without validation.
	Folds  []Folds
	Maxima BootstrapMaxima
	// Picks and TestBenchmark, which is Benchmark opened at the first test window, are empty without [Windows].
	Picks         Picks
	TestBenchmark *engine.Outcome
}

// Play runs a shard's settings on all cores. It adds 1 to progress, unless that is nil, for each.
func (s Sweep) Play(ctx context.Context, shard Shard, progress *atomic.Int64) (*Part, error) {
	benchmark, err := s.playBenchmark(ctx)
	if err != nil {
		return nil, err
	}
	part := &Part{Shard: shard, Scores: make([]Score, shard.Len(s.Grid.Len())), Benchmark: benchmark}
	windows, err := s.startWindows(ctx, part)
	if err != nil {
		return nil, err
	}
	var test *bootstrap
	if s.validates() {
		part.Folds = make([]Folds, len(part.Scores))
		test = newBootstrap(benchmark.Growth, s.Rules.Seed)
	}
	scorers := make([]scorer, parallel.Workers())
	basis := s.basis()
	for i := range scorers {
		scorers[i] = scorer{sweep: s, basis: basis, part: part, windows: windows, resampler: resampler{bootstrap: test}}
		scorers[i].picks = noPicks(len(windows))
		if windows != nil && s.RankBy == byTurnover {
			scorers[i].moved = make([]float64, s.Simulator.Periods())
		}
	}
	err = parallel.For(ctx, len(part.Scores), func(ctx context.Context, worker, i int) error {
		if progress != nil {
			defer progress.Add(1)
		}
		return scorers[worker].play(ctx, i)
	})
	if err != nil {
		return nil, err
	}
	for _, w := range scorers {
		part.Maxima.merge(w.resampler.maxima)
		part.Picks.merge(w.picks)
		part.Failures = append(part.Failures, w.failures...)
	}
	sortFailures(part.Failures)
	return part, nil
}

// startWindows lays out any windows, and readies a part for them.
func (s Sweep) startWindows(ctx context.Context, part *Part) ([]Switch, error) {
	windows, err := s.Windows.layOut(s.Market, s.Rules.ScoreFrom, s.firstDelay())
	if windows == nil {
		return nil, err
	}
	if s, err = s.testing(windows); err != nil {
		return nil, err
	}
	part.Picks = noPicks(len(windows))
	part.TestBenchmark, err = s.playBenchmark(ctx)
	return windows, err
}

// MinValidatedPeriods is the fewest periods that can be validated: two in each fold.
const MinValidatedPeriods = 2 * foldCount

func (s Sweep) validates() bool { return s.Validate && s.Simulator.Periods() >= MinValidatedPeriods }

func (s Sweep) basis() metrics.Basis {
	return metrics.NewBasis(s.Market, s.Rules.ScoreFrom, s.RiskFree)
}

func (s Sweep) playBenchmark(ctx context.Context) (*engine.Outcome, error) {
	entry := s.Benchmark
	if entry.Label == "" {
		entry = s.Simulator.DefaultBenchmark()
	}
	return s.Simulator.Play(ctx, entry, engine.Recording{})
}

// A scorer plays and scores settings on one core, reusing its storage.
type scorer struct {
	sweep          Sweep
	basis          metrics.Basis
	part           *Part
	growth, excess []float64
	resampler      resampler
	failures       []Failure

	windows []Switch
	picks   Picks
	moved   []float64 // the turnover of each period, if the windows rank by turnover
	score   Score     // of a window
}

func (w *scorer) play(ctx context.Context, i int) error {
	entry, err := w.sweep.entry(w.part.Shard.setting(i))
	if err != nil {
		return err
	}
	outcome, err := w.sweep.Simulator.Play(ctx, entry, engine.Recording{Growth: w.growth, Moved: w.moved})
	if err != nil {
		return err
	}
	w.growth = outcome.Growth
	if outcome.Failure != nil {
		w.recordFailure(i, outcome)
		return nil
	}
	w.part.Scores[i] = newScore(outcome, w.basis)
	w.offerSetting(w.part.Shard.setting(i), outcome)
	if w.part.Folds != nil {
		w.part.Folds[i] = w.folds(w.growth)
		w.part.Scores[i].Lead = w.resampler.add(w.growth)
	}
	return nil
}
