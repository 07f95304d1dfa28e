package hindsight

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/backtest/data"
)

func TestHaltModelEqualsTheSimulation(t *testing.T) {
	modelled := 0
	for seed := range uint64(40) {
		m, err := data.Generate(data.Synthetic{Model: "listings", Assets: 30, Periods: 300, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(seed, 1))
		sim, err := NewSimulator(m, Rules{ScoreFrom: random.IntN(2) * random.IntN(200)})
		if err != nil {
			t.Fatal(err)
		}
		weights := make([]float64, len(m.Assets))
		for held := 1 + random.IntN(8); sum(weights) < 1-1e-9; {
			weights[random.IntN(len(weights))] += 1 / float64(held)
		}
		want, err := sim.Play(context.Background(), fixedWeights("fixed", weights), Recording{})
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := newHaltModel(sim).logWealth(weights); ok && !sim.isConcave() {
			if modelled++; math.Abs(got-want.LogWealth) > 1e-12 {
				t.Errorf("seed %d: %v, want %v", seed, got, want.LogWealth)
			}
		}
	}
	if modelled < 20 {
		t.Errorf("only %d markets were modelled", modelled)
	}
}
