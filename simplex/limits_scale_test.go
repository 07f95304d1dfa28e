package simplex

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// scaledByBisection finds log c, which is in range for any weights.
func scaledByBisection(l *Limits, v []float64, total float64) []float64 {
	scaled := make([]float64, len(v))
	low, high := -2000.0, 2000.0
	for range 100 {
		middle, sum := (low+high)/2, 0.0
		for i, weight := range v {
			fraction, exponent := math.Frexp(weight)
			scaled[i] = min(max(math.Exp2(middle+math.Log2(fraction)+float64(exponent)), l.Min[i]), l.Max[i])
			sum += scaled[i]
		}
		if sum < total {
			low = middle
		} else {
			high = middle
		}
	}
	return scaled
}

func TestScaleFindsTheFactorForWeightsOfAnySize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l Limits
		var v []float64
		for range rapid.IntRange(1, 40).Draw(t, "assets") {
			size := rapid.SampledFrom([]float64{0, 1, 1, 1, 1e-9, 1e-150, 1e-320}).Draw(t, "size")
			v = append(v, size*rapid.Float64Range(0.01, 1).Draw(t, "weight"))
			least := rapid.SampledFrom([]float64{0, 0, 0.01, 0.05}).Draw(t, "min")
			room := rapid.SampledFrom([]float64{0, 0.03, 0.2, 1}).Draw(t, "room")
			l.Min, l.Max = append(l.Min, least), append(l.Max, least+room)
		}
		total := rapid.SampledFrom([]float64{0, 0.3, 1, 2}).Draw(t, "total")
		want := scaledByBisection(&l, v, total)
		l.Scale(v, total)
		if !slices.EqualFunc(v, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-11 }) {
			t.Fatalf("the weights are %v, and by bisection %v", v, want)
		}
	})
}
