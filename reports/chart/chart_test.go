package chart

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/metrics"
	"example.com/backtest/strategies"
)

func TestThinningKeepsEachStrategysExtremes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		periods, points := rapid.IntRange(1, 300).Draw(t, "periods"), rapid.IntRange(20, 60).Draw(t, "points")
		growths := rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(0.5, 2), periods, periods), 1, 3).Draw(t, "growths")
		closes := thin(growths, points)
		if len(closes) > points+1 || closes[0] != 0 || closes[len(closes)-1] != periods || !slices.IsSorted(closes) {
			t.Fatalf("kept %v", closes)
		}
		for _, growth := range growths {
			all := evenCloses(periods, periods)
			logs, kept := slices.Collect(logWealthAt(all, growth)), slices.Collect(logWealthAt(closes, growth))
			falls, keptFalls := sample(all, 0, 1, metrics.Drawdowns(growth)).Floats(),
				sample(closes, 0, 1, metrics.Drawdowns(growth)).Floats()
			for k, at := range closes {
				if kept[k] != logs[at] || keptFalls[k] != falls[at] {
					t.Fatalf("close %d has another's value", at)
				}
			}
			if slices.Max(kept) != slices.Max(logs) || slices.Min(kept) != slices.Min(logs) ||
				slices.Max(falls)-slices.Max(keptFalls) > 1e-6 {
				t.Fatal("an extreme is lost")
			}
		}
	})
}

func TestReturnsByMonth(t *testing.T) {
	var times []time.Time
	for _, day := range []int{-3, 2, 31, 32, 100, 400} {
		times = append(times, time.Date(2020, time.January, day, 0, 0, 0, 0, time.UTC))
	}
	months := Months(times, 0, metrics.Basis{PeriodsPerYear: 252})
	got := months.LogReturns([]float64{2, 3, 5, 0, 1})
	if !slices.Equal(months.Labels, []string{"2020-01", "2020-02", "2020-04", "2021-02"}) ||
		!slices.Equal(got[:3], []float64{math.Log(6), math.Log(5), math.Inf(-1)}) || !math.IsNaN(got[3]) {
		t.Errorf("%v have %v", months.Labels, got)
	}
}

func TestSweptValuesAreSortedAndToldApart(t *testing.T) {
	for spec, want := range map[string]string{
		"olmar:window=30/5/10":     "5 10 30",
		"olmar:eps=1.001..1.004@4": "1.001 1.002 1.003 1.004",
		"olmar:eps=1..100@4log":    "1 4.64 21.5 100",
		"olmar:window=2..10":       "2–3 4–5 6–7 8–10",
	} {
		grid, err := strategies.Builtin().ParseGrid(spec)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(newBins(grid.Blocks()[0], 0, 4).labels, " "); got != want {
			t.Errorf("%s is labelled %s", spec, got)
		}
	}
}

func TestChartsShowTheLocalClockAndNeverRunBackwards(t *testing.T) {
	summer, winter := time.FixedZone("", -4*3600), time.FixedZone("", -5*3600)
	times := []time.Time{
		{}, time.Date(1970, 1, 1, 1, 0, 0, 0, summer), time.Date(1970, 1, 1, 1, 30, 0, 0, summer),
		time.Date(1970, 1, 1, 1, 0, 0, 0, winter),
	}
	var s Set
	s.setCloses(&data.Market{Times: times}, 0, 3, []int{0, 1, 2, 3})
	if !slices.Equal(s.Closes, []int64{1800e3, 3600e3, 5400e3, 5400e3}) || s.Repeated[3] != "1970-01-01 01:00:00 -05:00" {
		t.Errorf("got %v and %v", s.Closes, s.Repeated)
	}
}
