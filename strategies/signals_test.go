package strategies_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/forecast"
	"example.com/backtest/strategies/step"
)

// A plainMarket works signals out from their definitions, for all the market's columns and with no state.
type plainMarket struct {
	*data.Market
	rules engine.Rules
}

type plainSignal func(at int) []float64

func (m plainMarket) isListed(at, asset int) bool {
	isMember := m.rules.Members == nil || slices.ContainsFunc(m.rules.Members, func(stay engine.Membership) bool {
		return stay.Asset == m.Assets[asset] && stay.From <= at && at < stay.To
	})
	return isMember && !slices.ContainsFunc(m.Absences, func(a data.Absence) bool { return a.Asset == asset && a.Gone <= at && at < a.Until })
}

func (m plainMarket) each(score func(at, asset int) float64) plainSignal {
	return func(at int) (scores []float64) {
		for asset := range m.Assets {
			isHalted := slices.ContainsFunc(m.Absences, func(a data.Absence) bool { return a.Asset == asset && a.From <= at && at < a.Until })
			scores = append(scores, math.NaN())
			if m.isListed(at, asset) && !isHalted {
				scores[asset] = score(at, asset)
			}
		}
		return scores
	}
}

func (m plainMarket) given(k int) plainSignal {
	return m.each(func(at, asset int) float64 { return m.Signals[k].Scores[asset].At(at) })
}

func (m plainMarket) past(window int, statistic func(relatives []float64) float64) plainSignal {
	return m.each(func(at, asset int) float64 {
		listsLater := func(a data.Absence) bool {
			return a.Asset == asset && a.Gone < a.Until && a.Gone <= at && a.Until > at-window
		}
		if at < window || slices.ContainsFunc(m.Absences, listsLater) {
			return math.NaN()
		}
		var relatives []float64
		for period := at - window + 1; period <= at; period++ {
			relatives = append(relatives, m.Relative(period, asset))
		}
		return statistic(relatives)
	})
}

// placeOf returns how many of the scores are higher than one and how many equal it, and how many there are.
func placeOf(scores []float64, score float64) (higher, equal, count float64) {
	largest := 0.0
	for _, other := range scores {
		if !math.IsNaN(other) {
			largest, count = max(largest, math.Abs(other)), count+1
		}
	}
	for _, other := range scores {
		if math.Abs(other-score) <= 1e-12*largest {
			equal++
		} else if other > score {
			higher++
		}
	}
	return higher, equal, count
}

// centred has 0 for a missing score.
func centred(scores []float64) []float64 {
	z := make([]float64, len(scores))
	for i, score := range scores {
		if higher, equal, m := placeOf(scores, score); !math.IsNaN(score) {
			z[i] = math.Sqrt(12) * (m - higher - (equal-1)/2 - (m+1)/2) / m
		}
	}
	return z
}

// weighted has NaN for an asset without any score.
func weighted(at int, weights []float64, parts ...plainSignal) []float64 {
	sum := slices.Repeat([]float64{math.NaN()}, len(parts[0](at)))
	for _, part := range parts {
		for i, score := range part(at) {
			if !math.IsNaN(score) {
				sum[i] = 0
			}
		}
	}
	for k, part := range parts {
		floats.AddScaled(sum, weights[k], centred(part(at)))
	}
	for i, score := range sum {
		if math.Abs(score) < 1e-15 { // what is left of terms that cancel
			sum[i] = 0
		}
	}
	return sum
}

func (m plainMarket) learn(ridge float64, a, b plainSignal) plainSignal {
	return func(at int) []float64 {
		gram, moments, hasLearnt := mat.NewDense(2, 2, []float64{ridge, 0, 0, ridge}), mat.NewVecDense(2, nil), false
		for before := range at {
			returns := weighted(before, []float64{0, 0}, a, b)
			floats.Add(returns, m.Row(before+1))
			floats.AddConst(-1, returns)
			if _, _, count := placeOf(returns, 0); count >= 2 {
				z := mat.NewDense(2, len(returns), append(centred(a(before)), centred(b(before))...))
				var product mat.Dense
				var moment mat.VecDense
				product.Mul(z, z.T())
				product.Scale(1/count, &product)
				moment.MulVec(z, mat.NewVecDense(len(returns), centred(returns)))
				gram.Add(gram, &product)
				moments.AddScaledVec(moments, 1/count, &moment)
				hasLearnt = true
			}
		}
		var theta mat.VecDense
		if theta.SolveVec(gram, moments) != nil || !hasLearnt {
			return slices.Repeat([]float64{math.NaN()}, len(m.Assets))
		}
		return weighted(at, theta.RawVector().Data, a, b)
	}
}

