package backtest_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/backtest"
	"example.com/backtest/engine"
	"example.com/backtest/strategies"
)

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
