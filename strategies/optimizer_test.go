package strategies_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// The objective is worked out here from its definition, at every decision of a run with listings, halts and random terms. No
// exchange between two assets that may trade, or of one for cash, may raise it.
func TestTheOptimiserMaximisesItsObjective(t *testing.T) {
	const window, gamma, horizon, ic, shrink, step = 12, 30, 4, 0.1, 0.2, 1e-7
	decisions := 0
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
		m := plainMarket{Market: drawTradedMarket(t, random)}
		m.rules = engine.Rules{Fee: pick(0, 0.001), AssetFees: map[string]float64{m.Assets[1]: 0.004}, MaxWeight: pick(0, 0.6), AUM: 1e7}
		m.rules.Impact, m.rules.Schedule = pick(0, 1), engine.Every(1+random.IntN(3))
		if random.IntN(2) == 0 {
			m.rules.Exposure, m.rules.BorrowFee, m.rules.MarginSpread = &engine.Exposure{Long: 1.5, Short: pick(0.5, 1.5)}, pick(0, 0.2), 0.1
		}
		hasCash := random.IntN(2) == 0
		if hasCash {
			m.Market, _ = m.WithCash(0)
			m.rules.FeeFree = []string{data.CashAsset}
		}
		sim, err := engine.NewSimulator(m.Market, m.rules)
		if err != nil {
			t.Skip(err)
		}
		spec := fmt.Sprintf("optimize(a):window=%d:gamma=%d:horizon=%d:ic=%v:shrink=%v", window, gamma, horizon, ic, shrink)
		inspect(t, m.Market, spec, m.rules, func(u *engine.Universe) inspector {
			return inspector{inspect: func(c *engine.Close, target []float64) {
				if target == nil {
					return
				}
				decisions++
				n, at, held, money := u.Size(), c.Number, slices.Clone(c.Held()), math.Pow(c.Costs().Trading.Scale, 2)
				var covariance mat.SymDense
				stat.CovarianceMatrix(&covariance, mat.NewDense(window, n, c.Past(window)), nil)
				z, hasWindow, priced := centred(m.given(0)(at)), m.isOlder(at, window), c.Priced(window)
				columns, mayTrade, variances := make([]int, n), []int{}, []float64{}
				for i := range n {
					columns[i] = slices.Index(m.Assets, u.Name(i))
					isEligible, isHalted := hasWindow[columns[i]] && 2*priced[i] >= window, slices.Contains(c.Halted(), int32(i))
					switch {
					case i == u.Cash():
						continue
					case isHalted && math.Abs(target[i]-held[i]) > 1e-15, !isHalted && !isEligible && target[i] != 0:
						t.Fatalf("at close %d, %s goes from %v to %v", at, u.Name(i), held[i], target[i])
					case isEligible && !isHalted:
						mayTrade = append(mayTrade, i)
					}
					if isEligible {
						variances = append(variances, covariance.At(i, i))
					}
				}
				daily := func(yearly float64) float64 { return math.Pow(1+yearly, 1.0/252) - 1 }
				w := slices.Clone(target)
				if hasCash {
					w[n-1] = 0
				}
				objective := func(w []float64) float64 {
					x := mat.NewVecDense(n, w)
					ridge := shrink * stat.Mean(variances, nil)
					value := -gamma*((1-shrink)*mat.Inner(x, &covariance, x)+ridge*floats.Dot(w, w))/2 -
						daily(m.rules.MarginSpread)*max(floats.Sum(w)-1, 0)
					for _, i := range mayTrade {
						trade := math.Abs(w[i] - held[i])
						cost := m.rules.Fees(m.Assets)[columns[i]] * trade
						if money > 0 {
							cost += sim.ImpactRate(columns[i], at) * math.Sqrt(money*trade) * trade
						}
						forecast := ic * math.Sqrt((1-shrink)*covariance.At(i, i)+ridge) * z[columns[i]]
						value += forecast*w[i] - cost/horizon - daily(m.rules.BorrowFee)*max(-w[i], 0)
					}
					return value
				}
				if hasCash {
					mayTrade = append(mayTrade, n-1) // whose weight stays 0 here, since it is what the others leave
				}
				sides, own, best := m.rules.Sides(), engine.ExposureOf(w), objective(w)
				for _, i := range mayTrade {
					for _, j := range mayTrade {
						moved := slices.Clone(w)
						moved[i], moved[j] = moved[i]+step, moved[j]-step
						if hasCash {
							moved[n-1] = 0
						}
						e := engine.ExposureOf(moved)
						passesCap := m.rules.MaxWeight > 0 && max(math.Abs(moved[i]), math.Abs(moved[j])) > m.rules.MaxWeight
						fits := e.Long <= max(sides.Long, own.Long)+1e-12 && e.Short <= max(sides.Short, own.Short)+1e-12
						if i != j && fits && !passesCap && objective(moved) > best+2e-16 {
							t.Fatalf("at close %d, moving weight from %d to %d in %v gains %g", at, j, i, w, objective(moved)-best)
						}
					}
				}
			}}
		})
	})
	if decisions == 0 {
		t.Error("no decision was made")
	}
}

// isOlder reports, for each asset, that it has been listed for a whole window.
func (m plainMarket) isOlder(at, window int) (older []bool) {
	for asset := range m.Assets {
		older = append(older, !slices.ContainsFunc(m.Absences, func(a data.Absence) bool {
			return a.Asset == asset && a.Gone < a.Until && a.Gone <= at && a.Until > at-window
		}))
	}
	return older
}

// drawTradedMarket has volumes, and the signal a.
func drawTradedMarket(t *rapid.T, random *rand.Rand) *data.Market {
	model := []string{"listings", "gbm"}[random.IntN(2)]
	m, err := data.Generate(data.Synthetic{Model: model, Assets: 7 + random.IntN(8), Periods: 30 + random.IntN(30), Seed: random.Uint64()})
	if err != nil {
		t.Fatal(err)
	}
	m.Signals = []data.Signal{{Name: "a"}}
	for range m.Assets {
		scores := make([]float64, m.Periods()+1)
		for at := range scores {
			scores[at] = []float64{math.NaN(), 1, random.Float64(), random.Float64()}[random.IntN(4)]
		}
		m.Signals[0].Scores = append(m.Signals[0].Scores, data.Series{Values: scores})
		m.Volumes = append(m.Volumes, data.Series{Values: slices.Repeat([]float64{1e7 + 1e8*random.Float64()}, len(scores))})
	}
	return m
}
