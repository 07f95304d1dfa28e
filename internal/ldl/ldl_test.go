package ldl_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/internal/ldl"
)

// The matrix is that of the products of some vectors, which gain and lose members and elements.
func TestTheFactorSolvesItsMatrixThroughAllChanges(t *testing.T) {
	var factor ldl.Factor
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		draw := func(length int) (v []float64) {
			for range length {
				v = append(v, random.NormFloat64())
			}
			return v
		}
		var vectors [][]float64
		products := func(v []float64) (row []float64) {
			for _, other := range vectors {
				row = append(row, floats.Dot(v, other))
			}
			return row
		}
		for range rapid.IntRange(1, 70).Draw(t, "size") {
			vectors = append(vectors, draw(150))
		}
		factor.Reset(len(vectors))
		for i, v := range vectors {
			copy(factor.FromDiagonal(i), products(v)[i:])
			factor.Eliminate(i)
		}
		for range 12 {
			want := draw(len(vectors))
			var got []float64
			for _, v := range vectors {
				got = append(got, floats.Dot(products(v), want))
			}
			factor.Forward(got)
			factor.Backward(got)
			if !floats.EqualApprox(got, want, 1e-11) {
				t.Fatalf("the solution is %v, want %v", got, want)
			}
			switch change := random.IntN(3); {
			case change == 0 && len(vectors) > 1:
				i := random.IntN(len(vectors))
				factor.Remove(i)
				vectors = slices.Delete(vectors, i, i+1)
			case change == 1:
				elements := draw(len(vectors))
				for i, element := range elements {
					vectors[i] = append(vectors[i], element)
				}
				factor.Update(elements)
			default:
				v := draw(len(vectors[0]))
				factor.Grow(products(v), floats.Dot(v, v))
				vectors = append(vectors, v)
			}
		}
	})
}
