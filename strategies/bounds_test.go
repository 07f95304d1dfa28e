package strategies_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/strategies"
)

// adversarialMarket makes each period after seeing what a strategy holds: either its largest holding falls,
// or the asset that it holds least of leads for a while. With listings, all but the first asset come and go.
func adversarialMarket(t *rapid.T, spec string, rules engine.Rules, listings bool) *data.Market {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	n, size, spell := 2+random.IntN(3), []float64{0.01, 0.3, 3, 12}[random.IntN(4)], random.IntN(12)
	values := data.Values{Assets: []string{"A", "B", "C", "D"}[:n], Kind: data.Prices, Cells: slices.Repeat([]float64{1}, 2*n)}
	prices, absent, leader := slices.Repeat([]float64{1}, n), make([]bool, n), 0
	for now := range 30 + 1 {
		m, err := data.NewMarket(values, 1)
		if err != nil {
			t.Fatal(err)
		}
		if now == 30 {
			return m
		}
		sim, err := engine.NewSimulator(m, rules)
		if err != nil {
			t.Fatal(err)
		}
		next, err := sim.Next(t.Context(), entry(t, spec), engine.Request{})
		if err != nil {
			t.Fatal(err)
		}
		if spell == 0 {
			prices[floats.MaxIdx(next.Weights)] *= math.Exp(-size * random.Float64())
		} else {
			if now%spell == 0 {
				leader = floats.MinIdx(next.Weights)
			}
			prices[leader] *= math.Exp(size * random.Float64())
		}
		for i, price := range prices {
			absent[i] = absent[i] != (listings && i > 0 && random.IntN(10) == 0)
			if absent[i] {
				price = math.NaN()
			}
			values.Cells = append(values.Cells, price)
		}
	}
	return nil
}

func entry(t rapid.TB, spec string) engine.Entry {
	entries, err := strategies.Builtin().Entries(spec)
	if err != nil {
		t.Fatal(err)
	}
	return entries[0]
}

func keepsBound(t *testing.T, rules engine.Rules, listings bool, specs ...string) {
	rapid.Check(t, func(t *rapid.T) {
		spec := rapid.SampledFrom(specs).Draw(t, "spec")
		result, err := hindsight.Run(t.Context(), adversarialMarket(t, spec, rules, listings),
			[]engine.Entry{entry(t, spec)}, hindsight.Options{Rules: rules})
		if err != nil {
			t.Fatal(err)
		}
		o := result.Outcomes[0]
		for k, regret := range o.Detail.AnytimeRegret {
			bound := o.Detail.AnytimeBound[k]
			if !(regret <= bound+1e-9) && !(math.IsNaN(bound) && strings.Contains(o.Obstacles[0].Reason, "1e-100")) {
				t.Fatalf("regret %v at period %d, bound %v, obstacles %v", regret, k+1, bound, o.Obstacles)
			}
		}
	})
}

func TestAdaptiveBoundsHoldAgainstAnAdversary(t *testing.T) {
	keepsBound(t, engine.Rules{}, false, "adahedge", "ogd:schedule=adaptive", "ftrl:schedule=adaptive",
		"optimistic", "optimistic:hint=mean", "optimistic:hint=reversion")
}

func TestBoundsHoldWithinLimits(t *testing.T) {
	rules := engine.Rules{MaxWeight: 0.6, Limits: []engine.Limit{{Name: "A", Assets: []string{"A"}, Min: 0.15, Max: 1}}}
	keepsBound(t, rules, false, "ogd:schedule=adaptive", "ftrl:schedule=adaptive", "optimistic",
		"optimistic:hint=mean", "optimistic:hint=reversion")
}

func TestOGDKeepsItsBoundAsAssetsComeAndGo(t *testing.T) {
	keepsBound(t, engine.Rules{}, true, "ogd", "ogd:schedule=adaptive", "ogd:schedule=adaptive:scale=0.1",
		"ogd:schedule=doubling", "ogd:eta=0.3")
}

func TestFixedShareKeepsItsBoundAgainstTheBestPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := adversarialMarket(t, "fixed-share", engine.Rules{}, false)
		options := hindsight.Options{Switches: rapid.IntRange(1, 12).Draw(t, "switches")}
		result, err := hindsight.Run(t.Context(), m, []engine.Entry{entry(t, "fixed-share")}, options)
		if err != nil {
			t.Fatal(err)
		}
		if o := result.Outcomes[0]; !(result.Switching.LogWealth-o.LogWealth <= o.SwitchingBound) {
			t.Fatalf("regret %v, bound %v", result.Switching.LogWealth-o.LogWealth, o.SwitchingBound)
		}
	})
}

func TestEveryMissingBoundHasItsReasonsAndTheRemediesWork(t *testing.T) {
	plain, listings := generate(t, "gbm", 3, 60), generate(t, "listings", 8, 1260)
	for _, c := range []struct {
		market   *data.Market
		spec     string
		rules    engine.Rules
		remedies []string
	}{
		{plain, "olmar", engine.Rules{Delay: 1}, []string{""}},
		{plain, "ons", engine.Rules{}, []string{"ons:delta=1:beta=0.5"}},
		{plain, "ons:delta=1:beta=0.5", engine.Rules{}, nil},
		{plain, "up", engine.Rules{}, []string{"--assets"}},
		{plain, "eg:eta=0", engine.Rules{Fee: 0.01}, []string{"eta", "--fee"}},
		{plain, "ogd", engine.Rules{Delay: 1, ScoreFrom: 3}, []string{"--delay", "--score-from"}},
		{plain, "eg:eta=50", engine.Rules{MaxWeight: 0.34, Band: 0.01}, []string{"--band", "--max-weight"}},
		{listings, "ogd", engine.Rules{}, []string{"--delist-after 1"}},
		{listings, "adahedge", engine.Rules{}, []string{"--delist-after 1", "--assets"}},
	} {
		o, _ := play(t, c.market, c.spec, c.rules)
		says := func(o engine.Obstacle, remedy string) bool {
			return o.Reason != "" && strings.Contains(o.Remedy, remedy)
		}
		if !slices.EqualFunc(o.Obstacles, c.remedies, says) || math.IsNaN(o.RegretBound) != (c.remedies != nil) {
			t.Errorf("%s has the bound %v and the obstacles %v", c.spec, o.RegretBound, o.Obstacles)
		}
	}
}

// Each copy is run by itself on the market from its first period on.
func TestLeadingHistoryMixesFreshCopies(t *testing.T) {
	const n, periods = 4, 40
	m := generate(t, "gbm", n, periods)
	_, weights := play(t, m, "flh(olmar:window=3)", engine.Rules{})
	shares, copies := map[int]float64{}, map[int][][]float64{}
	for now := range periods {
		_, copies[now] = play(t, &data.Market{Assets: m.Assets, Relatives: m.Relatives[now*n:]}, "olmar:window=3", engine.Rules{})
		want, total := make([]float64, n), 0.0
		for _, share := range shares {
			total += share
		}
		shares[now] = cmp.Or(total, 1) / float64(max(now, 1))
		for start := range shares {
			if i := start + 1; now+1 > i+4*(i&-i)+1 {
				delete(shares, start)
				continue
			}
			floats.AddScaled(want, shares[start], copies[start][now-start])
			shares[start] *= floats.Dot(copies[start][now-start], m.Row(now+1))
		}
		floats.Scale(1/floats.Sum(want), want)
		if !floats.EqualApprox(weights[now], want, 1e-12) {
			t.Fatalf("close %d: holds %v, want %v", now, weights[now], want)
		}
	}
}
