package reports

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/backtest/engine"
)

func unpack(s packedSeries) (values []float64) {
	for chunk := range slices.Chunk(s.values, 4) {
		values = append(values, float64(math.Float32frombits(binary.LittleEndian.Uint32(chunk))))
	}
	return values
}

func TestThinningKeepsPeaksTroughsAndEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, most := rapid.SliceOfN(rapid.IntRange(-99, 99), 1, 200).Draw(t, "values"), rapid.IntRange(3, 20).Draw(t, "most")
		thinning := newThinning(len(values), most)
		thinner := thinning.start("", 0.5)
		for _, value := range values {
			thinner.push(float64(value))
		}
		kept, at := unpack(thinner.packedSeries), thinning.closes(0)
		if len(kept) != len(at) || len(kept) > most+1 || len(slices.Compact(slices.Clone(at))) != len(at) || !slices.IsSorted(at) {
			t.Fatalf("%d values at %v", len(kept), at)
		}
		if last := len(at) - 1; kept[0] != 0.5 || at[last] != len(values) || kept[last] != float64(values[len(values)-1]) {
			t.Fatalf("the ends of %v are wrong", kept)
		}
		for b := range thinning.buckets {
			bucket := values[at[2*b+1]-1 : at[2*b+2]]
			first, second := slices.Min(bucket), slices.Max(bucket)
			if slices.Index(bucket, second) < slices.Index(bucket, first) {
				first, second = second, first
			}
			if kept[2*b+1] != float64(first) || kept[2*b+2] != float64(second) {
				t.Fatalf("%v became %v", bucket, kept[2*b+1:2*b+3])
			}
		}
	})
}

func TestRoughLog(t *testing.T) {
	for growth := 0.5; growth < 2; growth += 0.001 {
		if got, want := roughLog(growth), math.Log(growth); math.Abs(got-want) > 1e-10*math.Abs(want) {
			t.Fatalf("the logarithm of %v is %v, want %v", growth, got, want)
		}
	}
}

func TestReturnsByYear(t *testing.T) {
	m := relatives(pair[:1], 2, 3, 5, 0, 1)
	for _, month := range []time.Month{6, 11, 12, 13, 26, 40} {
		m.Times = append(m.Times, time.Date(2020, month, 1, 0, 0, 0, 0, time.UTC))
	}
	r := New(Run{Result: play(t, m, "bah", engine.Options{})})
	y := r.years()
	got := y.logReturns(r.result.Outcomes[0].Growth, r.basis)
	if !slices.Equal(y.Labels, []string{"2020", "2021", "2022", "2023"}) || !slices.Equal(got[:3], []float64{math.Log(6), math.Log(5), math.Inf(-1)}) || !math.IsNaN(got[3]) {
		t.Errorf("%v have %v", y.Labels, got)
	}

	r = New(Run{Result: play(t, relatives(pair[:1], slices.Repeat([]float64{1.001}, 252*100+7)...), "bah", engine.Options{})})
	y = r.years()
	for _, got := range y.logReturns(r.result.Outcomes[0].Growth, r.basis) {
		if len(y.Labels) > maxYearColumns || math.Abs(got-252*math.Log(1.001)) > 1e-12 {
			t.Fatalf("%d columns, one with the yearly log return %v", len(y.Labels), got)
		}
	}
}

func TestChartsShowTheLocalClockAndNeverRunBackwards(t *testing.T) {
	summer, winter := time.FixedZone("", -4*3600), time.FixedZone("", -5*3600)
	c := calendar{times: []time.Time{
		{}, time.Date(1970, 1, 1, 1, 0, 0, 0, summer), time.Date(1970, 1, 1, 1, 30, 0, 0, summer), time.Date(1970, 1, 1, 1, 0, 0, 0, winter),
	}}
	if got := c.positions([]int{0, 1, 2, 3}); !slices.Equal(got, []int64{1800e3, 3600e3, 5400e3, 5400e3}) {
		t.Errorf("got %v", got)
	}
}

func TestThePageStaysSmall(t *testing.T) {
	for _, c := range []struct{ assets, periods, bytes int }{{36, 5651, 1_500_000}, {2, 100_000, 2_000_000}} {
		dir := written(t, Run{Result: play(t, synthetic(t, "gbm", c.assets, c.periods), "default", engine.Options{})}, HTML)
		if size := len(readFile(t, dir, "report.html")); size > c.bytes {
			t.Errorf("the page of %d periods has %d bytes", c.periods, size)
		}
	}
}
