package vec

// Sum returns the sum of x.
func Sum(x []float64) float64 {
	sum, _, _ := Range(x)
	return sum
}
