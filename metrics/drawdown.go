package metrics

import "iter"

// Drawdowns yields the fall of wealth from its peak, as a positive fraction, at the end of each period.
// The starting wealth is a peak.
func Drawdowns(growth []float64) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		level := NumberOf(1)
		for i, g := range growth {
			level.Multiply(snapToOne(g))
			fall := 1 - level.Float()
			if fall < rounding {
				level, fall = NumberOf(1), 0
			}
			if !yield(i, fall) {
				return
			}
		}
	}
}

// LongestDrawdown returns the most periods in a row that ended below an earlier peak.
func LongestDrawdown(growth []float64) int {
	longest, peak := 0, -1
	for i, fall := range Drawdowns(growth) {
		if fall == 0 {
			peak = i
		}
		longest = max(longest, i-peak)
	}
	return longest
}
