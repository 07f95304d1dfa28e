package engine_test

import (
	"testing"
	"time"

	"example.com/backtest/engine"
	"example.com/backtest/simplex"
)

func TestAFreshExpertsOutsideWorkCountsInTheRunTime(t *testing.T) {
	slow := engine.Entry{New: func(u *engine.Universe) (engine.Strategy, error) {
		u.AddTime(time.Hour)
		return spy{weights: simplex.EqualWeights(u.Size())}, nil
	}}
	consulting := engine.Entry{New: func(u *engine.Universe) (engine.Strategy, error) {
		_, err := u.NewFreshExpert(slow)
		return spy{weights: simplex.EqualWeights(u.Size()), see: func(*engine.Period) {}}, err
	}}
	sim, err := engine.NewSimulator(generate(t, "gbm", 2, 5), engine.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := sim.Play(t.Context(), consulting, engine.Recording{})
	if err != nil {
		t.Fatal(err)
	}
	if outcome.Elapsed < time.Hour {
		t.Errorf("the run took %v, and its expert alone an hour", outcome.Elapsed)
	}
}
