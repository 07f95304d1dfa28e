// Package numeric holds the arithmetic that several families of strategies share.
package numeric

import (
	"math"

	"example.com/backtest/internal/vec"
)

// FlatSpread is the |f - mean|² up to which a vector counts as flat. Testing for exactly zero would
// scale rounding noise up into a full-size trade.
const FlatSpread = 1e-20

// Measure returns b·f, f's mean, and |f - mean|². It reports false if f is flat or too large to square.
func Measure(b, f []float64) (expected, mean, spread float64, usable bool) {
	expected, sum, squares := vec.Moments(b, f, f[0]) // near the mean, so that little cancels
	offset := sum / float64(len(f))
	spread = squares - sum*offset
	return expected, f[0] + offset, spread, spread > FlatSpread && spread < math.MaxFloat64
}

// InverseLength returns 1 / sqrt(squares) for a centred vector's sum of squares, or 0 if it is flat.
func InverseLength(squares float64) float64 {
	if squares > FlatSpread {
		return 1 / math.Sqrt(squares)
	}
	return 0
}

// Drift sets b to b x / b·x, its weights after a period, unless it lost everything.
func Drift(b, x []float64) {
	if gain := vec.Dot(b, x); gain > 1e-300 {
		vec.Product(b, b, x, 1/gain)
	}
}

// Bounded keeps a relative where dividing by it, or taking its logarithm, is safe.
func Bounded(x float64) float64 {
	const limit = 1e50
	if x < 1/limit {
		return 1 / limit
	}
	if x > limit {
		return limit
	}
	return x
}
