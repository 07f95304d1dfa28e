package findings

import (
	"math"
	"slices"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/internal/vec"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
)

// outcome grows by two factors in turn, in runs of 8 of 64 periods, and is untouched by fees and delay.
func outcome(label string, first, second float64) *engine.Outcome {
	growth := slices.Repeat(slices.Concat(slices.Repeat([]float64{first}, 8), slices.Repeat([]float64{second}, 8)), 4)
	logWealth := vec.LogProduct(growth)
	return &engine.Outcome{Label: label, Growth: growth, LogWealth: logWealth, Detail: &record.Detail{
		FeeLogWealth: slices.Repeat([]float64{logWealth}, len(record.FeeLevels())), LateLogWealth: logWealth,
	}}
}

func TestRuns(t *testing.T) {
	steady, lucky, flat := outcome("steady", 1.01, 1.011), outcome("lucky", 1.1, 0.92), outcome("flat", 1, 1)
	falling, plunging, ruined := outcome("falling", 0.99, 0.991), outcome("plunging", 0.9, 0.9), outcome("ruined", 1.5, 0)
	swinging := outcome("swinging", 1.9, 0.4) // its mean return is 15%
	index, oracle := outcome("index", 1.2, 1.2), outcome("oracle", 1.3, 1.3)
	index.Reference, oracle.Hindsight = true, true
	type outcomes = []*engine.Outcome
	for name, c := range map[string]struct {
		strategies   outcomes
		benchmark    *engine.Outcome
		winner, ties int
		standing     Standing
		verdict      Verdict
	}{
		"a steady lead":         {outcomes{falling, steady}, flat, 1, 0, Ahead, MoreThanLuck},
		"a lucky lead":          {outcomes{lucky}, flat, 0, 0, Ahead, Luck},
		"losers":                {outcomes{falling, flat}, steady, 1, 0, Behind, NoLead},
		"a high mean return":    {outcomes{swinging}, flat, 0, 0, Behind, NoLead},
		"a smaller loss":        {outcomes{falling}, plunging, 0, 0, Ahead, LostLess},
		"ties":                  {outcomes{falling, outcome("a", 1, 1), outcome("b", 1, 1+1e-15)}, flat, 1, 1, Level, NoLead},
		"a reference series":    {outcomes{steady}, index, 0, 0, Behind, NoLead},
		"one ruined":            {outcomes{ruined, steady}, flat, 1, 0, Ahead, MoreThanLuck},
		"all ruined":            {outcomes{ruined, outcome("a", 0, 1)}, flat, 0, 1, Behind, NoLead},
		"the benchmark ruined":  {outcomes{falling}, ruined, 0, 0, Ahead, BenchmarkRuined},
		"ruined, as it is, too": {outcomes{outcome("a", 0, 1)}, ruined, 0, 0, Level, NoLead},
	} {
		result := &engine.Result{Outcomes: append(c.strategies, c.benchmark, oracle), Benchmark: c.benchmark}
		f := OfRun(result, research.ByWealth, metrics.Basis{})
		if f.Strategies != len(c.strategies) || f.Winner != c.winner || f.Ties != c.ties || f.Lead.Standing != c.standing ||
			f.Lead.Verdict != c.verdict {
			t.Errorf("%s: %+v, with the lead %+v", name, f, f.Lead)
		}
	}
	alone := &engine.Result{Outcomes: outcomes{flat, oracle}, Benchmark: flat}
	if f := OfRun(alone, research.ByWealth, metrics.Basis{}); f.Strategies != 0 || f.Lead != nil {
		t.Errorf("the benchmark alone: %+v", f)
	}
}

func TestTheShareOfEqualWeightsIsInLogWealth(t *testing.T) {
	benchmark := &engine.Outcome{Label: "bah", LogWealth: math.Log(2)}
	for wealth, want := range map[float64]EqualWeights{
		1: {nil, -0.5, Behind, Behind}, 2: {nil, 0, Level, Behind}, 4: {nil, 0.5, Ahead, Behind}, 8: {nil, 1, Ahead, Level},
		16: {nil, 1.5, Ahead, Ahead},
	} {
		got := newLead(math.Log(8), 0.5, benchmark, &engine.Outcome{Label: "crp", LogWealth: math.Log(wealth)}).EqualWeights
		if math.Abs(got.Share-want.Share) > 1e-12 || got.ToBenchmark != want.ToBenchmark || got.ToWinner != want.ToWinner {
			t.Errorf("with crp at %v: %+v", wealth, got)
		}
	}
}

