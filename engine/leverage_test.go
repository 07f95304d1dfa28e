package engine_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/strategies"
)

func playSpec(t fataler, m *data.Market, spec string, rules engine.Rules) *engine.Outcome {
	entries, err := strategies.Builtin().Entries(spec)
	if err != nil {
		t.Fatal(err)
	}
	return play(t, simulator(t, m, rules), entries[0], engine.Recording{Detail: true})
}

func TestAShortSaleByHand(t *testing.T) {
	m := twoAssets(t, data.Relatives, 1.02, 1.10)
	rules := engine.Rules{Exposure: &engine.Exposure{Long: 1.3, Short: 0.3}, BorrowFee: math.Pow(1.001, 252) - 1}
	o := playSpec(t, m, "crp:weights=1.3/-0.3", rules)
	l := o.Detail.Leverage
	requireNear(t, "growth", o.Growth[0], 0.9957)
	requireNear(t, "the borrow fee", math.Exp(l.LogBorrowPaid), 0.0003)
	requireNear(t, "the mean gross exposure", l.MeanGross, 1.6)
	requireNear(t, "the highest", l.MaxGross, (1.326+0.33)/0.9957)
	requireNear(t, "the long side's return", l.LongReturn, 0.026)
	requireNear(t, "the short side's", l.ShortReturn, -0.03)
	requireNear(t, "effective assets", o.Detail.EffectiveAssets, 1.6*1.6/(1.69+0.09))
}

// The first figure is cvxportfolio 1.5's. The second differs from that program's only in accruing the fee by periods.
func TestAnOutsideCheckOfShortSales(t *testing.T) {
	m := &data.Market{Assets: letters(3), PeriodsPerYear: 252}
	for row := 20.0; row <= 298; row++ {
		for i := range 3 {
			m.Relatives = append(m.Relatives, 1.0003+0.02*math.Sin(0.7*float64(i+1)*row+float64(i)))
		}
		m.RiskFree = append(m.RiskFree, 0.0001)
	}
	signed := engine.Rules{Exposure: &engine.Exposure{Long: 1.4, Short: 0.3}, BorrowFee: 0.05}
	long, short := playSpec(t, m, "crp:weights=0.5/0.3/0.2", engine.Rules{}), playSpec(t, m, "crp:weights=0.8/0.6/-0.3", signed)
	got, other := math.Exp(long.LogWealth), math.Exp(short.LogWealth)
	if math.Abs(got-1.080203015) > 1e-9 || math.Abs(other-1.052076667) > 1e-9 {
		t.Errorf("they end at %v and %v", got, other)
	}
}

func TestCoveringADelistedShortPaysItsFee(t *testing.T) {
	m := &data.Market{Assets: letters(2), PeriodsPerYear: 252, Relatives: []float64{1, 1, 1, 1}}
	m.Absences = []data.Absence{{Asset: 1, From: 1, Gone: 1, Until: 3}}
	rules := engine.Rules{Exposure: &engine.Exposure{Long: 1, Short: 1}, Fee: 0.01, Schedule: engine.Every(9)}
	requireNear(t, "wealth", math.Exp(playSpec(t, m, "crp:weights=1/-1", rules).LogWealth), 0.99/1.02)
}

func TestLosingMoreThanEverythingIsRuin(t *testing.T) {
	m := twoAssets(t, data.Relatives, 1, 2.5, 1, 0.1)
	o := playSpec(t, m, "crp:weights=1/-1", engine.Rules{Exposure: &engine.Exposure{Long: 1, Short: 1}})
	if o.Growth[0] != 0 || o.Growth[1] != 1 || !math.IsInf(o.LogWealth, -1) {
		t.Errorf("the growth is %v", o.Growth)
	}
}

func TestTheShortBookSeesTheMirroredMarket(t *testing.T) {
	values := data.Values{Assets: letters(4), Kind: data.Relatives, Cells: generate(t, "regimes", 4, 60).Relatives}
	for row := range 20 {
		values.Cells[4*row+3] = math.NaN() // it lists late
	}
	mirrored := values
	mirrored.Cells = nil
	for _, x := range values.Cells {
		mirrored.Cells = append(mirrored.Cells, 1/x)
	}
	weightsOn := func(v data.Values, spec string, rules engine.Rules) (all []float64) {
		m, err := data.NewMarket(v, 0)
		entries, specErr := strategies.Builtin().Entries(spec)
		if err != nil || specErr != nil {
			t.Fatal(err, specErr)
		}
		play(t, simulator(t, m, rules), entries[0], engine.Recording{Watch: func(h engine.Holding) error {
			all = append(all, h.Weights...)
			return nil
		}})
		return all
	}
	for _, spec := range []string{"olmar", "ons", "corn:window=2", "momentum:window=5:k=2", "anticor:window=3"} {
		long, short := weightsOn(values, spec, engine.Rules{}), weightsOn(mirrored, spec, engine.Rules{})
		for i, got := range weightsOn(values, spec, engine.Rules{Exposure: &engine.Exposure{Long: 1.5, Short: 0.4}}) {
			requireNear(t, spec+"'s weight", got, 1.5*long[i]-0.4*short[i])
		}
	}
}

