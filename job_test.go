package backtest_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shopspring/decimal"

	"example.com/backtest"
	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/research"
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
	_, err = sim.Play(t.Context(), engine.BuyAndHold(), engine.Recording{Progress: &progress})
	if err != nil || progress.Load() != periods {
		t.Errorf("the progress is %d, and the error %v", progress.Load(), err)
	}
}

// stuck stands for a solver that never looks at the context, and for input that never comes.
type stuck struct {
	engine.Portfolio
	block func()
}

func (s *stuck) Observe(*engine.Period) { s.block() }

func (s *stuck) Read([]byte) (int, error) {
	s.block()
	return 0, io.EOF
}

func TestACancelledJobDoesNotWaitForItsWork(t *testing.T) {
	jobs := jobsWithStrategies()
	jobs["streaming"] = func(ctx context.Context, c backtest.Config) error {
		c.SaveWeights = true
		return jobs["run"](ctx, c)
	}
	jobs["loading"] = func(ctx context.Context, c backtest.Config) error {
		c.Data = []string{"-"}
		return jobs["run"](ctx, c)
	}
	for name, do := range jobs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			block := func() {
				cancel()
				<-t.Context().Done()
			}
			own := strategies.Definition{Name: "stuck", New: func(u *engine.Universe, _ strategies.Settings) (engine.Strategy, error) {
				s := &stuck{block: block}
				s.Init(u)
				return s, nil
			}}
			var printed strings.Builder
			out := filepath.Join(t.TempDir(), "out")
			err := do(ctx, backtest.Config{
				Data: []string{"examples/prices.csv"}, Own: []strategies.Definition{own}, Strategies: []string{"stuck"},
				Out: out, Stdin: &stuck{block: block}, Stdout: &printed,
			})
			if !errors.Is(err, context.Canceled) || printed.Len() > 0 {
				t.Errorf("got the error %v, and the output %q", err, &printed)
			}
			if _, err := os.Stat(out); err == nil {
				t.Error("the folder is left")
			}
		})
	}
}

func errorOf[R any](_ R, err error) error { return err }

// The data do not exist, so a job that gets as far as reading them says so.
func TestAJobChecksItsOwnFileNamesBeforeItStarts(t *testing.T) {
	shard := research.Shard{Index: 1, Count: 2}
	for _, c := range []struct {
		file           string
		sweep, refused bool
		config         backtest.Config
	}{
		{"wealth.csv", true, false, backtest.Config{}},
		{"validation.csv", true, true, backtest.Config{}},
		{"validation.csv", true, false, backtest.Config{NoValidate: true}},
		{"shard.json", true, true, backtest.Config{Shard: shard}},
		{"shard.bin", true, true, backtest.Config{Shard: shard}},
		{"summary.csv", true, false, backtest.Config{Shard: shard}},
		{"wealth.csv", false, true, backtest.Config{}},
		{"validation.csv", false, false, backtest.Config{}},
		{"weights.csv", false, false, backtest.Config{}},
		{"weights.csv", false, true, backtest.Config{SaveWeights: true}},
		{"trades.csv", false, false, backtest.Config{}},
		{"trades.csv", false, true, backtest.Config{Capital: new(decimal.NewFromInt(1000))}},
	} {
		c.config.Out, c.config.Strategies = t.TempDir(), []string{"olmar"}
		c.config.Data = []string{filepath.Join(t.TempDir(), "absent.csv")}
		err := os.WriteFile(filepath.Join(c.config.Out, c.file), []byte("mine"), 0o666)
		if err != nil {
			t.Fatal(err)
		}
		if c.sweep {
			_, err = backtest.Sweep(t.Context(), c.config)
		} else {
			_, err = backtest.Run(t.Context(), c.config)
		}
		want := "absent.csv"
		if c.refused {
			want = c.file + " is not from an earlier run and the report would replace it; move it or choose another Out"
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("beside the user's %s (sweep %v): got %v, want %q", c.file, c.sweep, err, want)
		}
	}
}