func TestFeeEffects(t *testing.T) {
	one, byAsset := engine.Rules{Fee: 0.003}, engine.Rules{Fee: 0.003, AssetFees: map[string]float64{"A": 0}}
	for _, c := range []struct {
		ahead     bool
		breakEven float64
		rules     engine.Rules
		want      FeeEffect
	}{
		{false, math.NaN(), one, NeverAhead}, {true, math.NaN(), one, AheadByFees},
		{true, 0.004, one, AheadUntil}, {true, 0.002, byAsset, AheadUntil}, {true, 0.002, one, AheadEitherWay},
		{false, 0.002, one, PastBreakEven}, {false, 0.002, byAsset, FeesTookLead}, {false, 0.004, one, FeesTookLead},
		{true, math.Inf(1), one, AheadAtAnyFee}, {false, math.Inf(1), engine.Rules{Fee: 0.2}, FeesTookLead},
	} {
		if got := feeEffect(c.ahead, c.breakEven, c.rules); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestSweeps(t *testing.T) {
	type result = research.Result
	ruin := math.Inf(-1)
	for name, c := range map[string]struct {
		change func(*result)
		want   Sweep
	}{
		"all agree": {func(*result) {}, Sweep{Ranked: true, Ahead: 2, Lead: Lead{Verdict: MoreThanLuck}}},
		"behind":    {func(r *result) { r.Scores[0].LogWealth = 0.5 }, Sweep{Ranked: true, Ahead: 1}},
		"level":     {func(r *result) { r.Scores[0].LogWealth = 1 }, Sweep{Ranked: true, Ahead: 1}},
		"a tie": {
			func(r *result) { r.Scores[1].Sharpe = 3 }, Sweep{Ranked: true, Ties: 1, Ahead: 2, Lead: Lead{Verdict: MoreThanLuck}},
		},
		"not validated": {func(r *result) { r.Validation = nil }, Sweep{Ranked: true, Ahead: 2, Lead: Lead{Verdict: Untested}}},
		"all ruined":    {func(r *result) { r.Scores[0].LogWealth, r.Scores[1].LogWealth = ruin, ruin }, Sweep{Ties: 1, Ruined: 2}},
		"benchmark ruin": {
			func(r *result) { r.Benchmark.LogWealth = ruin }, Sweep{Ranked: true, Ahead: 2, Lead: Lead{Verdict: BenchmarkRuined}},
		},
		"a smaller loss": {func(r *result) { r.Scores[0].LogWealth, r.Benchmark.LogWealth = -1, -2 }, Sweep{
			Ranked: true, Ahead: 2, Lead: Lead{Verdict: LostLess},
		}},
		"another's lead": {func(r *result) { r.Validation.WinnerPValue = 0.05 }, Sweep{
			Ranked: true, Ahead: 2, Lead: Lead{Verdict: Luck}, OtherPasses: true, Dissent: []Test{DeflatedSharpe},
		}},
		"all others fail": {func(r *result) {
			r.ExpectedMaxSharpe, r.Validation.PBO, r.WalkForward.Account.LogWealth = 2.9, 0.5, 1
		}, Sweep{Ranked: true, Ahead: 2, Lead: Lead{Verdict: MoreThanLuck}, Dissent: []Test{DeflatedSharpe, Overfitting, WalkForward}}},
	} {
		r := &result{
			Market: &data.Market{Assets: []string{"A"}, Relatives: make([]float64, 2520)}, Basis: metrics.Basis{PeriodsPerYear: 252},
			Scores: []research.Score{
				{Core: metrics.Core{Sharpe: 3}, LogWealth: 2, Kurtosis: 3}, {Core: metrics.Core{Sharpe: 2}, LogWealth: 3},
			},
			Benchmark: &engine.Outcome{LogWealth: 1, Growth: []float64{1, math.E}}, Hindsight: &engine.Outcome{}, ExpectedMaxSharpe: 1,
			Validation:  &research.Validation{PBO: 0.1, SPAPValue: 0.001, WinnerPValue: 0.01, MostSignificant: 1},
			WalkForward: &research.WalkForward{Account: &engine.Outcome{LogWealth: 1.5}, Benchmark: &engine.Outcome{LogWealth: 1}},
		}
		c.change(r)
		f, want := OfSweep(r), c.want
		if f.Ranked != want.Ranked || f.Ties != want.Ties || f.Ahead != want.Ahead || f.Ruined != want.Ruined ||
			f.Lead.Verdict != want.Lead.Verdict || f.OtherPasses != want.OtherPasses || !slices.Equal(f.Dissent, want.Dissent) {
			t.Errorf("%s: %+v", name, f)
		}
	}
}