func TestNoLongShortBoundIsPassed(t *testing.T) {
	const learners = "ogd,ogd:schedule=adaptive,ogd:schedule=doubling,ftrl,ftrl:regularizer=entropy,ftrl:schedule=adaptive," +
		"eg:eta=0.5,adahedge,optimistic,optimistic:hint=mean,optimistic:hint=reversion,adagrad"
	entries, err := strategies.Builtin().Entries(learners)
	if err != nil {
		t.Fatal(err)
	}
	bounded := 0
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		m, spread := &data.Market{Assets: letters(2 + random.IntN(4)), PeriodsPerYear: 252}, 0.2*random.Float64()
		for cell := range len(m.Assets) * (1 + random.IntN(80)) {
			m.Relatives = append(m.Relatives, math.Exp(spread*(random.NormFloat64()+float64(cell%len(m.Assets))/2-0.5)))
		}
		rules := engine.Rules{Exposure: &engine.Exposure{Long: 2 * random.Float64(), Short: 0.01 + random.Float64()}, RiskFree: 0.1}
		if random.IntN(2) == 0 {
			m, _ = m.WithCash(rules.RiskFree) // the rate is valid
		}
		result, err := hindsight.Run(t.Context(), m, entries, hindsight.Options{Rules: rules})
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range result.Outcomes[:len(entries)] {
			if regret := engine.Regret(result.Hindsight().LogWealth, o.LogWealth); regret > o.RegretBound+1e-9 {
				t.Fatalf("%s has a regret of %v, and a bound of %v", o.Label, regret, o.RegretBound)
			}
			for k, regret := range o.Detail.AnytimeRegret {
				if regret > o.Detail.AnytimeBound[k]+1e-9 {
					t.Fatalf("%s has a regret of %v at checkpoint %d, and a bound of %v", o.Label, regret, k, o.Detail.AnytimeBound[k])
				}
			}
			if !math.IsNaN(o.RegretBound) {
				bounded++
			}
		}
	})
	if bounded < 500 {
		t.Errorf("only %d runs had a bound", bounded)
	}
}

func TestCostsOfBorrowingRemoveTheBound(t *testing.T) {
	m, e := generate(t, "gbm", 3, 50), &engine.Exposure{Long: 1.5, Short: 0.5}
	for _, rules := range []engine.Rules{{Exposure: e, BorrowFee: 0.01}, {Exposure: e, MarginSpread: 0.01}} {
		if o := playSpec(t, m, "ogd", rules); !math.IsNaN(o.RegretBound) || !strings.Contains(o.Obstacles[0].Remedy, "--borrow-fee") {
			t.Errorf("the bound is %v, for %v", o.RegretBound, o.Obstacles)
		}
	}
}

func TestTermsOfLeverageThatCannotBeMetAreRefused(t *testing.T) {
	m := twoAssets(t, data.Relatives, 1, 1)
	least := func(a, b float64) []engine.Limit {
		return []engine.Limit{{Name: "A", Assets: []string{"A"}, Min: a, Max: 1}, {Name: "B", Assets: []string{"B"}, Min: b, Max: 1}}
	}
	for want, rules := range map[string]engine.Rules{
		"must be from 0 to":              {Exposure: &engine.Exposure{Long: 1, Short: -0.3}},
		"not both 0":                     {Exposure: &engine.Exposure{}},
		"could take the whole account":   {Exposure: &engine.Exposure{Long: 6, Short: 5}, Fee: 0.1},
		"a net exposure of 200%":         {Exposure: &engine.Exposure{Long: 2}, MaxWeight: 0.9},
		"a net exposure of -100%":        {Exposure: &engine.Exposure{Short: 1}, MaxWeight: 0.4},
		"a net exposure of 0%":           {Exposure: &engine.Exposure{Long: 1, Short: 1}, Limits: least(0.1, 0.1)},
		"the least weights add up to 80": {Exposure: &engine.Exposure{Long: 0.5}, Limits: least(0.4, 0.4)},
	} {
		if _, err := engine.NewSimulator(m, rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}
