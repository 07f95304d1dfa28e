package research

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// The shards in testdata stay as the release that introduced their format wrote them.
func loadPair(t *testing.T, format string) (Experiment, Sweep, *Result) {
	t.Helper()
	stored, parts, err := Load([]string{"testdata/" + format + "/2", "testdata/" + format + "/1"})
	if err != nil {
		t.Fatal(err)
	}
	m, rules := stored.Market, stored.Rules
	if len(m.Times) != 41 || len(m.Absences) == 0 || len(stored.Reading.Inputs) == 0 || !stored.Reading.Inferred || stored.Reading.Kind != data.Prices ||
		len(stored.Command) == 0 || rules.Fee != 0.001 || rules.Delay != 1 || rules.Schedule.String() != "2" {
		t.Errorf("the experiment is %+v", stored)
	}
	s := prepare(t, stored)
	return stored, s, combine(t, s, parts...)
}

func sameFigures(t *testing.T, merged, fresh *Result, figures func(*Result) []float64) {
	t.Helper()
	all := func(r *Result) []float64 {
		all := append(figures(r), r.Validation.PBO, r.WalkForward.Account.LogWealth, r.ExpectedMaxSharpe)
		for _, s := range r.Scores {
			all = append(all, s.LogWealth, s.Turnover, s.Skewness, s.Kurtosis, s.CAGR, s.Volatility, s.Sharpe, s.Sortino, s.MaxDrawdown, s.Calmar)
		}
		return all
	}
	want := all(fresh)
	for i, got := range all(merged) {
		if !(math.Abs(got-want[i]) < 1e-9) {
			t.Errorf("figure %d is %v from the shards, and %v afresh", i, got, want[i])
		}
	}
}

func TestShardsOfFormatOneStillMerge(t *testing.T) {
	stored, s, merged := loadPair(t, "format1")
	sameFigures(t, merged, combine(t, s, playShard(t, s, Whole())), func(*Result) []float64 { return nil })
	const asReleased = 1 // what 7f8652b merges them to
	if !stored.MeanReturns || stored.RiskFree != 0.02 || merged.Benchmark.Label != "bah" || merged.Validation.SPAPValue != asReleased {
		t.Errorf("against %s, the p-value is %v", merged.Benchmark.Label, merged.Validation.SPAPValue)
	}
}

func TestShardsOfFormatTwoStillMerge(t *testing.T) {
	stored, s, merged := loadPair(t, "format2")
	if b := merged.Benchmark; stored.MeanReturns || merged.RankBy != BySortino || len(stored.Market.RiskFree) != 40 || !stored.Market.ByCalendar || !b.Reference || b.Label != "SYN1" {
		t.Errorf("the experiment is %+v, against %+v", stored, b)
	}
	s.Benchmark = engine.Reference("SYN1", merged.Benchmark.Growth)
	sameFigures(t, merged, combine(t, s, playShard(t, s, Whole())), func(r *Result) []float64 {
		return []float64{r.Scores[0].Lead, r.Scores[1].Lead, r.Validation.SPAPValue, r.Benchmark.LogWealth}
	})
}

func TestShardsOfTwoFormatsAreRefused(t *testing.T) {
	if _, _, err := Load([]string{"testdata/format1/1", "testdata/format2/2"}); err == nil || !strings.Contains(err.Error(), "version 1 and testdata/format2/2 in version 2") {
		t.Errorf("got %v", err)
	}
}

func TestAMarketOfAbsentAssetsIsStoredSmallAndWhole(t *testing.T) {
	const assets, periods, life = 200, 1000, 10
	m := &data.Market{Relatives: slices.Repeat([]float64{1}, assets*periods), PeriodsPerYear: 12, RiskFree: slices.Repeat([]float64{0.25}, periods)}
	for asset := range assets {
		m.Assets = append(m.Assets, strings.Repeat("a", asset%9))
		for period := 4 * asset; period < 4*asset+life; period++ {
			m.Relatives[period*assets+asset] = 1 + math.Sin(float64(period))/9
		}
	}
	var header, body bytes.Buffer
	if err := Save(&header, &body, Experiment{Market: m}, &Part{Shard: Whole(), Benchmark: &engine.Outcome{Label: "bah"}}); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, file := range map[string]bytes.Buffer{HeaderFile: header, BodyFile: body} {
		if err := os.WriteFile(filepath.Join(dir, name), file.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, _, err := Load([]string{dir}); err != nil || !reflect.DeepEqual(stored.Market, m) || body.Len() > 16*assets*life {
		t.Errorf("the market changed, or took %d bytes: %v", body.Len(), err)
	}
}
