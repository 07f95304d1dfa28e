package metrics

import (
	"iter"
	"math"
)

// RollingSharpe yields the index of each period that ends a full window of two or more, and the Sharpe
// ratio of that window. It is NaN where the returns are constant, or their squares overflow.
func RollingSharpe(growth []float64, window int, basis Basis) iter.Seq2[int, float64] {
	// A running sum that subtracted each period as it left the window would keep that period's rounding error for ever.
	// Instead each window is split at a pivot: its sums are those of the periods before the pivot, plus those from it on.
	type moments struct{ sum, squares float64 }
	return func(yield func(int, float64) bool) {
		growth := basis.Excess(growth)
		count, root := float64(window), math.Sqrt(basis.PeriodsPerYear)
		back := make([]moments, window)
		for pivot := window - 1; pivot < len(growth); pivot += window {
			origin := growth[pivot]
			for k := 1; k < window; k++ {
				d := growth[pivot-k] - origin
				back[k] = moments{back[k-1].sum + d, back[k-1].squares + d*d}
			}
			var on moments
			for k, g := range growth[pivot:min(pivot+window, len(growth))] {
				d := g - origin
				before := back[window-1-k]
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
