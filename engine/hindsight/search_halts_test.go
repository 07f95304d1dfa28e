package hindsight

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

func TestHaltModelEqualsTheSimulation(t *testing.T) {
	modelled := 0
	for seed := range uint64(40) {
		m, err := data.Generate(data.Synthetic{Model: "listings", Assets: 30, Periods: 300, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(seed, 1))
		sim, err := engine.NewSimulator(m, engine.Rules{ScoreFrom: random.IntN(2) * random.IntN(200)})
		if err != nil {
			t.Fatal(err)
		}
		weights := make([]float64, len(m.Assets))
		for held := 1 + random.IntN(8); vec.Sum(weights) < 1-1e-9; {
			weights[random.IntN(len(weights))] += 1 / float64(held)
		}
		want, err := sim.Play(context.Background(), engine.FixedEntry("fixed", weights), engine.Recording{})
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := newHaltModel(sim).logWealth(weights); ok && !isConcave(sim) {
			modelled++
			if math.Abs(got-want.LogWealth) > 1e-12 {
				t.Errorf("seed %d: %v, want %v", seed, got, want.LogWealth)
			}
		}
	}
	if modelled < 20 {
		t.Errorf("only %d markets were modelled", modelled)
	}
}
