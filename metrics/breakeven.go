package metrics

import (
	"math"
	"slices"
)

// BreakEvenFee returns the fee at which a strategy's lead over a benchmark that pays the same fee is
// gone, given the final log wealth of both at some fees from 0 up. It is NaN if there is no lead before
// fees, and +Inf if the lead outlasts the highest fee.
func BreakEvenFee(fees, logWealth, benchmark []float64) float64 {
	leads := make([]float64, len(fees))
	for i := range leads {
		leads[i] = logWealth[i] - benchmark[i]
	}
	const tie = 1e-9 // the rounding of millions of periods
	if !(leads[0] > tie) {
		return math.NaN()
	}
	behind := slices.IndexFunc(leads, func(lead float64) bool { return lead <= 0 })
	if behind < 0 {
		return math.Inf(1)
	}
	// Log wealth is nearly linear in the fee, so a cubic through the nearest four fees is close to exact.
	from := max(min(behind-2, len(fees)-4), 0)
	to := min(from+4, len(fees))
	low, high := fees[behind-1], fees[behind]
	for range 60 {
		if middle := (low + high) / 2; interpolate(fees[from:to], leads[from:to], middle) > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// interpolate evaluates the polynomial through some points, in Lagrange's form.
func interpolate(xs, ys []float64, x float64) (y float64) {
	for i, term := range ys {
		for j := range xs {
			if j != i {
				term *= (x - xs[j]) / (xs[i] - xs[j])
			}
		}
		y += term
	}
	return y
}
