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

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// The shards in testdata stay as the release that introduced their format wrote them.
func loadPair(t *testing.T, format string) (Experiment, *Result) {
	t.Helper()
	stored, parts, err := Load([]string{"testdata/" + format + "/2", "testdata/" + format + "/1"})
	if err != nil {
		t.Fatal(err)
	}
	m, rules := stored.Market, stored.Rules
	if len(m.Times) != 41 || len(m.Absences) == 0 || len(stored.Reading.Inputs) == 0 || !stored.Reading.Inferred ||
		stored.Reading.Kind != data.Prices ||
		len(stored.Command) == 0 || rules.Fee != 0.001 || rules.Delay != 1 || rules.Schedule.String() != "2" {
		t.Errorf("the experiment is %+v", stored)
	}
	return stored, combine(t, prepare(t, stored), parts...)
}

// requireAsReleased takes the figures that 56e6edb merges the shards to: the tests, and then each setting's log wealth and CAGR.
func requireAsReleased(t *testing.T, r *Result, want ...float64) {
	t.Helper()
	got := []float64{r.Validation.PBO, r.Validation.SPAPValue, r.Validation.WinnerPValue, math.Exp(r.Benchmark.LogWealth)}
	for _, s := range r.Scores {
		got = append(got, s.LogWealth, s.CAGR)
	}
	if !floats.EqualApprox(got, want, 1e-12) || len(r.WalkForward.Account.Growth) == 0 {
		t.Errorf("the figures are %v, want %v", got, want)
	}
}

func TestShardsOfFormatOneStillMerge(t *testing.T) {
	stored, merged := loadPair(t, "format1")
	requireAsReleased(t, merged, 0.29654234654234657, 1, 1, 1.0823296794092825,
		0.036766100228083604, 0.26064870212922897, 0.02318036578223925, 0.1572382001592195, -0.0083777028178011, -0.051410872993403356)
	if stored.EarlierFormat != 1 || stored.Rules.RiskFree != 0.02 || merged.Benchmark.Label != "bah" {
		t.Errorf("the experiment is %+v, against %s", stored, merged.Benchmark.Label)
	}
}

func TestShardsOfFormatTwoStillMerge(t *testing.T) {
	stored, merged := loadPair(t, "format2")
	requireAsReleased(t, merged, 0.8326728826728826, 0.1968031968031968, 0.23176823176823177, 0.9957627237212365,
		0.10197997169719235, 0.9447747385071639, 0.10407412722827893, 0.9715201800723441, 0.1170357084943626, 1.1454396779086042)
	if b := merged.Benchmark; stored.EarlierFormat != 2 || merged.RankBy != BySortino || len(stored.Market.RiskFree) != 40 ||
		!stored.Market.ByCalendar || !b.Reference || b.Label != "SYN1" {
		t.Errorf("the experiment is %+v, against %+v", stored, b)
	}
}

func TestShardsOfTwoFormatsAreRefused(t *testing.T) {
	if _, _, err := Load([]string{"testdata/format1/1", "testdata/format2/2"}); err == nil ||
		!strings.Contains(err.Error(), "version 1 and testdata/format2/2 in version 2") {
		t.Errorf("got %v", err)
	}
}

func TestAMarketOfAbsentAssetsIsStoredSmallAndWhole(t *testing.T) {
	const assets, periods, life = 200, 1000, 10
	m := &data.Market{
		Relatives: slices.Repeat([]float64{1}, assets*periods), PeriodsPerYear: 12, RiskFree: slices.Repeat([]float64{0.25}, periods),
	}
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
