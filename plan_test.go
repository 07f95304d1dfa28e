package backtest_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/backtest"
	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/strategies"
)

type jobFunc = func(context.Context, backtest.Config) error

func jobsWithStrategies() map[string]jobFunc {
	return map[string]jobFunc{
		"run":     func(ctx context.Context, c backtest.Config) error { return errorOf(backtest.Run(ctx, c)) },
		"sweep":   func(ctx context.Context, c backtest.Config) error { return errorOf(backtest.Sweep(ctx, c)) },
		"compare": func(ctx context.Context, c backtest.Config) error { return errorOf(backtest.Compare(ctx, c)) },
		"next":    func(ctx context.Context, c backtest.Config) error { return errorOf(backtest.Next(ctx, c)) },
		"regret": func(ctx context.Context, c backtest.Config) error {
			c.Model, c.Seeds, c.Horizons = "gbm", 1, []int{1000}
			return errorOf(backtest.Regret(ctx, c))
		},
	}
}

var errStarted = errors.New("started")

// declaring returns a job's settings for a strategy that fails as soon as it starts.
func declaring(needs func(engine.Size) engine.Needs, spec string) backtest.Config {
	return backtest.Config{Data: []string{"examples/prices.csv"}, NoFiles: true, Strategies: []string{spec}, Own: []strategies.Definition{{
		Name:  "heavy",
		Needs: func(_ strategies.Settings, z engine.Size) engine.Needs { return needs(z) },
		New:   func(*engine.Universe, strategies.Settings) (engine.Strategy, error) { return nil, errStarted },
	}}}
}

func TestWhatDoesNotFitIsRefusedBeforeItStarts(t *testing.T) {
	huge := func(engine.Size) engine.Needs { return engine.Needs{Bytes: 1e15, Remedy: "lower depth"} }
	for name, do := range jobsWithStrategies() {
		for _, spec := range []string{"heavy", "hedge(ogd,heavy)", "flh(heavy)"} {
			err := do(t.Context(), declaring(huge, spec))
			if err == nil || !strings.Contains(err.Error(), spec+" needs") || !strings.Contains(err.Error(), "lower depth") {
				t.Errorf("%s of %s: %v", name, spec, err)
			}
		}
	}
}

func TestAStrategyThatFitsOnlyOnOneCoreIsStarted(t *testing.T) {
	c := declaring(func(z engine.Size) engine.Needs { return engine.Needs{Bytes: 1e15 * (z.Cores - 1)} }, "heavy")
	c.Jobs = 4
	if _, err := backtest.Run(t.Context(), c); !errors.Is(err, errStarted) {
		t.Error(err)
	}
}

func TestProgressCountsThePeriods(t *testing.T) {
	const periods = 1001
	m, err := data.Generate(data.Synthetic{Model: "gbm", Assets: 2, Periods: periods})
	if err != nil {
		t.Fatal(err)
	}
	sim, err := engine.NewSimulator(m, engine.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	var progress atomic.Int64
	if _, err := sim.Play(t.Context(), engine.BuyAndHold(), engine.Recording{Progress: &progress}); err != nil || progress.Load() != periods {
		t.Errorf("the progress is %d, and the error %v", progress.Load(), err)
	}
}
