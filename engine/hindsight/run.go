// Package hindsight has the benchmarks that choose their weights knowing the whole market: best-stock, best-switching
// and bcrp. [Run] plays strategies beside them.
package hindsight

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/parallel"
)

// Options configure [Run].
type Options struct {
	Rules engine.Rules
	// Benchmark names what alpha, beta and break-even fees refer to: the label of an entry or a hindsight
	// benchmark, or else an asset. It may be empty.
	Benchmark string
	// Switches, unless it is 0, adds [BestSwitching].
	Switches int
	// Watch, if not nil, returns the [engine.Recording.Watch] of the outcome at an index, or nil for none.
	// Different outcomes are watched at the same time.
	Watch func(index int, label string) func(engine.Holding) error
	// Progress, if not nil, grows by the market's periods for each online entry.
	Progress *atomic.Int64
	// Cores, if not nil, lets several runs share the cores: each entry holds a place in its buffer while it plays.
	Cores chan struct{}
}

// Run plays the entries and the hindsight benchmarks side by side, on as many cores as GOMAXPROCS
// allows, and records every detail. The result does not depend on the number of cores.
func Run(ctx context.Context, m *data.Market, entries []engine.Entry, o Options) (*engine.Result, error) {
	sim, err := engine.NewSimulator(m, o.Rules)
	if err != nil {
		return nil, err
	}
	return RunOn(ctx, sim, entries, o)
}

// RunOn is [Run] under the simulator's rules, in place of the options'.
func RunOn(ctx context.Context, s *engine.Simulator, entries []engine.Entry, o Options) (*engine.Result, error) {
	m := s.Market()
	result := &engine.Result{Market: m, Rules: s.Rules(), Switches: o.Switches, Halts: s.Halts(), Checkpoints: s.Checkpoints()}
	var soFar []float64
	play := func(ctx context.Context, _ *engine.Simulator, rec engine.Recording) (_ *engine.Outcome, err error) {
		if soFar, result.BCRP, err = bestSoFar(ctx, s); err != nil {
			return nil, err
		}
		return s.Play(ctx, Fixed(result.BCRP.Weights), rec)
	}
	bcrp := inHindsight(engine.BCRPLabel, play)
	last := []engine.Entry{BestStock(), bcrp}
	if o.Switches > 0 {
		last = slices.Insert(last, 1, BestSwitching(o.Switches))
	}
	all, benchmark, err := allEntries(m, entries, o.Benchmark, last...)
	if err != nil {
		return nil, err
	}
	result.Outcomes = make([]*engine.Outcome, len(all))
	if o.Cores == nil {
		o.Cores = make(chan struct{}, parallel.Workers())
	}
	var replaying sync.WaitGroup
	defer replaying.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	allStarted := make(chan struct{})
	recordings, again := make([]engine.Recording, len(all)), make([]*replays, len(all))
	for i, entry := range all {
		again[i] = newReplays(ctx, s, entry, o.Cores)
		recordings[i] = engine.Recording{Detail: true, Switches: o.Switches}
		recordings[i].WeighsCosts = sync.OnceFunc(func() { again[i].start(ctx, s, allStarted, &replaying) })
		if i < len(entries) && entry.New != nil {
			recordings[i].Progress = o.Progress
		}
		if o.Watch != nil {
			recordings[i].Watch = o.Watch(i, entry.Label)
		}
	}

	err = parallel.For(ctx, len(all)+1, func(ctx context.Context, _, task int) (err error) {
		defer takeCore(o.Cores)()
		if task == len(all) {
			close(allStarted)
			result.EqualWeights, err = s.Play(ctx, engine.EqualWeights(m), engine.Recording{})
			return err
		}
		i := (task + len(all) - 1) % len(all) // bcrp goes first, as it is often the longest
		result.Outcomes[i], err = s.Play(ctx, all[i], recordings[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	if o.Switches > 0 {
		result.Switching = result.Outcomes[len(all)-2]
	}
	if benchmark >= 0 {
		result.Benchmark = result.Outcomes[benchmark]
	}
	if err := rerun(ctx, cancel, result, again); err != nil {
		return nil, err
	}
	if o.Benchmark == engine.CashLabel {
		unlevered := s.Unlevered()
		if result.Unlevered, err = unlevered.Play(ctx, unlevered.DefaultBenchmark(), engine.Recording{}); err != nil {
			return nil, err
		}
	}
	for _, outcome := range result.Outcomes {
		for k := 0; k < len(soFar) && !outcome.Hindsight; k++ {
			outcome.Detail.AnytimeRegret = append(outcome.Detail.AnytimeRegret, engine.Regret(soFar[k], outcome.Detail.FreeLogWealth[k]))
		}
	}
	return result, nil
}

// allEntries returns all that a run plays, and the index of the benchmark or else -1.
func allEntries(m *data.Market, entries []engine.Entry, benchmark string, last ...engine.Entry) (all []engine.Entry, at int, err error) {
	all = slices.Concat(entries, last)
	find := func(label string) int {
		return slices.IndexFunc(all, func(e engine.Entry) bool { return e.Label == label })
	}
	for i, entry := range all {
		if find(entry.Label) < i {
			return nil, 0, fmt.Errorf("two strategies are labelled %q; give each only once", entry.Label)
		}
	}
	switch {
	case benchmark == "":
		return all, -1, nil
	case find(benchmark) >= 0:
		return all, find(benchmark), nil
	case slices.Contains(m.Assets, benchmark):
		return slices.Insert(all, len(entries), Asset(benchmark)), len(entries), nil
	}
	return nil, 0, fmt.Errorf("the benchmark %q is neither a strategy nor an asset", benchmark)
}

// inHindsight returns a benchmark that chooses its weights knowing the whole market.
func inHindsight(label string, play func(context.Context, *engine.Simulator, engine.Recording) (*engine.Outcome, error)) engine.Entry {
	return engine.Entry{Label: label, Play: func(ctx context.Context, s *engine.Simulator, rec engine.Recording) (*engine.Outcome, error) {
		outcome, err := play(ctx, s, rec)
		if err != nil {
			return nil, err
		}
		outcome.Hindsight, outcome.Obstacles = true, nil
		if outcome.Detail != nil {
			outcome.Detail.AnytimeBound = nil
		}
		return outcome, nil
	}}
}
