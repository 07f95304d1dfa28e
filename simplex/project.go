// Package simplex optimises over the probability simplex, the set of long-only portfolios:
// Euclidean projection, convex quadratics, and the log-optimal portfolio with a certificate.
package simplex

import "example.com/backtest/internal/vec"

// Center sets x to equal weights.
func Center(x []float64) { vec.Fill(x, 1/float64(len(x))) }

// Project replaces the finite vector x by the nearest point of the simplex.
func Project(x []float64) {
	sum, _, top := vec.Range(x)
	settle(x, sum, top)
}

// Step sets dst to the projection of x + size (direction - origin). The origin does not change the
// result, but one near the direction's mean keeps a huge step accurate. dst may be x.
func Step(dst, x, direction []float64, size, origin float64) {
	sum, top := vec.AddScaled(dst, x, direction, size, origin)
	settle(dst, sum, top)
}

// settle finds the threshold whose excess sums to 1 by Newton's method from below (Michelot 1986),
// which needs no sort. It measures from the top element, so that huge inputs keep their digits.
func settle(x []float64, sum, top float64) {
	const rounding = 4e-15
	support := float64(len(x))
	excess, count := vec.Clip(x, top, min(max((sum-1)/support-top, -1), -1/support))
	for support++; excess > 1+rounding && count < support; {
		support = count
		excess, count = vec.Clip(x, 0, (excess-1)/count)
	}
	if excess > 1+rounding || excess < 1-rounding {
		vec.Scale(x, x, 1/excess)
	}
}

// ProjectWeighted replaces x by the point y of the simplex that minimises Σ weights (y - x)².
// The weights must be positive.
func ProjectWeighted(x, weights []float64) {
	// y = max(x - threshold/weights, 0). The first round finds a threshold below the true one.
	support := len(x) + 1
	for first := true; ; first = false {
		var sum, give float64
		count := 0
		for i, v := range x {
			if v > 0 || first {
				sum += v
				give += 1 / weights[i]
				count++
			}
		}
		if count == 0 { // rounding swamped weights of wildly different sizes
			Center(x)
			return
		}
		if count == support {
			vec.Scale(x, x, 1/sum)
			return
		}
		support = count
		threshold := (sum - 1) / give
		for i, v := range x {
			if v > 0 || first {
				x[i] = max(v-threshold/weights[i], 0)
			}
		}
	}
}
