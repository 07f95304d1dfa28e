package findings

import (
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/testenv"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sweep(t *testing.T, market data.Synthetic, specs string, e research.Experiment) *research.Result {
	e.Market, e.Validate, e.Rules.Seed = must(data.Generate(market)), true, market.Seed
	s := must(e.Sweep(must(strategies.Builtin().ParseGrid(specs))))
	return must(s.Combine(t.Context(), []*research.Part{must(s.Play(t.Context(), research.Whole(), nil))}))
}

// checkRate allows a count three standard deviations above the nominal one, and as far below it if no
// setting is truly behind the benchmark.
func checkRate(t *testing.T, fooled, markets int, exact bool) {
	t.Helper()
	count := distuv.Binomial{N: float64(markets), P: research.Significance}
	if excess := (float64(fooled) - count.Mean()) / count.StdDev(); excess > 3 || exact && excess < -3 {
		t.Errorf("fooled by %d of %d markets", fooled, markets)
	}
}

// On noise, log growth falls as weights concentrate, so against bah most settings truly trail a little.
// Against one asset, settings that hold one asset at a time are truly level: the test's exact null.
func TestNoiseFoolsASweepAtTheNominalRate(t *testing.T) {
	markets, mixed, single := 40, "olmar:window=2..11:eps=1..1.1@5,pamr:eps=0.9..1.02@25,eg:eta=0.01..20@25log",
		"olmar:window=2..51:eps=1e6"
	if testenv.Long() {
		markets, mixed = 500, "olmar:window=2..21:eps=1..1.1@10,pamr:eps=0.9..1.02@100,eg:eta=0.01..20@100log"
	}
	firstAsset := must(strategies.Builtin().Entries("crp:weights=1/0/0/0/0/0/0/0"))[0]
	for name, c := range map[string]struct {
		specs string
		research.Experiment
	}{
		"no fees":   {mixed, research.Experiment{}},
		"by wealth": {mixed, research.Experiment{RankBy: research.ByWealth}},
		"10 bp":     {mixed, research.Experiment{Rules: engine.Rules{Fee: 0.001}}},
		"one asset": {single, research.Experiment{Benchmark: firstAsset}},
	} {
		t.Run(name, func(t *testing.T) {
			fooled, anyPasses, meanPBO := 0, 0, 0.0
			for seed := range markets {
				r := sweep(t, data.Synthetic{Model: "noise", Assets: 8, Periods: 750, Seed: uint64(seed)}, c.specs, c.Experiment)
				meanPBO += r.Validation.PBO / float64(markets)
				if r.Validation.SPAPValue < research.Significance {
					anyPasses++
				}
				if OfSweep(r).Lead.Verdict != MoreThanLuck {
					continue
				}
				fooled++
				if won := r.Scores[r.Winner].LogWealth; won <= max(r.Benchmark.LogWealth, 0) {
					t.Errorf("market %d: a winner at %v is praised, against %v", seed, won, r.Benchmark.LogWealth)
				}
			}
			t.Logf("of %d markets, some setting passes in %d and the winner is more than luck in %d; mean PBO %.2f", markets, anyPasses,
				fooled, meanPBO)
			checkRate(t, anyPasses, markets, c.specs == single)
			if !c.Rules.HasFees() && (meanPBO < 0.4 || meanPBO > 0.6) {
				t.Error("the mean PBO is far from a half")
			}
		})
	}
}

func TestNoiseSeldomFoolsARun(t *testing.T) {
	const markets = 200
	entries, fooled := must(strategies.Builtin().Entries("crp,eg:eta=5,olmar,bah")), 0
	for seed := range uint64(markets) {
		m := must(data.Generate(data.Synthetic{Model: "noise", Assets: 4, Periods: 300, Seed: seed}))
		result := must(hindsight.Run(t.Context(), m, entries, hindsight.Options{Benchmark: "bah"}))
		if OfRun(result, research.ByWealth, metrics.NewBasis(m, 0, 0)).Lead.Verdict == MoreThanLuck {
			fooled++
		}
	}
	t.Logf("fooled by %d of %d markets", fooled, markets)
	checkRate(t, fooled, markets, false)
}

func TestPlantedReversionIsMoreThanLuck(t *testing.T) {
	for _, fee := range []float64{0, 0.001} {
		for seed := range uint64(10) {
			r := sweep(t, data.Synthetic{Model: "mean-reversion", Seed: seed}, "olmar:window=5..30:eps=1.2/10,eg:eta=0.01..20@20log",
				research.Experiment{Rules: engine.Rules{Fee: fee}})
			if f := OfSweep(r); f.Lead.Verdict != MoreThanLuck || r.WalkForward.Account.LogWealth < r.Benchmark.LogWealth {
				t.Errorf("at a fee of %v, market %d: %+v", fee, seed, f)
			}
		}
	}
}
