package engine

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/backtest/data"
)

// Options configure [Run].
type Options struct {
	Rules Rules
	// Benchmark names what alpha, beta and break-even fees refer to: the label of an entry, a hindsight
	// benchmark or one of Extras, or else an asset. It may be empty.
	Benchmark string
	// Extras are played only if Benchmark names them, and are not among the outcomes.
	Extras []Entry
	// Watch, if not nil, returns the [Recording.Watch] of the outcome at an index, or nil for none.
	// Different outcomes are watched at the same time.
	Watch func(index int, label string) func(Holding) error
	// Progress, if not nil, grows by the market's periods for each entry.
	Progress *atomic.Int64
}

// Run plays the entries and the hindsight benchmarks side by side, on as many cores as GOMAXPROCS
// allows, and records every [Detail]. The result does not depend on the number of cores.
func Run(ctx context.Context, m *data.Market, entries []Entry, o Options) (*Result, error) {
	sim, err := NewSimulator(m, o.Rules)
	if err != nil {
		return nil, err
	}
	r := &run{Options: o, sim: sim, entries: entries, result: Result{
		Market: m, Rules: o.Rules, Outcomes: make([]*Outcome, len(entries)+2), Checkpoints: sim.checkpoints(),
	}}
	tasks, err := r.plan()
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(sim.cores)
	for _, task := range tasks {
		group.Go(func() error { return task(ctx) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return r.finish(), nil
}

type run struct {
	Options
	sim       *Simulator
	entries   []Entry
	labels    []string
	bestSoFar []float64
	result    Result
}

type task func(context.Context) error

func (r *run) plan() ([]task, error) {
	var tasks []task
	for i, entry := range r.entries {
		r.labels = append(r.labels, entry.Label)
		rec := r.recording(i, entry.Label)
		rec.Progress = r.Progress
		tasks = append(tasks, func(ctx context.Context) (err error) {
			r.result.Outcomes[i], err = r.sim.Play(ctx, entry, rec)
			return err
		})
	}
	tasks = append(tasks, r.hindsight(BestStockLabel, r.sim.bestStock))
	playBCRP := r.hindsight(BCRPLabel, func() []float64 { return r.result.BCRP.Weights })
	tasks = slices.Insert(tasks, 0, func(ctx context.Context) (err error) { // first, as it is often the longest
		if r.bestSoFar, r.result.BCRP, err = r.sim.bestSoFar(ctx); err != nil {
			return err
		}
		return playBCRP(ctx)
	})
	for i, label := range r.labels {
		if slices.Index(r.labels, label) < i {
			return nil, fmt.Errorf("two strategies are labelled %q; give each only once", label)
		}
	}
	if r.Benchmark == "" || slices.Contains(r.labels, r.Benchmark) {
		return tasks, nil
	}
	benchmark, err := r.outsideBenchmark()
	return append(tasks, benchmark), err
}

func (r *run) recording(index int, label string) Recording {
	rec := Recording{Detail: true}
	if r.Watch != nil {
		rec.Watch = r.Watch(index, label)
	}
	return rec
}

func (r *run) hindsight(label string, choose func() []float64) task {
	index := len(r.labels)
	r.labels = append(r.labels, label)
	rec := r.recording(index, label)
	return func(ctx context.Context) error {
		outcome, err := r.sim.PlayFixed(ctx, label, choose(), rec)
		if err == nil {
			outcome.Hindsight, outcome.Detail.AnytimeBound = true, nil
			r.result.Outcomes[index] = outcome
		}
		return err
	}
}

func (r *run) outsideBenchmark() (task, error) {
	for _, extra := range r.Extras {
		if extra.Label == r.Benchmark {
			return func(ctx context.Context) (err error) {
				r.result.Benchmark, err = r.sim.Play(ctx, extra, Recording{Detail: true})
				return err
			}, nil
		}
	}
	asset := slices.Index(r.sim.market.Assets, r.Benchmark)
	if asset < 0 {
		return nil, fmt.Errorf("the benchmark %q is neither a strategy nor an asset", r.Benchmark)
	}
	weights := make([]float64, len(r.sim.market.Assets))
	weights[asset] = 1
	return func(ctx context.Context) (err error) {
		r.result.Benchmark, err = r.sim.PlayFixed(ctx, r.Benchmark, weights, Recording{Detail: true})
		return err
	}, nil
}

func (r *run) finish() *Result {
	result := r.result
	if i := slices.Index(r.labels, r.Benchmark); i >= 0 {
		result.Benchmark = result.Outcomes[i]
	}
	for _, outcome := range result.Outcomes[:len(r.entries)] {
		d := outcome.Detail
		for k, best := range r.bestSoFar {
			d.AnytimeRegret = append(d.AnytimeRegret, Regret(best, d.freeLogWealth[k]))
		}
	}
	return &result
}
