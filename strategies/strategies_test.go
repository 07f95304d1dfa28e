package strategies_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies"
)

func generate(t testing.TB, model string, assets, periods int) *data.Market {
	t.Helper()
	m, err := data.Generate(data.Synthetic{Model: model, Assets: assets, Periods: periods, Seed: 3})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func prepare(t rapid.TB, m *data.Market, spec string, rules engine.Rules) (*engine.Simulator, engine.Entry) {
	t.Helper()
	entries, err := strategies.Builtin().Entries(spec)
	if err != nil {
		t.Fatal(err)
	}
	sim, err := engine.NewSimulator(m, rules)
	if err != nil {
		t.Fatal(err)
	}
	return sim, entries[0]
}

// play returns a strategy's outcome, and its weights at closes 0..T.
func play(t testing.TB, m *data.Market, spec string, rules engine.Rules) (outcome *engine.Outcome, weights [][]float64) {
	t.Helper()
	sim, entry := prepare(t, m, spec, rules)
	outcome, err := sim.Play(t.Context(), entry, engine.Recording{Watch: func(h engine.Holding) error {
		weights = append(weights, slices.Clone(h.Weights))
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	if next, err := sim.Next(t.Context(), entry, engine.Request{}); err == nil { // there is none after a total loss
		weights = append(weights, next.Weights)
	}
	return outcome, weights
}

func wealth(t testing.TB, m *data.Market, spec string, rules engine.Rules) float64 {
	t.Helper()
	outcome, _ := play(t, m, spec, rules)
	return math.Exp(outcome.LogWealth)
}

func regret(t testing.TB, m *data.Market, spec string) float64 {
	t.Helper()
	outcome, _ := play(t, m, spec, engine.Rules{})
	return simplex.LogWealth(m.Relatives, simplex.LogOptimal(m.Relatives, len(m.Assets)).Weights) - outcome.LogWealth
}

func TestRegretStaysUnderEveryBoundShown(t *testing.T) {
	const guaranteed = `ogd,ogd:schedule=doubling,ogd:schedule=fixed:horizon=99,ogd:eta=0.01,ogd:g=1,ftrl,ftrl:regularizer=entropy,eg,
		adagrad,soft-bayes,lb-omd,ftl,ftrl-exact,ons:delta=1:beta=0.02`
	for _, model := range []string{"gbm", "regimes", "mean-reversion", "cover", "seesaw", "crash"} {
		m, specs := generate(t, model, 0, 400), guaranteed
		if len(m.Assets) == 2 {
			specs += ",up:samples=300,up:samples=300:prior=jeffreys"
		}
		entries, err := strategies.Builtin().Entries(specs)
		if err != nil {
			t.Fatal(err)
		}
		result, err := hindsight.Run(t.Context(), m, entries, hindsight.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, outcome := range result.Outcomes[:len(entries)] {
			for k, regret := range outcome.Detail.AnytimeRegret {
				// The crash is too steep for the parabolas of ons, which then claims nothing.
				if bound := outcome.Detail.AnytimeBound[k]; !(regret <= bound+1e-9) && (!math.IsNaN(bound) || model != "crash") {
					t.Fatalf("%s on %s: regret %v at period %d, bound %v", outcome.Label, model, regret, result.Checkpoints[k], bound)
				}
			}
		}
	}
}

func TestNoBoundWithoutATheorem(t *testing.T) {
	for _, spec := range []string{"eg:eta=0", "ons", "ogd-sc", "bandit", "up:samples=50", "olmar", "linear", "hedge"} {
		if outcome, _ := play(t, generate(t, "gbm", 3, 20), spec, engine.Rules{}); !math.IsNaN(outcome.RegretBound) {
			t.Errorf("%s claims %v", spec, outcome.RegretBound)
		}
	}
}

func TestAdversarialMarketsBiteWhomTheyShould(t *testing.T) {
	seesaw, crash := generate(t, "seesaw", 0, 2000), generate(t, "crash", 0, 0)
	if leader, descent := regret(t, seesaw, "ftl"), regret(t, seesaw, "ogd"); leader < 100*descent {
		t.Errorf("on the seesaw ftl regrets %v and ogd %v", leader, descent)
	}
	leader := regret(t, crash, "ftl")
	for _, spec := range []string{"soft-bayes", "lb-omd", "up"} {
		if survivor := regret(t, crash, spec); survivor > leader/3 {
			t.Errorf("in the crash %s regrets %v and ftl %v", spec, survivor, leader)
		}
	}
}

func TestFTLHoldsTheBestPortfolioSoFar(t *testing.T) {
	m := generate(t, "gbm", 7, 300)
	_, weights := play(t, m, "ftl", engine.Rules{})
	for now, got := range weights {
		if want := simplex.LogOptimal(m.Relatives[:now*7], 7).Weights; !floats.EqualApprox(got, want, 1e-8) {
			t.Fatalf("close %d: holds %v, want %v", now, got, want)
		}
	}
}

// In a horse race the universal portfolio's wealth is a moment of the Dirichlet distribution.
func TestUniversalPortfolioAgreesWithClosedForms(t *testing.T) {
	two := &data.Market{Assets: []string{"A", "B"}, Relatives: []float64{1, 0, 1, 0, 0, 1}}
	three := &data.Market{Assets: []string{"A", "B", "C"}, Relatives: []float64{1, 0, 0, 1, 0, 0, 0, 0, 1}}
	for _, c := range []struct {
		market          *data.Market
		spec            string
		want, tolerance float64
	}{
		{two, "up:samples=2", 1.0 / 12, 1e-12},
		{two, "up:prior=jeffreys", 1.0 / 16, 1e-12},
		{three, "up:samples=200000", 1.0 / 30, 0.01},
		{three, "up:samples=200000:prior=jeffreys", 1.0 / 35, 0.01},
	} {
		if got := wealth(t, c.market, c.spec, engine.Rules{}); math.Abs(got/c.want-1) > c.tolerance {
			t.Errorf("%s on %d assets ends at %v, want %v", c.spec, len(c.market.Assets), got, c.want)
		}
	}
}

func TestMetaStrategies(t *testing.T) {
	m, free, costly := generate(t, "mean-reversion", 5, 300), engine.Rules{}, engine.Rules{Fee: 0.002}
	mean := func(rules engine.Rules) float64 {
		return (wealth(t, m, "pamr", rules) + wealth(t, m, "ppt", rules) + wealth(t, m, "bah", rules)) / 3
	}
	if got := wealth(t, m, "hold(pamr,ppt,bah)", free); math.Abs(got/mean(free)-1) > 1e-10 {
		t.Errorf("hold ends at %v, and its experts at %v on average", got, mean(free))
	}
	if got := wealth(t, m, "hold(pamr,ppt,bah)", costly); got <= mean(costly) {
		t.Errorf("with fees hold ends at %v, so netting saved nothing on %v", got, mean(costly))
	}
	single := "hedge(crp:weights=1/0/0/0/0,crp:weights=0/1/0/0/0,crp:weights=0/0/1/0/0,crp:weights=0/0/0/1/0,crp:weights=0/0/0/0/1):eta=2"
	if got, want := wealth(t, m, single, free), wealth(t, m, "eg:eta=2", free); math.Abs(got/want-1) > 1e-10 {
		t.Errorf("hedge over the assets ends at %v, and eg at %v", got, want)
	}
}

func TestPractitionersBaselines(t *testing.T) {
	const n, window = 6, 20
	m := generate(t, "gbm", n, 50)
	last := func(spec string) []float64 {
		_, weights := play(t, m, spec, engine.Rules{})
		return weights[50]
	}
	recent := mat.NewDense(window, n, m.Relatives[(50-window)*n:])
	growth, inverse, order := make([]float64, n), make([]float64, n), make([]int, n)
	for i := range n {
		growth[i], inverse[i] = floats.Prod(mat.Col(nil, i, recent)), 1/stat.StdDev(mat.Col(nil, i, recent), nil)
	}
	floats.Argsort(growth, order)
	if got := last("momentum:window=20:k=2"); got[order[n-1]] != 0.5 || got[order[n-2]] != 0.5 {
		t.Errorf("momentum holds %v, but the order is %v", got, order)
	}
	floats.Scale(1/floats.Sum(inverse), inverse)
	if got := last("inverse-volatility:window=20"); !floats.EqualApprox(got, inverse, 1e-12) {
		t.Errorf("inverse-volatility holds %v, want %v", got, inverse)
	}
}

func TestNewListingsWaitForAPast(t *testing.T) {
	m := generate(t, "listings", 8, 400)
	for _, spec := range []string{
		"momentum:window=9", "inverse-volatility:window=9", "min-variance:window=9", "risk-parity:window=9", "hrp:window=9",
	} {
		_, weights := play(t, m, spec, engine.Rules{})
		for _, a := range m.Absences {
			for now := a.Until + 1; a.From == 0 && now < min(a.Until+9, len(weights)); now++ {
				if weights[now][a.Asset] > 0 {
					t.Fatalf("%s holds an asset at close %d that listed at %d", spec, now, a.Until)
				}
			}
		}
	}
}

func TestLinearLearnsEitherSignOfAutocorrelation(t *testing.T) {
	for _, slope := range []float64{-0.5, 0.5} {
		random, m := rand.New(rand.NewPCG(1, 1)), &data.Market{Assets: []string{"A", "B", "C"}, Relatives: []float64{1, 1, 1}}
		for i := range 3 * 1000 {
			m.Relatives = append(m.Relatives, 1+slope*(m.Relatives[i]-1)+0.01*random.NormFloat64())
		}
		for _, loss := range []string{"squared", "absolute", "huber", "logistic"} {
			if got := wealth(t, m, "linear:lags=2:loss="+loss, engine.Rules{}); got < 10*wealth(t, m, "crp", engine.Rules{}) {
				t.Errorf("slope %v: the %s loss ends at only %v", slope, loss, got)
			}
		}
	}
}

func TestTCOTakesItsThresholdFromTheFee(t *testing.T) {
	m, rules := generate(t, "gbm", 5, 200), engine.Rules{Fee: 0.0025}
	if got, want := wealth(t, m, "tco", rules), wealth(t, m, "tco:lam=0.025", rules); math.Abs(got/want-1) > 1e-10 {
		t.Errorf("tco ends at %v, want %v", got, want)
	}
}

func TestEnsemblesIgnoreTheNumberOfCores(t *testing.T) {
	m := generate(t, "gbm", 9, 150)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, spec := range []string{"anticor2:window=12", "corn-k", "bnn", "up"} {
		runtime.GOMAXPROCS(1)
		alone, _ := play(t, m, spec, engine.Rules{})
		runtime.GOMAXPROCS(4)
		if together, _ := play(t, m, spec, engine.Rules{}); !slices.Equal(alone.Growth, together.Growth) {
			t.Errorf("%s differs", spec)
		}
	}
}

// The target must be the minimum of a plainly kept quadratic, in which an asset has no past before it listed.
func TestONSFollowsAChangingUniverse(t *testing.T) {
	const n = 12
	m := generate(t, "listings", n, 400)
	absent := func(asset, now int) bool {
		return slices.ContainsFunc(m.Absences, func(a data.Absence) bool {
			return a.Asset == asset && now < a.Until && now >= a.Gone
		})
	}
	m.Absences = slices.DeleteFunc(m.Absences, func(a data.Absence) bool { return a.Gone == a.Until })
	for i := range m.Absences {
		m.Absences[i].From = m.Absences[i].Gone // no halts, so that the weights held are the targets
	}
	_, weights := play(t, m, "ons", engine.Rules{})
	hessian, linear := mat.NewDense(n, n, nil), make([]float64, n)
	for now := 1; now <= 400; now++ {
		d, gain, changed := make([]float64, n), floats.Dot(weights[now-1], m.Row(now)), false
		for i, x := range m.Row(now) {
			changed = changed || absent(i, now) != absent(i, now-1)
			if !absent(i, now-1) {
				d[i] = x/gain - 1
			}
		}
		hessian.RankOne(hessian, 1, mat.NewVecDense(n, d), mat.NewVecDense(n, d))
		floats.AddScaled(linear, 0.75, d)
		var level float64
		least := math.Inf(1)
		for i, weight := range weights[now] {
			if slope := weight + floats.Dot(hessian.RawRowView(i), weights[now]) + linear[i]; !absent(i, now) {
				level, least = level+weight*slope, min(least, slope)
			}
		}
		if !changed && level-least > 1e-10 {
			t.Fatalf("close %d: %v is %v short of the minimum", now, weights[now], level-least)
		}
	}
}
