package chart

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/metrics"
)

func TestThinningKeepsPeaksTroughsAndEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, most := rapid.SliceOfN(rapid.IntRange(-99, 99), 1, 200).Draw(t, "values"), rapid.IntRange(3, 20).Draw(t, "most")
		thinning := newThinning(len(values), most)
		var series []float64
		for _, value := range values {
			series = append(series, float64(value))
		}
		kept, at := thinning.thin(0.5, series), thinning.closes(0)
		if len(kept) != len(at) || len(kept) > most+1 || len(slices.Compact(slices.Clone(at))) != len(at) || !slices.IsSorted(at) {
			t.Fatalf("%d values at %v", len(kept), at)
		}
		if last := len(at) - 1; kept[0] != 0.5 || at[last] != len(values) || kept[last] != float32(values[len(values)-1]) {
			t.Fatalf("the ends of %v are wrong", kept)
		}
		for b := range thinning.buckets {
			bucket := values[at[2*b+1]-1 : at[2*b+2]]
			first, second := slices.Min(bucket), slices.Max(bucket)
			if slices.Index(bucket, second) < slices.Index(bucket, first) {
				first, second = second, first
			}
			if kept[2*b+1] != float32(first) || kept[2*b+2] != float32(second) {
				t.Fatalf("%v became %v", bucket, kept[2*b+1:2*b+3])
			}
		}
	})
}

func TestReturnsByYear(t *testing.T) {
	var times []time.Time
	for _, month := range []time.Month{6, 11, 12, 13, 26, 40} {
		times = append(times, time.Date(2020, month, 1, 0, 0, 0, 0, time.UTC))
	}
	basis := metrics.Basis{PeriodsPerYear: 252}
	y := newYears(times, 0, 5, basis)
	got := y.logReturns([]float64{2, 3, 5, 0, 1}, basis)
	if !slices.Equal(y.Labels, []string{"2020", "2021", "2022", "2023"}) || !slices.Equal(got[:3], []float64{math.Log(6), math.Log(5), math.Inf(-1)}) || !math.IsNaN(got[3]) {
		t.Errorf("%v have %v", y.Labels, got)
	}

	growth := slices.Repeat([]float64{1.001}, 252*100+7)
	y = newYears(nil, 0, len(growth), basis)
	for _, got := range y.logReturns(growth, basis) {
		if len(y.Labels) > maxYearColumns || math.Abs(got-252*math.Log(1.001)) > 1e-12 {
			t.Fatalf("%d columns, one with the yearly log return %v", len(y.Labels), got)
		}
	}
}

func TestChartsShowTheLocalClockAndNeverRunBackwards(t *testing.T) {
	summer, winter := time.FixedZone("", -4*3600), time.FixedZone("", -5*3600)
	times := []time.Time{
		{}, time.Date(1970, 1, 1, 1, 0, 0, 0, summer), time.Date(1970, 1, 1, 1, 30, 0, 0, summer), time.Date(1970, 1, 1, 1, 0, 0, 0, winter),
	}
	if got := positions(&data.Market{Times: times}, []int{0, 1, 2, 3}); !slices.Equal(got, []int64{1800e3, 3600e3, 5400e3, 5400e3}) {
		t.Errorf("got %v", got)
	}
}