func (m plainMarket) neutral(s plainSignal) plainSignal {
	return func(at int) []float64 {
		scores := s(at)
		for i, own := range s(at) {
			var peers []float64
			for j, other := range s(at) {
				if m.Groups[i] == m.Groups[j] && !math.IsNaN(other) {
					peers = append(peers, other)
				}
			}
			scores[i] = own - stat.Mean(peers, nil)
		}
		return scores
	}
}

func negative(scores []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(scores)), -1, scores)
}

// plainTop gives each score its share of the places.
func plainTop(scores []float64, places float64) []float64 {
	book := make([]float64, len(scores))
	for i, score := range scores {
		if higher, equal, _ := placeOf(scores, score); !math.IsNaN(score) {
			book[i] = min(max(places-higher, 0), equal) / equal
		}
	}
	return book
}

func drawScoredMarket(t *rapid.T) plainMarket {
	seed := rapid.Uint64().Draw(t, "seed")
	random := rand.New(rand.NewPCG(seed, 0))
	m, err := data.Generate(data.Synthetic{Model: "listings", Assets: 8 + random.IntN(6), Periods: 30, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	m.Signals = []data.Signal{{Name: "a"}, {Name: "size"}}
	var rules engine.Rules
	hasMembers := random.IntN(2) == 0
	for asset, name := range m.Assets {
		m.Groups = append(m.Groups, []string{"", "x", "y"}[random.IntN(3)])
		for k := range m.Signals {
			values := make([]float64, m.Periods()+1)
			for at := range values {
				values[at] = []float64{math.NaN(), -1, 0.5, 0.5, 2, 3 * random.Float64(), 7}[random.IntN(7)]
			}
			m.Signals[k].Scores = append(m.Signals[k].Scores, data.Series{Values: values})
		}
		if hasMembers {
			rules.Members = append(rules.Members, engine.Membership{Asset: name, From: random.IntN(15) * (asset % 2), To: 100})
		}
	}
	if random.IntN(2) == 0 {
		rules.Exposure = &engine.Exposure{Long: 1.5, Short: 0.5}
	}
	if _, err := engine.NewSimulator(m, rules); err != nil {
		t.Skip(err)
	}
	return plainMarket{m, rules}
}

func TestRulesOnSignalsFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawScoredMarket(t)
		a, size := m.given(0), m.given(1)
		gain := m.past(3, func(x []float64) float64 { return floats.Prod(x[:2]) - 1 })
		calm := m.past(4, func(x []float64) float64 { return -stat.StdDev(x, nil) })
		signals := map[string]plainSignal{
			"a": a, "past-return:window=3:skip=1": gain, "-past-volatility:window=4": calm, "neutral(a)": m.neutral(a),
			"blend(a,-past-volatility:window=4)":             func(at int) []float64 { return weighted(at, []float64{0.5, 0.5}, a, calm) },
			"learn(a,past-return:window=3:skip=1):ridge=0.5": m.learn(0.5, a, gain),
		}
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(signals))).Draw(t, "signal")
		rule := rapid.SampledFrom([]string{"rank(%s)", "top(%s):n=3", "top(%s):share=0.3", "top(%s):n=2:weight=size"}).Draw(t, "rule")
		sides, isSized := m.rules.Sides(), strings.Contains(rule, "size")
		book := func(scores []float64, at int) []float64 {
			_, _, count := placeOf(scores, 0)
			places := map[string]float64{"n=3": 3, "share=0.3": max(math.Floor(0.3*count+1e-9), 1), "n=2:weight=size": 2}
			weights := centred(scores)
			if parameters, isTop := strings.CutPrefix(rule, "top(%s):"); isTop {
				weights = plainTop(scores, min(places[parameters], math.Floor(count/(1+math.Ceil(sides.Short)))))
			}
			for i, weight := range weights {
				weights[i] = max(weight, 0)
				if isSized && weight > 0 {
					weights[i] *= size(at)[i]
				}
			}
			return floats.ScaleTo(weights, 1/floats.Sum(weights), weights)
		}
		sim, entry := prepare(t, m.Market, fmt.Sprintf(rule, name), m.rules)
		err := sim.Consult(t.Context(), entry.New, func(advice engine.Advice) bool {
			at, got := advice.Close, advice.Values
			scores := signals[name](at)
			for i, weight := range size(at) {
				if isSized && !(weight > 0) {
					scores[i] = math.NaN()
				}
			}
			var want []float64
			for _, i := range advice.Columns {
				if floats.Norm(centred(scores), 1) > 0 {
					want = append(want, sides.Long*book(scores, at)[i]-sides.Short*book(negative(scores), at)[i])
				}
			}
			if !floats.EqualApprox(got, want, 1e-12) {
				t.Fatalf("at close %d, with the scores %v: got %v, want %v", at, scores, got, want)
			}
			return true
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}

// withScores returns a flat market with the signal a, whose rows are given.
func withScores(rows ...[]float64) *data.Market {
	m := &data.Market{PeriodsPerYear: 252, Signals: []data.Signal{{Name: "a"}}}
	for asset := range rows[0] {
		var series data.Series
		for _, row := range rows {
			series.Values, m.Relatives = append(series.Values, row[asset]), append(m.Relatives, 1)
		}
		m.Assets, m.Signals[0].Scores = append(m.Assets, fmt.Sprint("A", asset)), append(m.Signals[0].Scores, series)
	}
	return m
}

func TestABufferKeepsTheLastDecisionsAssets(t *testing.T) {
	m := withScores([]float64{5, 4, 3, 2, 1}, []float64{3, 5, 4, 2, 1}, []float64{2, 3, 4, 5, 1}, []float64{5, 1, 4, 3, 4})
	want := [][]float64{{0.5, 0.5, 0, 0, 0}, {0.5, 0.5, 0, 0, 0}, {0, 0.5, 0, 0.5, 0}, {0.5, 0, 0.25, 0, 0.25}}
	requireSameTargets(t, "top", targets(t, m, "top(a):n=2:buffer=1", engine.Rules{}, nil), want, 0)
}

func TestASignalServesAsAStepsForecast(t *testing.T) {
	m := withScores([]float64{0, 0, 0}, []float64{0.01, math.NaN(), 0.03}, []float64{0, 0, 0})
	sim, _ := prepare(t, m, "crp", engine.Rules{})
	decision, err := sim.Next(t.Context(), engine.Entry{New: func(u *engine.Universe) (engine.Strategy, error) {
		return step.Follow(u, forecast.Signal("a"), step.FixedLength(0.1*math.Sqrt2)), nil
	}}, engine.Request{})
	if want := []float64{1.0/3 - 0.1, 1.0 / 3, 1.0/3 + 0.1}; err != nil || !floats.EqualApprox(decision.Weights, want, 1e-12) {
		t.Errorf("got %v and %v, want %v", decision, err, want)
	}
}

func TestDefaultWindowsScaleWithTheYear(t *testing.T) {
	m := generate(t, "noise", 6, 40)
	m.PeriodsPerYear = 12
	for short, long := range map[string]string{
		"rank(past-return)": "rank(past-return:window=12:skip=1)", "rank(past-volatility)": "rank(past-volatility:window=3)",
		"optimize(past-return)": fmt.Sprint("optimize(past-return):window=12:horizon=", 20.0*12/252),
	} {
		rules := engine.Rules{Fee: 0.0001}
		got, want := targets(t, m, short, rules, nil), targets(t, m, long, rules, nil)
		if requireSameTargets(t, short, got, want, 0); want[20] == nil {
			t.Errorf("%s has no target", long)
		}
	}
}

func TestASignalsParametersAreSwept(t *testing.T) {
	grid, err := strategies.Builtin().ParseGrid("M=top(blend(-past-return:window=30/40,past-volatility:window=5..7)):n=1/2")
	if err != nil {
		t.Fatal(err)
	}
	spec, _ := grid.At(9)
	if grid.Len() != 12 || spec.Text != "top(blend(-past-return:window=40,past-volatility:window=6)):n=2" ||
		spec.Label != "M:past-return.window=40:past-volatility.window=6:n=2" {
		t.Errorf("of %d settings, the tenth is %q, labelled %q", grid.Len(), spec.Text, spec.Label)
	}
}

func TestAUsersStrategyMayBeNamedAsARuleIs(t *testing.T) {
	catalogue := strategies.Builtin()
	err := catalogue.Add(strategies.Definition{Name: "top", New: func(u *engine.Universe, _ strategies.Settings) (engine.Strategy, error) {
		return engine.Cash().New(u)
	}})
	if specs, _ := catalogue.Parse("top"); err != nil || len(specs) != 1 || !specs[0].Definition.IsOwn() {
		t.Errorf("got %v and %v", specs, err)
	}
}
