package chart

import (
	"cmp"
	"math"
	"slices"
)

// A thinning fits a long series into a chart. It splits all but the last period into buckets, and keeps
// the lowest and the highest value of each, in their order, so that no peak or trough is lost.
type thinning struct {
	periods int
	buckets int // 0 to keep every period
}

func newThinning(periods, maxPoints int) thinning {
	if periods <= maxPoints {
		return thinning{periods, 0}
	}
	return thinning{periods, (maxPoints - 1) / 2}
}

// end returns the number of periods in the first so many buckets.
func (t thinning) end(buckets int) int { return buckets * (t.periods - 1) / t.buckets }

// closes returns the close of each point, the opening one first. A bucket's two values stand at its ends.
func (t thinning) closes(opening int) []int {
	closes := append(make([]int, 0, cmp.Or(2*t.buckets, t.periods)+2), opening)
	for b := range t.buckets {
		closes = append(closes, opening+t.end(b)+1, opening+t.end(b+1))
	}
	for next := closes[len(closes)-1] + 1; next <= opening+t.periods; next++ {
		closes = append(closes, next)
	}
	return closes
}

// thin returns a series' value at each of the closes, given that at the opening one.
func (t thinning) thin(opening float64, values []float64) []float32 {
	kept, from := append(make([]float32, 0, cmp.Or(2*t.buckets, t.periods)+2), float32(opening)), 0
	for b := range t.buckets {
		low, high, rising, to := math.Inf(1), math.Inf(-1), false, t.end(b+1)
		for _, value := range values[from:to] {
			if value < low {
				low, rising = value, false
			}
			if value > high {
				high, rising = value, true
			}
		}
		if !rising {
			low, high = high, low
		}
		kept, from = append(kept, float32(low), float32(high)), to // infinite if the bucket had no value
	}
	return appendSingle(kept, values[from:])
}

func appendSingle(dst []float32, values []float64) []float32 {
	dst = slices.Grow(dst, len(values))
	for _, value := range values {
		dst = append(dst, float32(value))
	}
	return dst
}
