package engine_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/strategies"
)

type fataler interface{ Fatal(...any) }

func play(t fataler, sim *engine.Simulator, entry engine.Entry, rec engine.Recording) *engine.Outcome {
	outcome, err := sim.Play(context.Background(), entry, rec)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func simulator(t fataler, m *data.Market, rules engine.Rules) *engine.Simulator {
	sim, err := engine.NewSimulator(m, rules)
	if err != nil {
		t.Fatal(err)
	}
	return sim
}

// drawRun runs crp on a random market, on which any asset may be absent, from a random close.
func drawRun(t *rapid.T, mostAssets int) (*engine.Simulator, *engine.Result) {
	w := drawWorld(t, mostAssets)
	if rapid.Bool().Draw(t, "without the asset that always has a price") && len(w.fees) > 2 && !math.IsNaN(w.prices[0][1]+w.prices[1][1]) {
		w.fees = w.fees[1:]
		for now := range w.prices {
			w.prices[now] = w.prices[now][1:]
		}
	}
	m, rules := w.market(t)
	rules.ScoreFrom = rapid.SampledFrom([]int{0, 0, m.Periods() / 3}).Draw(t, "opening")
	sim, err := engine.NewSimulator(m, rules)
	if err != nil {
		t.Fatal(err)
	}
	entries, _ := strategies.Builtin().Entries("crp")
	result, err := hindsight.Run(context.Background(), m, entries, hindsight.Options{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	return sim, result
}

func TestBCRPIsNeverBelowEqualWeightsOrAListedAsset(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sim, result := drawRun(t, 8)
		best := result.Hindsight().LogWealth
		rivals := []*engine.Outcome{result.Outcomes[0], result.EqualWeights}
		for i, name := range result.Market.Assets {
			held := play(t, sim, hindsight.Asset(name), engine.Recording{Detail: true})
			if math.IsNaN(held.Detail.EffectiveAssets) { // it never had a price to buy at
				continue
			}
			if !slices.ContainsFunc(result.Market.Absences, func(a data.Absence) bool { return a.Asset == i && a.Gone < a.Until }) {
				rivals = append(rivals, held)
			}
			if held.LogWealth > result.Outcomes[1].LogWealth+1e-10 {
				t.Fatalf("%s ends at %v, and best-stock at %v", name, held.LogWealth, result.Outcomes[1].LogWealth)
			}
		}
		for _, rival := range rivals {
			if rival.LogWealth > best+1e-10 {
				t.Fatalf("%s ends at %v, and bcrp at %v", rival.Label, rival.LogWealth, best)
			}
		}
	})
}

func TestNoGridBeatsTheBCRP(t *testing.T) {
	const steps = 50
	rapid.Check(t, func(t *rapid.T) {
		sim, result := drawRun(t, 3)
		n, best, allowed := len(result.Market.Assets), result.Hindsight().LogWealth, 1e-4
		if result.BCRP.Certified {
			allowed = result.BCRP.Gap + 1e-12
		}
		for i := range steps + 1 {
			for j := range steps + 1 - i {
				weights := []float64{float64(i) / steps, float64(j) / steps, float64(steps-i-j) / steps}
				if slices.Max(append(weights[n:], 0)) > 0 {
					continue
				}
				if got := play(t, sim, hindsight.Fixed(weights[:n]), engine.Recording{}).LogWealth; got > best+allowed {
					t.Fatalf("%v ends at %v, and %+v at %v, under %+v with %v",
						weights, got, result.BCRP, best, result.Rules, result.Market.Absences)
				}
			}
		}
	})
}

func TestBCRPAgreesWithCountingShares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, 6)
		m, rules := w.market(t)
		result, err := hindsight.Run(context.Background(), m, nil, hindsight.Options{Rules: rules})
		if err != nil {
			t.Fatal(err)
		}
		w.fixed = make([]float64, len(w.fees))
		for i, name := range m.Assets {
			w.fixed[name[0]-'A'] = result.BCRP.Weights[i]
		}
		wealth := w.simulate().wealth
		if got, want := result.Hindsight().LogWealth, math.Log(wealth[len(wealth)-1]); math.Abs(got-want) > 1e-9 {
			t.Fatalf("%+v ends at %v, and by shares at %v", result.BCRP, got, want)
		}
	})
}

func TestAnytimeRegretIsThatOfAShorterRun(t *testing.T) {
	gap := math.NaN()
	cells := generate(t, "regimes", 3, 40).Relatives
	for row := range 11 {
		cells[3*row+2] = gap
	}
	for _, schedule := range []engine.Schedule{{}, engine.Every(7)} {
		runTo := func(periods int) *engine.Result {
			m, err := data.NewMarket(data.Values{Assets: letters(3), Cells: cells[:3*periods], Kind: data.Relatives}, 0)
			if err != nil {
				t.Fatal(err)
			}
			return run(t, m, "eg", hindsight.Options{Rules: engine.Rules{Schedule: schedule}})
		}
		for k, got := range runTo(40).Outcomes[0].Detail.AnytimeRegret[12:] {
			short := runTo(k + 13)
			requireNear(t, "anytime regret", got, short.Hindsight().LogWealth-short.Outcomes[0].LogWealth)
			if !short.BCRP.Certified {
				t.Error("listings and a schedule leave the problem concave")
			}
		}
	}
}

