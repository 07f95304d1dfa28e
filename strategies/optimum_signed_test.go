package strategies_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/simplex"
)

// An optimum is where a step against the gradient projects back to.
func TestRiskRulesAreOptimalOverTheSignedSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawLimitedMarket(t, rapid.SampledFrom([]string{"gbm", "noise", "listings"}).Draw(t, "model"))
		exposures := []engine.Exposure{{Long: 1.3, Short: 0.3}, {Long: 1, Short: 1}, {Long: 2}, {Long: 0.5, Short: 1}, {Long: 6, Short: 5}}
		rules.Exposure = new(rapid.SampledFrom(exposures).Draw(t, "exposure"))
		name := rapid.SampledFrom([]string{"min-variance", "mean-variance:gamma=50"}).Draw(t, "rule")
		if _, err := engine.NewSimulator(m, rules); err != nil || name == "min-variance" && rules.Exposure.IsNeutral() {
			t.Skip(err)
		}
		window, shrink := rapid.IntRange(3, 15).Draw(t, "window"), rapid.SampledFrom([]float64{0.1, 1, 1e-6}).Draw(t, "shrink")
		inspect(t, m, fmt.Sprintf("%s:window=%d:shrink=%v", name, window, shrink), rules, func(u *engine.Universe) inspector {
			return inspector{inspect: func(c *engine.Close, w []float64) {
				judged := judgedAssets(m, u, c, window)
				if c.Number < 2 || !slices.Contains(judged, true) {
					return
				}
				set := *u.Signed()
				set.AnyNet = set.AnyNet && name != "min-variance"
				means, covariance := windowMoments(c.Past(window), judged, shrink)
				if set.AnyNet {
					floats.AddConst(-means[u.Cash()], means)
				}
				var (
					free    []int
					stepped []float64
					split   simplex.Split
				)
				for i, slope := range riskGradients[name](w, means, covariance) {
					if judged[i] {
						free, stepped = append(free, i), append(stepped, w[i]-slope)
					}
				}
				want := make([]float64, len(w))
				split.Restrict(set, want, free)
				split.Project(stepped)
				for j, i := range free {
					want[i] = stepped[j]
				}
				if distance := floats.Distance(w, want, math.Inf(1)); !(distance < 1e-10) {
					t.Fatalf("close %d: %v is %v from its projected step %v, in %+v", c.Number, w, distance, want, set)
				}
			}}
		})
	})
}

func TestSignedRiskRulesStartAtEqualWeights(t *testing.T) {
	m, err := data.Generate(data.Synthetic{Model: "gbm", Assets: 4, Periods: 3})
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range []string{"min-variance", "mean-variance"} {
		got := targets(t, m, spec, engine.Rules{Exposure: &engine.Exposure{Long: 3, Short: 1}}, nil)[0]
		if !slices.Equal(got, []float64{0.5, 0.5, 0.5, 0.5}) {
			t.Errorf("%s starts at %v", spec, got)
		}
	}
}
