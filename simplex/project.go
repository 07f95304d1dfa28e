// Package simplex optimises over the probability simplex, the set of long-only portfolios:
// Euclidean projection, convex quadratics, and the log-optimal portfolio with a certificate.
package simplex

import "example.com/backtest/internal/vec"

// Center sets x to equal weights.
func Center(x []float64) { vec.Fill(x, 1/float64(len(x))) }

// EqualWeights returns n weights of 1/n.
func EqualWeights(n int) []float64 {
	x := make([]float64, n)
	Center(x)
	return x
}

// Project replaces the finite vector x by the nearest point of the simplex.
func Project(x []float64) {
	_, _, top := vec.Range(x)
	for i := range x {
		x[i] = max(x[i]-top, -1) // lower elements get no weight, however low
	}
	vec.Project(x, x, x, 0, 0)
}

// Step sets dst to the projection of x + size (direction - origin), for x of modest size. The origin does
// not change the result, but one among the direction's elements keeps a huge step accurate. dst may be x.
func Step(dst, x, direction []float64, size, origin float64) {
	vec.Project(dst, x, direction, size, origin)
}

// ProjectWeighted replaces x by the point y of the simplex that minimises Σ weights (y - x)².
// The weights must be positive.
func ProjectWeighted(x, weights []float64) {
	// y = max(x - threshold/weights, 0). The first round finds a threshold below the true one.
	support := len(x) + 1
	for first := true; ; first = false {
		var sum, inverses float64
		count := 0
		for i, v := range x {
			if v > 0 || first {
				sum += v
				inverses += 1 / weights[i]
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
		threshold := (sum - 1) / inverses
		for i, v := range x {
			if v > 0 || first {
				x[i] = max(v-threshold/weights[i], 0)
			}
		}
	}
}
