package engine_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
)

func TestBCRPUnderAMandateIsNeverBelowEqualWeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawWorld(t, 6).withTerms(t).market(t)
		result, err := hindsight.Run(context.Background(), m, nil, hindsight.Options{Rules: rules})
		if err != nil {
			t.Fatal(err)
		}
		if best := result.Hindsight().LogWealth; result.EqualWeights.LogWealth > best+1e-10 {
			t.Fatalf("crp ends at %v, and %+v at %v", result.EqualWeights.LogWealth, result.BCRP, best)
		}
	})
}

func TestImpactByHand(t *testing.T) {
	m := twoAssets(t, data.Prices, 10, 10, 10, 10)
	m.Volumes = slices.Repeat([]data.Series{{Values: []float64{4e6, 4e6}}}, 2)
	// With sigma = 0.3/sqrt(252), this B makes mu = 1 - 2 × 0.01 × mu/2 - 2 c (mu/2)^1.5 have the root 0.72.
	c := (1 - 0.72*1.01) / (2 * 0.216)
	rules := engine.Rules{Fee: 0.01, AUM: 1e6, Impact: c / 0.5 / (0.3 / math.Sqrt(252))}
	o := run(t, m, "crp", hindsight.Options{Rules: rules}).Outcomes[0]
	requireNear(t, "wealth", math.Exp(o.LogWealth), 0.72)
	requireNear(t, "fees", math.Exp(o.Detail.LogFeesPaid), 0.0072)
	requireNear(t, "impact", o.Detail.Capacity.ImpactPaid, 1-0.72-0.0072)
	requireNear(t, "participation", o.Detail.Capacity.MaxParticipation, 0.36/4)
	requireNear(t, "without impact", o.Detail.Capacity.LogWealth[0], -math.Log(1.01))
}

func TestASaleThatCostsMoreThanItFetchesIsRuin(t *testing.T) {
	m := twoAssets(t, data.Prices, 10, 10, 20, 10, 20, 10)
	m.Volumes = []data.Series{{Values: []float64{1e12, 0, 0}}, {Values: []float64{1e12, 0, 0}}}
	m.Relatives[0] = 1e12
	o := run(t, m, "crp", hindsight.Options{Rules: engine.Rules{AUM: 1e6, Impact: 1}}).Outcomes[0]
	requireNear(t, "log wealth", o.LogWealth, math.Inf(-1))
	if figures := fmt.Sprint(o.Detail.Contributions, o.Detail.Capacity); strings.Contains(figures, "NaN") {
		t.Error(figures)
	}
}

func TestLearnersKeepTheirBoundsWithinLimits(t *testing.T) {
	m := generate(t, "regimes", 8, 600)
	result := run(t, m, "ogd:scale=30,ftrl:scale=30,eg:eta=5", hindsight.Options{Rules: engine.Rules{MaxWeight: 0.2}})
	if slices.Max(result.BCRP.Weights) > 0.2+1e-12 || !result.BCRP.Certified || result.BCRP.Gap > 1e-9 {
		t.Errorf("the BCRP is %+v", result.BCRP)
	}
	for i, o := range result.Outcomes[:3] {
		if descends := i < 2; descends != (o.RegretBound >= result.Hindsight().LogWealth-o.LogWealth) || o.Detail.Bindings[0].Share == 0 {
			t.Errorf("%s has the bound %v, and %v", o.Label, o.RegretBound, o.Detail.Bindings)
		}
	}
}

func TestANewMemberHasAPast(t *testing.T) {
	m := generate(t, "gbm", 3, 100)
	whole := run(t, m, "inverse-volatility:window=20", hindsight.Options{}).Outcomes[0]
	members := []engine.Membership{{Asset: m.Assets[0], To: 101}, {Asset: m.Assets[1], To: 101}, {Asset: m.Assets[2], From: 50, To: 101}}
	joined := run(t, m, "inverse-volatility:window=20", hindsight.Options{Rules: engine.Rules{Members: members}}).Outcomes[0]
	if !floats.EqualApprox(joined.Growth[50:], whole.Growth[50:], 1e-14) {
		t.Error("it waited for a full window after joining")
	}
}

func TestLimitsThatCannotBeMetAreRefused(t *testing.T) {
	m := twoAssets(t, data.Prices, 10, math.NaN(), 10, 10, 10, 10)
	group := func(least, most float64) []engine.Limit {
		return []engine.Limit{{Name: "late", Assets: []string{"B"}, Min: least, Max: most}}
	}
	for want, rules := range map[string]engine.Rules{
		"at close 0 the limits let the 1 listed assets hold only 60%": {MaxWeight: 0.6},
		`at close 0 the group "late" cannot`:                          {Limits: group(0.1, 1)},
		"at close 1 the least weights add up to 120%": {Limits: []engine.Limit{
			{Name: "A", Assets: []string{"A"}, Min: 0.6, Max: 1}, {Name: "B", Assets: []string{"B"}, Min: 0.6, Max: 1},
		}},
		"only one":             {Limits: append(group(0, 0.5), group(0, 0.6)...)},
		"no such asset":        {Members: []engine.Membership{{Asset: "Z"}}},
		"at close 0 no member": {Members: []engine.Membership{{Asset: "B", To: 9}}},
		"needs volumes":        {Impact: 1, AUM: 1},
	} {
		if _, err := engine.NewSimulator(m, rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}
