package diagnostics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/research/diagnostics"
	"example.com/backtest/strategies"
)

// scored returns a market with a signal, whose score may depend on the asset's last.
func scored(t *testing.T, o data.Synthetic, score func(m *data.Market, at, asset int, last float64) float64) *data.Market {
	t.Helper()
	m, err := data.Generate(o)
	if err != nil {
		t.Fatal(err)
	}
	m.Signals = []data.Signal{{Name: "s"}}
	for asset := range m.Assets {
		values := []float64{score(m, 0, asset, 0)}
		for at := range m.Periods() {
			values = append(values, score(m, at+1, asset, values[at]))
		}
		m.Signals[0].Scores = append(m.Signals[0].Scores, data.Series{Values: values})
	}
	return m
}

func measure(t *testing.T, m *data.Market, every int) *diagnostics.Signal {
	t.Helper()
	sim, err := engine.NewSimulator(m, engine.Rules{Schedule: engine.Every(every)})
	if err != nil {
		t.Fatal(err)
	}
	s, err := diagnostics.Measure(t.Context(), sim, strategies.GivenSignal("s"))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func returnAhead(m *data.Market, at, asset, periods int) float64 {
	growth := 1.0
	for period := at + 1; period <= min(at+periods, m.Periods()); period++ {
		growth *= m.Relative(period, asset)
	}
	return growth - 1
}

// place returns how many of some values are below one, and how many equal it.
func place(values []float64, value float64) (below, equal float64) {
	for _, other := range values {
		if math.Abs(other-value) < 1e-13 {
			equal++
		} else if other < value {
			below++
		}
	}
	return below, equal
}

func spearman(a, b []float64) float64 {
	ranks := func(values []float64) (all []float64) {
		for _, value := range values {
			below, equal := place(values, value)
			all = append(all, below+equal/2)
		}
		return all
	}
	return stat.Correlation(ranks(a), ranks(b), nil)
}

func TestFiguresFollowTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	m := scored(t, data.Synthetic{Model: "listings", Assets: 24, Periods: 600, Seed: 5}, func(*data.Market, int, int, float64) float64 {
		return []float64{math.NaN(), 0, 1, random.Float64(), random.Float64()}[random.IntN(5)]
	})
	m.Relatives[270*24+3] = 0
	scoreOf := func(at, asset int) float64 {
		if slices.ContainsFunc(m.Absences, func(a data.Absence) bool { return a.Asset == asset && a.From <= at && at < a.Until }) {
			return math.NaN()
		}
		return m.Signals[0].Scores[asset].At(at)
	}
	const every = 3
	got := measure(t, m, every)
	near := func(what string, got float64, values []float64) {
		if want := stat.Mean(slices.DeleteFunc(values, math.IsNaN), nil); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s is %v, want %v", what, got, want)
		}
	}
	pairs := func(at int, other func(asset int) float64) (scores, others []float64) {
		for asset := range m.Assets {
			if !math.IsNaN(scoreOf(at, asset) + other(asset)) {
				scores, others = append(scores, scoreOf(at, asset)), append(others, other(asset))
			}
		}
		return scores, others
	}
	for _, h := range got.Horizons {
		var ics []float64
		var fifths [5][]float64
		for at := 0; at+h.Periods <= m.Periods(); at += every {
			scores, returns := pairs(at, func(asset int) float64 { return returnAhead(m, at, asset, h.Periods) })
			ics = append(ics, spearman(scores, returns))
			for q := 0; q < 5 && !math.IsNaN(ics[len(ics)-1]); q++ {
				var shares []float64
				for _, score := range scores {
					below, equal := place(scores, score)
					size := float64(len(scores)) / 5
					shares = append(shares, max(min(below+equal, size*float64(q+1))-max(below, size*float64(q)), 0)/equal)
				}
				fifths[q] = append(fifths[q], stat.Mean(returns, shares)-stat.Mean(returns, nil))
			}
		}
		near("the IC", h.IC, ics)
		for q := range fifths {
			near("a fifth's return", h.Quantiles[q], fifths[q])
		}
	}
	var correlations, shares []float64
	for at := 0; at < m.Periods(); at += every {
		scores, _ := pairs(at, func(int) float64 { return 0 })
		listed := len(m.Assets)
		for _, a := range m.Absences {
			if a.Gone <= at && at < a.Until {
				listed--
			}
		}
		shares = append(shares, float64(len(scores))/float64(listed))
		if at > 0 {
			correlations = append(correlations, spearman(pairs(at, func(asset int) float64 { return scoreOf(at-every, asset) })))
		}
	}
	near("the autocorrelation", got.Autocorrelation, correlations)
	near("the coverage", got.Coverage, shares)
}

func TestNoiseSeldomPassesTheTest(t *testing.T) {
	const markets = 400
	for _, c := range []struct {
		persistence    float64
		periods, every int
	}{{0, 500, 1}, {1, 500, 1}, {0.98, 1000, 5}, {1, 750, 21}} {
		var passed [len(diagnostics.Horizons)]float64
		for seed := range uint64(markets) {
			random := rand.New(rand.NewPCG(seed, 9))
			o := data.Synthetic{Model: "noise", Assets: 10, Periods: c.periods, Seed: seed}
			m := scored(t, o, func(_ *data.Market, _, _ int, last float64) float64 { return c.persistence*last + random.NormFloat64() })
			for k, h := range measure(t, m, c.every).Horizons {
				if math.IsNaN(h.TStatistic) {
					t.Fatalf("%+v has no t statistic at %d", c, h.Periods)
				} else if math.Abs(h.TStatistic) > 1.96 {
					passed[k] += 1.0 / markets
				}
			}
		}
		t.Logf("%+v: %.3f", c, passed)
		if slices.Max(passed[:]) > 0.08 || slices.Min(passed[:]) < 0.015 {
			t.Errorf("%+v: noise passed in these shares of markets: %.3f", c, passed)
		}
	}
}

func TestAFutureReturnIsALeakAndAPastOneIsNot(t *testing.T) {
	o := data.Synthetic{Model: "noise", Assets: 30, Periods: 500, Seed: 1}
	for _, every := range []int{1, 21} {
		for _, periods := range []int{1, 21} {
			future := scored(t, o, func(m *data.Market, at, asset int, _ float64) float64 { return -returnAhead(m, at, asset, periods) })
			if h := measure(t, future, every).Leak(); h == nil || h.Periods != periods {
				t.Errorf("the return of the next %d periods, every %d, is a leak at %+v", periods, every, h)
			}
			past := scored(t, o, func(m *data.Market, at, asset int, _ float64) float64 {
				return returnAhead(m, max(at-periods, 0), asset, min(periods, at))
			})
			if h := measure(t, past, every).Leak(); h != nil {
				t.Errorf("the return of the last %d periods, every %d, is a leak at %+v", periods, every, h)
			}
		}
	}
}
