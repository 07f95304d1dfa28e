package forecast

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// Weiszfeld's iteration is slow but plain. No median that it finds may be better than ours.
func TestGeometricMedianIsNoWorseThanWeiszfelds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, count := rapid.IntRange(1, 6).Draw(t, "n"), rapid.IntRange(1, 9).Draw(t, "count")
		coordinate := rapid.OneOf(rapid.Float64Range(0.5, 2), rapid.SampledFrom([]float64{1, 1.25, 1.5}))
		rows := rapid.SliceOfN(coordinate, n*count, n*count).Draw(t, "rows")
		total := func(y []float64) (sum float64) {
			for row := range slices.Chunk(rows, n) {
				sum += floats.Distance(row, y, 2)
			}
			return sum
		}
		plain, next := slices.Repeat([]float64{1.1}, n), make([]float64, n)
		for range 500 {
			clear(next)
			var weights float64
			for row := range slices.Chunk(rows, n) {
				weight := 1 / (floats.Distance(row, plain, 2) + 1e-30)
				floats.AddScaled(next, weight, row)
				weights += weight
			}
			floats.ScaleTo(plain, 1/weights, next)
		}
		new(geometricMedian).find(next, rows)
		if !(total(next) <= total(plain)+1e-10) {
			t.Fatalf("%v sums to %v, but %v to %v", next, total(next), plain, total(plain))
		}
	})
}
