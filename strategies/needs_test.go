package strategies

import (
	"runtime"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

func simulatorOf(tb testing.TB, assets, periods int, rules engine.Rules) *engine.Simulator {
	tb.Helper()
	m, err := data.Generate(data.Synthetic{Model: "gbm", Assets: assets - 1, Periods: periods, Seed: 1})
	if err == nil {
		m, err = m.WithCash(0)
	}
	if err != nil {
		tb.Fatal(err)
	}
	sim, err := engine.NewSimulator(m, rules)
	if err != nil {
		tb.Fatal(err)
	}
	return sim
}

func entryOf(tb testing.TB, spec string) engine.Entry {
	tb.Helper()
	entries, err := Builtin().Entries(spec)
	if err != nil {
		tb.Fatal(err)
	}
	return entries[0]
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// Slices grow by doubling, and some needs depend on the data, so a declaration is held to a factor of 2.
func TestDeclaredMemoryIsWhatIsHeld(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	type trial struct {
		spec                   string
		assets, periods, delay int
	}
	trials := []trial{
		{"crp", 2000, 300, 0}, {"crp", 2000, 300, 250}, {"up:samples=20000", 50, 4, 0}, {"anticor:window=3", 1000, 8, 0}, {"anticor2:window=3", 1000, 8, 0},
		{"ons", 5000, 200, 0}, {"hedge(up,anticor:window=2)", 400, 6, 0}, {"flh(up:samples=400)", 100, 100, 0},
		{"corn:rho=-1:window=1", 4000, 150, 0}, {"bk:c=100:levels=1", 2000, 100, 0}, {"bnn:levels=2", 3000, 100, 0},
		{"min-variance:window=100", 2000, 110, 0}, {"risk-parity", 4000, 70, 0}, {"inverse-volatility", 4000, 70, 0},
		{"rmr:window=30", 4000, 40, 0}, {"linear:lags=50", 4000, 60, 0}, {"spolc:window=20", 4000, 25, 0}, {"vol-target(crp)", 4000, 70, 0},
		{"ftrl-exact:lambda=1000", 600, 4, 0},
	}
	for _, name := range Builtin().Members(allGroup) {
		if d, _ := Builtin().Find(name); d.Experts == NoExperts && name != "up" {
			trials = append(trials, trial{name, 500, 20, 0})
		}
	}
	for _, c := range trials {
		sim, entry := simulatorOf(t, c.assets, c.periods, engine.Rules{Delay: c.delay}), entryOf(t, c.spec)
		detail := c.spec == "crp" // which holds every asset, as the detail's declaration supposes
		before, held := liveBytes(), 0.0
		_, err := sim.Play(t.Context(), entry, engine.Recording{Detail: detail, Watch: func(h engine.Holding) error {
			if h.Close == c.periods-1 {
				held = liveBytes() - before
			}
			return nil
		}})
		const slack = 1_500_000 // for solvers, and under a matrix of 500 assets
		declared := sim.Needs(entry, detail).Bytes
		if err != nil || held > 2*declared+slack || declared > 2*held+slack {
			t.Errorf("%v holds %.0f bytes and declares %.0f; error %v", c, held, declared, err)
		}
	}
}
