package research

import (
	"math"
	"testing"
)

// The shards in testdata stay as the release that introduced their format wrote them.
func TestShardsOfFormatOneStillMerge(t *testing.T) {
	stored, parts, err := Load([]string{"testdata/format1/2", "testdata/format1/1"})
	if err != nil {
		t.Fatal(err)
	}
	m, rules := stored.Market, stored.Rules
	if len(m.Times) != 41 || len(m.Absences) == 0 || len(stored.Reading.Inputs) != 1 || !stored.Reading.Inferred || len(stored.Command) == 0 ||
		rules.Fee != 0.001 || rules.Delay != 1 || rules.Schedule.String() != "2" || stored.RiskFree != 0.02 {
		t.Errorf("the experiment is %+v", stored)
	}
	s := prepare(t, stored)
	merged, fresh := combine(t, s, parts...), combine(t, s, playShard(t, s, Whole()))
	figures := func(r *Result) (all []float64) {
		for _, s := range r.Scores {
			all = append(all, s.LogWealth, s.Turnover, s.Lead, s.Skewness, s.Kurtosis, s.CAGR, s.Volatility, s.Sharpe, s.Sortino, s.MaxDrawdown, s.Calmar)
		}
		return append(all, r.Validation.PBO, r.Validation.SPAPValue, r.Validation.WalkForward.LogWealth)
	}
	want := figures(fresh)
	for i, got := range figures(merged) {
		if !(math.Abs(got-want[i]) < 1e-9) {
			t.Errorf("figure %d is %v from the shards, and %v afresh", i, got, want[i])
		}
	}
}
