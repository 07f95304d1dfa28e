package engine_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
)

// A rule without a feature would be ignored by every shortcut.
func TestEveryRuleHasAFeature(t *testing.T) {
	m := generate(t, "gbm", 3, 10)
	m.Volumes = slices.Repeat([]data.Series{{Values: slices.Repeat([]float64{1e6}, 11)}}, 3)
	first := m.Assets[:1]
	byField := map[string]engine.Rules{
		"Fee": {Fee: 0.01}, "AssetFees": {AssetFees: map[string]float64{first[0]: 0.01}}, "Impact": {Impact: 1, AUM: 1},
		"MaxWeight": {MaxWeight: 0.5}, "Limits": {Limits: []engine.Limit{{Name: "one", Assets: first, Max: 0.5}}},
		"Band": {Band: 0.1}, "MaxTurnover": {MaxTurnover: 0.1}, "Members": {Members: []engine.Membership{{Asset: first[0], To: 99}}},
		"Exposure": {Exposure: &engine.Exposure{Long: 2}},
		"RiskFree": {RiskFree: 0.01}, "Schedule": {Schedule: engine.Every(2)}, "Delay": {Delay: 1}, "ScoreFrom": {ScoreFrom: 1},
	}
	harmless := []string{"FeeFree", "AUM", "Seed", "BorrowFee", "AssetBorrowFees", "MarginSpread"} // by themselves
	for field := range reflect.TypeFor[engine.Rules]().Fields() {
		rules, known := byField[field.Name]
		if !slices.Contains(harmless, field.Name) && (!known || simulator(t, m, rules).Uses() == 0) {
			t.Errorf("Rules.%s has no feature, or this test no case for it", field.Name)
		}
	}
	if uses := simulator(t, m, engine.Rules{}).Uses(); uses != 0 {
		t.Errorf("a plain run uses %b", uses)
	}
}

// drawSimplerWorld often leaves out the absences and the terms, so that each shortcut is often taken.
func drawSimplerWorld(t *rapid.T, mostAssets int) world {
	w := drawWorld(t, mostAssets)
	if rapid.Bool().Draw(t, "with terms") {
		return w.withTerms(t)
	}
	if rapid.Bool().Draw(t, "frictionless") {
		w.every, w.delay = 1, 0
		clear(w.fees)
	}
	return w
}

func TestShortcutsAgreeWithTheGeneralPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawSimplerWorld(t, 4)
		m, rules := w.market(t)
		sim := simulator(t, m, rules)
		want := play(t, sim.WithoutShortcuts(), w.entry(), engine.Recording{Detail: true})
		got := play(t, sim, w.entry(), engine.Recording{})
		if !floats.EqualApprox(got.Growth, want.Growth, 1e-13) || math.Abs(got.Turnover-want.Turnover) > 1e-13 {
			t.Fatalf("the outcome is %+v, and by the general path %+v", got, want)
		}
		byFee := play(t, sim, w.entry(), engine.Recording{Detail: true}).Detail.FeeLogWealth
		if !floats.EqualApprox(byFee, want.Detail.FeeLogWealth, 1e-11) {
			t.Fatalf("the fee scenarios end at %v, and by the general path at %v", byFee, want.Detail.FeeLogWealth)
		}
	})
}

func TestNoSearchBeatsACertifiedBCRP(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawSimplerWorld(t, 4).market(t)
		sim := simulator(t, m, rules)
		best, err := hindsight.BCRP(t.Context(), sim)
		if err != nil {
			t.Fatal(err)
		}
		if !best.Certified || sim.Uses().Has(engine.WeightLimits) { // within limits, a search may find weights that leave cash
			return
		}
		found := play(t, sim.WithoutShortcuts(), hindsight.BestConstant(), engine.Recording{}).LogWealth
		if certified := play(t, sim, hindsight.Fixed(best.Weights), engine.Recording{}).LogWealth; found > certified+best.Gap+1e-10 {
			t.Fatalf("the search ends at %v, and %+v at %v", found, best, certified)
		}
	})
}

func TestASearchOfFewerAssetsAgreesWithTheGeneralPath(t *testing.T) {
	sim := simulator(t, generate(t, "regimes", 40, 200), engine.Rules{Fee: 0.002, Schedule: engine.Every(3), Delay: 1, Band: 0.01})
	weights, some := make([]float64, 40), []int{3, 17, 31}
	weights[3], weights[17], weights[31] = 0.5, 0.3, 0.2
	want := play(t, sim, hindsight.Fixed(weights), engine.Recording{}).LogWealth
	requireNear(t, "the log wealth", play(t, sim.Only(some...), hindsight.Fixed(weights), engine.Recording{}).LogWealth, want)
}
