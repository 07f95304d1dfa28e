package ranks_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/backtest/internal/ranks"
)

func TestCentredRanksAreThoseOfCounting(t *testing.T) {
	var ranker ranks.Ranker
	rapid.Check(t, func(t *rapid.T) {
		// Whole multiples of a unit are either equal or far apart, so that the tolerance decides nothing.
		unit := rapid.SampledFrom([]float64{5e-324, 1e-300, 0.1, 1, 1e300}).Draw(t, "unit")
		var values []float64
		for _, k := range rapid.SliceOf(rapid.OneOf(rapid.IntRange(-3, 3), rapid.IntRange(-1e8, 1e8))).Draw(t, "multiples") {
			special := map[int]float64{2: math.NaN(), 77: math.Inf(1)}
			values = append(values, float64(k)*unit+special[k])
		}
		z := make([]float64, len(values))
		ranker.Sort(values)
		ranker.Center(z, -9)
		for i, value := range values {
			var below, equal, m float64
			for _, other := range values {
				if math.IsNaN(other) || math.IsInf(other, 0) {
					continue
				}
				m++
				if other < value {
					below++
				} else if other == value {
					equal++
				}
			}
			want := math.Sqrt(12) * (below + (equal+1)/2 - (m+1)/2) / m
			if math.IsNaN(value) || math.IsInf(value, 0) {
				want = -9
			}
			if math.Abs(z[i]-want) > 1e-12 {
				t.Fatalf("%v has the centred rank %v, want %v", value, z[i], want)
			}
		}
	})
}

func TestValuesWithinRoundingOfTheLargestAreTied(t *testing.T) {
	var ranker ranks.Ranker
	ranker.Sort([]float64{1, 1 + 5e-11, 1 + 3e-10, -100})
	if indices, rank := ranker.Run(1); ranker.Runs() != 3 || len(indices) != 2 || rank != 2.5 {
		t.Errorf("got %d runs, the second with %v at the rank %v", ranker.Runs(), indices, rank)
	}
}

func TestTheEndsAreThoseOfTheWholeOrder(t *testing.T) {
	var whole, ends ranks.Ranker
	rapid.Check(t, func(t *rapid.T) {
		var values []float64
		for _, k := range rapid.SliceOfN(rapid.IntRange(-300, 300), 30, 200).Draw(t, "values") {
			values = append(values, float64(k)+1e-11*float64(len(values)%3))
		}
		wanted := rapid.IntRange(1, 20).Draw(t, "wanted")
		whole.Sort(values)
		ends.SortEnds(values, func(int) int { return wanted })
		for place := range wanted {
			for _, at := range [][2]int{{place, place}, {whole.Len() - 1 - place, ends.Len() - 1 - place}} {
				want, _ := whole.Run(whole.RunAt(at[0]))
				got, _ := ends.Run(ends.RunAt(at[1]))
				if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
					t.Fatalf("place %d has %v, want %v", at[0], got, want)
				}
			}
		}
	})
}
