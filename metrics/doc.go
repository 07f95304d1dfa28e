// Package metrics measures series of growth: the factors by which wealth changed in each period, which
// are finite and not negative. A figure that is not defined is NaN.
//
// [Catalogue] names and defines each figure once, for every table that shows it.
package metrics

import "math"

// rounding is the largest return that is put down to floating-point error. Summing thousands of weights
// errs by less, and no market quotes so small a move.
const rounding = 1e-13

// snapToOne returns 1 for growth that differs from it only by rounding.
func snapToOne(growth float64) float64 {
	if math.Abs(growth-1) < rounding {
		return 1
	}
	return growth
}

// snapToZero returns x, or 0 if it is mere rounding among values of the given size.
func snapToZero(x, size float64) float64 {
	if math.Abs(x) < rounding*size {
		return 0
	}
	return x
}

// ratio is a quotient that is not defined, rather than infinite, where the divisor is 0.
func ratio(dividend, divisor float64) float64 {
	if divisor == 0 {
		return math.NaN()
	}
	return dividend / divisor
}

// deviation returns the sample standard deviation of count values, from their sum and sum of squares.
// That is accurate if one of the values was first subtracted from all.
func deviation(sum, squares, count float64) float64 {
	return math.Sqrt(max(squares-sum*(sum/count), 0) / (count - 1))
}
