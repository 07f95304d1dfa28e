package hindsight_test

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
)

// costWeigher looks at its costs and holdings, and so has to be played again.
type costWeigher struct{}

func (costWeigher) Observe(*engine.Period) {}

func (costWeigher) Target(c *engine.Close) ([]float64, error) {
	c.Costs()
	runtime.Gosched() // so that any replay can queue for the core
	return []float64{0.5, 0.5}, nil
}

func TestReplaysArePlayedOnceAndDoNotDelayAnError(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	m, err := data.Generate(data.Synthetic{Model: "gbm", Assets: 2, Periods: 100, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	var plays atomic.Int64
	weigher := engine.Entry{Label: "weigher", New: func(*engine.Universe) (engine.Strategy, error) {
		plays.Add(1)
		return costWeigher{}, nil
	}}
	errBroken := errors.New("broken")
	broken := engine.Entry{Label: "broken", New: func(*engine.Universe) (engine.Strategy, error) { return nil, errBroken }}
	options := hindsight.Options{Rules: engine.Rules{Fee: 0.001}}

	_, err = hindsight.Run(t.Context(), m, []engine.Entry{weigher}, options)
	if got := plays.Swap(0); err != nil || got != 4 {
		t.Errorf("got %d plays and the error %v; want its own, one late, one without fees and one at 50 bp", got, err)
	}
	_, err = hindsight.Run(t.Context(), m, []engine.Entry{weigher, broken}, options)
	if got := plays.Load(); !errors.Is(err, errBroken) || got != 1 {
		t.Errorf("got %d plays and the error %v; want no replay before the error", got, err)
	}
}
