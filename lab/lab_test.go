package lab_test

import (
	"math"
	"reflect"
	"runtime"
	"sync/atomic"
	"testing"

	"example.com/backtest/lab"
	"example.com/backtest/strategies"
)

func run(t *testing.T, name string, seeds int, horizons ...int) []lab.Curve {
	t.Helper()
	model, err := lab.FindModel(name)
	if err != nil {
		t.Fatal(err)
	}
	e := lab.Experiment{Model: model, Horizons: horizons, Seeds: seeds, Seed: 1, Switches: model.Switches}
	if err := e.Enter(strategies.Builtin(), model.Specs); err != nil {
		t.Fatal(err)
	}
	result, err := e.Run(t.Context(), new(atomic.Int64))
	if err != nil {
		t.Fatal(err)
	}
	for _, curve := range result.Curves {
		for h, p := range curve.Points {
			if p.Regret > p.Bound || math.IsNaN(p.Bound) != (p.NoBound != "") {
				t.Errorf("%s on %s at %d: %+v", curve.Label, name, horizons[h], p)
			}
		}
	}
	return result.Curves
}

func TestExponentsAreThoseOfTheTheory(t *testing.T) {
	logarithm := math.Log(math.Log(1e4)/math.Log(1e2)) / math.Log(1e2) // the slope of log T over these horizons
	for name, c := range map[string]struct {
		seeds int
		want  []float64
	}{
		"coins": {200, []float64{0.5, 0.5, 0.5}}, "squares": {20, []float64{logarithm, logarithm, 0.5}},
		"whipsaw": {1, []float64{1, 0.5, 0.5, 0.5}},
		"steps":   {1, []float64{1, 1, 0.5}}, "doubling": {1, []float64{0.5, 0.5, 0.5}}, "leaders": {5, []float64{1, 0.5, logarithm}},
	} {
		for i, curve := range run(t, name, c.seeds, 100, 1000, 10_000) {
			if !(math.Abs(curve.Exponent-c.want[i]) < 0.08) {
				t.Errorf("%s on %s has the exponent %v, want %v", curve.Label, name, curve.Exponent, c.want[i])
			}
		}
	}
}

func TestRegretsAgreeWithClosedForms(t *testing.T) {
	const rounds = 4096 - 1 // the last of a doubling
	regret := func(curves []lab.Curve, i int) float64 { return curves[i].Points[0].Regret }
	doubling := run(t, "doubling", 1, rounds)
	for name, c := range map[string][2]float64{
		"a fair coin":        {regret(run(t, "coins", 4000, 100), 0), math.Sqrt(100 / (2 * math.Pi))},
		"a whipsawed ftl":    {regret(run(t, "whipsaw", 1, rounds), 0), rounds / 2},
		"a falling step":     {regret(doubling, 1) / regret(doubling, 0), 2},
		"the doubling trick": {regret(doubling, 2) / regret(doubling, 0), 1 + math.Sqrt2},
	} {
		if math.Abs(c[0]/c[1]-1) > 0.06 {
			t.Errorf("%s gives %v, want %v", name, c[0], c[1])
		}
	}
}

func TestEveryModelRunsAndIgnoresTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, name := range lab.ModelNames() {
		var regrets [2][]float64
		for i, cores := range []int{1, 4} {
			runtime.GOMAXPROCS(cores)
			for _, curve := range run(t, name, 5, 1, 2, 50) {
				regrets[i] = append(regrets[i], curve.Points[2].Regret, curve.Points[2].Deviation)
			}
		}
		if !reflect.DeepEqual(regrets[0], regrets[1]) {
			t.Errorf("%s gives %v", name, regrets)
		}
	}
}
