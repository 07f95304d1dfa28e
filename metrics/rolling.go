package metrics

import (
	"iter"
	"math"
)

// RollingSharpe yields the index of each period that ends a full window of two or more, and the Sharpe
// ratio of that window. It is NaN where the returns are constant, or their squares overflow.
func RollingSharpe(growth []float64, window int, basis Basis) iter.Seq2[int, float64] {
	// Subtracting the period that leaves a window would leave its rounding behind for ever. Instead each
	// window is split at a pivot, and its sums are those from the pivot back plus those from it on.
	type moments struct{ sum, squares float64 }
	return func(yield func(int, float64) bool) {
		growth, count, root := basis.Excess(growth), float64(window), math.Sqrt(basis.PeriodsPerYear)
		back := make([]moments, window)
		for pivot := window - 1; pivot < len(growth); pivot += window {
			origin := growth[pivot]
			for k := 1; k < window; k++ {
				d := growth[pivot-k] - origin
				back[k] = moments{back[k-1].sum + d, back[k-1].squares + d*d}
			}
			var on moments
			for k, g := range growth[pivot:min(pivot+window, len(growth))] {
				d, before := g-origin, back[window-1-k]
				on = moments{on.sum + d, on.squares + d*d}
				sum, squares := before.sum+on.sum, before.squares+on.squares
				sharpe := math.NaN()
				if squares <= math.MaxFloat64 {
					sharpe = ratio(origin-1+sum/count, snapToZero(deviation(sum, squares, count), origin)) * root
				}
				if !yield(pivot+k, sharpe) {
					return
				}
			}
		}
	}
}
