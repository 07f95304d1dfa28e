// Package research sweeps many settings over one market, and asks whether the best of them is luck.
//
// A sweep is played as one or more shards, each a [Part], which [Combine] turns into a [Result]. Parts
// keep a few numbers for each setting, and are combined only by operations whose order does not matter,
// so the result is the same to the bit however the work was divided.
package research

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
)

// Settings is the strategies of a sweep. Its methods are called concurrently.
type Settings interface {
	Len() int
	Entry(index int) (engine.Entry, error)
}

// A Sweep is settings to play on a simulator.
type Sweep struct {
	Simulator *engine.Simulator
	Settings  Settings
	// RiskFree is the yearly rate that ratios use.
	RiskFree float64
	// Validate asks for [Validation].
	Validate bool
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
	if s := (Shard{index, count}); indexErr == nil && countErr == nil && s.valid() {
		return s, nil
	}
	return Shard{}, fmt.Errorf("%q is not a shard; write I/N, with I from 1 to N and N up to %d", text, maxShards)
}

const maxShards = 1_000_000

func (s Shard) valid() bool { return s.Index >= 1 && s.Index <= s.Count && s.Count <= maxShards }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Len returns how many of some settings the shard holds.
func (s Shard) Len(settings int) int { return (settings + s.Count - s.Index) / s.Count }

// setting returns the index of the shard's i-th setting.
func (s Shard) setting(i int) int { return i*s.Count + s.Index - 1 }

// A Part is the outcome of one shard.
type Part struct {
	Shard  Shard
	Scores []Score
	// Folds and Chance are empty without validation.
	Folds  []Folds
	Chance Chance
}

// Play runs a shard's settings on all cores. It adds 1 to progress, unless that is nil, for each.
func (s Sweep) Play(ctx context.Context, shard Shard, progress *atomic.Int64) (*Part, error) {
	part := &Part{Shard: shard, Scores: make([]Score, shard.Len(s.Settings.Len()))}
	var test *bootstrap
	if s.validates() {
		benchmark, err := s.buyAndHold(ctx)
		if err != nil {
			return nil, err
		}
		part.Folds, test = make([]Folds, len(part.Scores)), newBootstrap(benchmark.Growth, s.Simulator.Rules().Seed)
	}
	var next atomic.Int64
	workers := make([]worker, runtime.GOMAXPROCS(0))
	group, ctx := errgroup.WithContext(ctx)
	for i := range workers {
		w := &workers[i]
		group.Go(func() error {
			w.sweep, w.part, w.tester = s, part, tester{bootstrap: test}
			for job := next.Add(1); job <= int64(len(part.Scores)); job = next.Add(1) {
				if err := w.play(ctx, int(job-1)); err != nil {
					return err
				}
				if progress != nil {
					progress.Add(1)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, w := range workers {
		part.Chance.merge(w.tester.chance)
	}
	return part, nil
}

// MinValidatedPeriods is the fewest periods that can be validated: two in each fold.
const MinValidatedPeriods = 2 * foldCount

func (s Sweep) validates() bool { return s.Validate && s.Simulator.Periods() >= MinValidatedPeriods }

func (s Sweep) basis() metrics.Basis {
	return metrics.Basis{PeriodsPerYear: s.Simulator.Market().PeriodsPerYear, RiskFree: s.RiskFree}
}

// A worker reuses its storage from setting to setting.
type worker struct {
	sweep  Sweep
	part   *Part
	growth []float64
	tester tester
}

func (w *worker) play(ctx context.Context, i int) error {
	entry, err := w.sweep.Settings.Entry(w.part.Shard.setting(i))
	if err != nil {
		return err
	}
	outcome, err := w.sweep.Simulator.Play(ctx, entry, engine.Recording{Growth: w.growth})
	if err != nil {
		return err
	}
	basis := w.sweep.basis()
	w.growth, w.part.Scores[i] = outcome.Growth, newScore(outcome, basis)
	if w.part.Folds != nil {
		w.part.Folds[i] = newFolds(w.growth, basis.PeriodRate())
		w.part.Scores[i].Lead = w.tester.add(w.growth)
	}
	return nil
}