func TestMarketBuysEachListingOnce(t *testing.T) {
	gap := math.NaN()
	m, err := data.NewMarket(data.Values{Assets: letters(3), Kind: data.Prices, Cells: []float64{
		10, 10, gap,
		30, 10, 10,
		30, 10, 20,
		30, 20, 20,
		60, 20, 60,
	}}, 0)
	if err != nil {
		t.Fatal(err)
	}
	// At close 1 the holdings are 3/2 and 1/2. C takes a third of them at the first close that it can.
	for name, c := range map[string]struct {
		rules engine.Rules
		want  float64
	}{
		"at once":            {engine.Rules{}, 2 + 2.0/3 + 4},
		"on the schedule":    {engine.Rules{Schedule: engine.Every(2)}, 2 + 2.0/3 + 2},
		"after the delay":    {engine.Rules{Delay: 1}, 2 + 2.0/3 + 2},
		"from a later start": {engine.Rules{ScoreFrom: 1}, (2 + 2 + 6) / 3.0},
	} {
		requireNear(t, name, run(t, m, "market", hindsight.Options{Rules: c.rules}).Outcomes[0].LogWealth, math.Log(c.want))
	}
	putOff := run(t, m, "market", hindsight.Options{Rules: engine.Rules{ScoreFrom: 2, Delay: 2}}).Outcomes[0]
	requireNear(t, "after a listing that the delay puts off", putOff.LogWealth, math.Log((2+2+3)/3.0))
	halted := twoAssets(t, data.Prices, 1, 1, 1, gap, 1, 2, 1, 3)
	if label := simulator(t, halted, engine.Rules{ScoreFrom: 1}).DefaultBenchmark().Label; label != "market" {
		t.Errorf("with a halt at the opening, the default benchmark is %s", label)
	}
	late, early := simulator(t, m, engine.Rules{}).DefaultBenchmark(), simulator(t, m, engine.Rules{ScoreFrom: 1}).DefaultBenchmark()
	if late.Label != "market" || early.Label != "bah" {
		t.Errorf("the default benchmarks are %s and %s", late.Label, early.Label)
	}
}

func TestHoldOfOneStrategyIsThatStrategy(t *testing.T) {
	m := generate(t, "listings", 7, 200)
	for _, rules := range []engine.Rules{{ScoreFrom: 60}, {ScoreFrom: 60, Fee: 0.01, Delay: 2, Schedule: engine.Every(5)}} {
		outcomes := run(t, m, "bah,hold(bah)", hindsight.Options{Rules: rules}).Outcomes
		requireNear(t, "hold(bah)", outcomes[1].LogWealth, outcomes[0].LogWealth)
	}
	outcomes := run(t, generate(t, "gbm", 4, 200), "bah,eg,hold(bah,eg)", hindsight.Options{Rules: engine.Rules{ScoreFrom: 60}}).Outcomes
	requireNear(t, "hold(bah,eg)", math.Exp(outcomes[2].LogWealth), (math.Exp(outcomes[0].LogWealth)+math.Exp(outcomes[1].LogWealth))/2)
}

func TestAReferencePaysNoFees(t *testing.T) {
	m := twoAssets(t, data.Relatives, 1, 2, 1, 0.5, 1, 2)
	result, err := hindsight.Run(t.Context(), m, []engine.Entry{engine.Reference("index", []float64{5, 1.1, 2})},
		hindsight.Options{Benchmark: "index", Rules: engine.Rules{Fee: 0.01, ScoreFrom: 1}})
	if err != nil {
		t.Fatal(err)
	}
	requireNear(t, "the index", result.Benchmark.LogWealth, math.Log(2.2))
	requireNear(t, "its anytime regret", result.Benchmark.Detail.AnytimeRegret[1], math.Log(1.125/2.2))
}

func TestAMisspeltFeeIsRefused(t *testing.T) {
	m := twoAssets(t, data.Relatives, 1, 2)
	rules := engine.Rules{AssetFees: map[string]float64{"AA": 0.01, "B": 0}, FeeFree: []string{"B"}}
	if _, err := engine.NewSimulator(m, rules); err == nil || !strings.Contains(err.Error(), `"AA"`) {
		t.Errorf("the error is %v", err)
	}
	rules.AssetFees["A"] = 0.01
	if _, err := engine.NewSimulator(m, rules); err != nil {
		t.Errorf("fees that cover every asset may name others, but: %v", err)
	}
}
