package strategies_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/strategytest"
	"example.com/backtest/strategies/rolling"
)

// estimate returns the means and the shrunk covariance of the window that ends at a close.
func estimate(m *data.Market, now, window int, shrink float64) (means []float64, c *mat.SymDense) {
	n, rows := len(m.Assets), min(window, now)
	recent := mat.NewDense(rows, n, m.Relatives[(now-rows)*n:now*n])
	c = &mat.SymDense{}
	stat.CovarianceMatrix(c, recent, nil)
	ridge := shrink * c.Trace() / float64(n)
	c.ScaleSym(1-shrink, c)
	for i := range n {
		c.SetSym(i, i, c.At(i, i)+ridge)
		means = append(means, stat.Mean(mat.Col(nil, i, recent), nil))
	}
	return means, c
}

func times(c mat.Matrix, w []float64) []float64 {
	var product mat.VecDense
	product.MulVec(c, mat.NewVecDense(len(w), w))
	return product.RawVector().Data
}

// Each condition returns how far some weights are from optimal, relative to the size of the terms.
var riskConditions = map[string]func(w, means []float64, c *mat.SymDense) float64{
	"min-variance": func(w, _ []float64, c *mat.SymDense) float64 {
		marginal := times(c, w)
		return (floats.Dot(marginal, w) - floats.Min(marginal)) / (c.Trace() / float64(len(w)))
	},
	"mean-variance:gamma=300": func(w, means []float64, c *mat.SymDense) float64 {
		floats.AddScaled(means, -300, times(c, w))
		return (floats.Max(means) - floats.Dot(means, w)) / 300 / (c.Trace() / float64(len(w)))
	},
	"max-diversification": func(w, _ []float64, c *mat.SymDense) float64 {
		marginal, mean, least := times(c, w), 0.0, math.Inf(1)
		for i, weight := range w {
			mean += weight * math.Sqrt(c.At(i, i))
			least = min(least, marginal[i]/math.Sqrt(c.At(i, i)))
		}
		return (floats.Dot(marginal, w)/mean - least) / mean
	},
	"risk-parity": func(w, _ []float64, c *mat.SymDense) float64 {
		risks := floats.MulTo(make([]float64, len(w)), w, times(c, w))
		return (floats.Max(risks) - floats.Min(risks)) * float64(len(w)) / (c.Trace() / float64(len(w)))
	},
	"hrp": func(w, _ []float64, c *mat.SymDense) float64 { return floats.Distance(w, plainHRP(c), 1) },
}

// plainHRP merges the two closest clusters until one is left.
func plainHRP(c *mat.SymDense) []float64 {
	var clusters [][]int
	for i := range c.SymmetricDim() {
		clusters = append(clusters, []int{i})
	}
	for len(clusters) > 1 {
		first, second, least := 0, 0, math.Inf(1)
		for b := range clusters {
			for a := range b {
				for _, i := range clusters[a] {
					for _, j := range clusters[b] {
						if d := math.Sqrt((1 - c.At(i, j)/math.Sqrt(c.At(i, i)*c.At(j, j))) / 2); d < least {
							first, second, least = a, b, d
						}
					}
				}
			}
		}
		merged := slices.Concat(clusters[first], clusters[second])
		clusters = append(slices.Delete(slices.Delete(clusters, second, second+1), first, first+1), merged)
	}
	weights := make([]float64, len(clusters[0]))
	variance := func(assets []int) float64 {
		w := make([]float64, len(weights))
		for _, i := range assets {
			w[i] = 1 / c.At(i, i)
		}
		return floats.Dot(w, times(c, w)) / math.Pow(floats.Sum(w), 2)
	}
	var split func(assets []int, share float64)
	split = func(assets []int, share float64) {
		weights[assets[0]] = share
		if half := len(assets) / 2; half > 0 {
			left := 1 / (1 + variance(assets[:half])/variance(assets[half:]))
			split(assets[:half], share*left)
			split(assets[half:], share*(1-left))
		}
	}
	split(clusters[0], 1)
	return weights
}

func TestRiskBaselinesAreOptimal(t *testing.T) {
	for _, c := range []struct {
		model          string
		assets, window int
		shrink         float64
	}{{"gbm", 6, 20, 0.3}, {"gbm", 70, 12, 0.1}, {"noise", 70, 12, 0.1}, {"noise", 50, 9, 1e-6}, {"regimes", 40, 25, 0.001}} {
		m := generate(t, c.model, c.assets, 30)
		for name, shortfall := range riskConditions {
			spec := fmt.Sprintf("%s:window=%d:shrink=%v", name, c.window, c.shrink)
			_, weights := play(t, m, spec, engine.Rules{})
			for now := 2; now < len(weights); now++ {
				means, covariance := estimate(m, now, c.window, c.shrink)
				if off := shortfall(weights[now], means, covariance); !(off < 1e-9) {
					t.Errorf("%s on %d assets of %s is off by %v at close %d", spec, c.assets, c.model, off, now)
					break
				}
			}
		}
	}
}

func TestVolatilityTarget(t *testing.T) {
	risky := generate(t, "regimes", 5, 400)
	m, err := risky.WithCash(0.02)
	if err != nil {
		t.Fatal(err)
	}
	_, plain := play(t, m, "olmar", engine.Rules{})
	_, weights := play(t, m, "vol-target(olmar):target=0.2:window=30", engine.Rules{})
	scaledDown := 0
	for now := 2; now < len(weights); now++ {
		_, c := estimate(risky, now, 30, 0.1)
		want := slices.Concat(plain[now][:5], []float64{0})
		scale := min(1, 0.2/math.Sqrt(m.PeriodsPerYear*floats.Dot(want[:5], times(c, want[:5]))))
		floats.Scale(scale, want)
		want[5] = 1 - floats.Sum(want)
		if !floats.EqualApprox(weights[now], want, 1e-12) {
			t.Fatalf("close %d: holds %v, want %v", now, weights[now], want)
		}
		if scale < 1 {
			scaledDown++
		}
	}
	if scaledDown < 20 || scaledDown > 380 {
		t.Errorf("the target bound at %d closes, which tests only one side", scaledDown)
	}

	strategytest.Check(t, engine.Entry{Label: "vol-target", New: func(u *engine.Universe) (engine.Strategy, error) {
		return rolling.TargetVolatility(u, engine.BuyAndHold(), 0.05, 10, 0.1)
	}})
}
