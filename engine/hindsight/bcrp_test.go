package hindsight

import (
	"math"
	"slices"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/simplex"
)

func TestRunningSumsAgreeWithSolvingEachCheckpoint(t *testing.T) {
	for _, model := range []string{"gbm", "crash", "cover"} {
		m, err := data.Generate(data.Synthetic{Model: model, Periods: 34_000, Seed: 5})
		if err != nil {
			t.Fatal(err)
		}
		sim, err := engine.NewSimulator(m, engine.Rules{ScoreFrom: 100})
		if err != nil {
			t.Fatal(err)
		}
		if model == "gbm" && slices.ContainsFunc(bestByRunningSums(sim), math.IsNaN) {
			t.Error("running sums leave a checkpoint of a calm market to the solver")
		}
		got, best, err := bestSoFar(t.Context(), sim)
		if err != nil {
			t.Fatal(err)
		}
		if !best.Certified {
			t.Errorf("%s: bcrp has no certificate", model)
		}
		n := len(m.Assets)
		for _, k := range []int{0, 57, 101, 198, 199} {
			rows := m.Relatives[100*n : sim.Checkpoints()[k]*n]
			if want := simplex.LogWealth(rows, simplex.LogOptimal(rows, n).Weights); !(math.Abs(got[k]-want) < 1e-9) {
				t.Errorf("%s: the best at checkpoint %d is %.11f, not %.11f", model, k, got[k], want)
			}
		}
	}
}
