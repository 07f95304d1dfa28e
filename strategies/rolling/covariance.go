package rolling

import (
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// A Covariance is (1 - Shrink) S + Shrink trace(S)/n I, where S sums the products of the returns'
// deviations from their means. It works out only the rows that are asked for.
type Covariance struct {
	Shrink float64

	returns     numeric.Columns
	meanSquares float64
	rows        [][]float64
}

// Estimate takes rows of n relatives. It reports false if they are flat or too large to square.
func (c *Covariance) Estimate(past []float64, n int) bool {
	c.returns.Center(past, n)
	total, _, _ := vec.Range(c.returns.Squares)
	c.meanSquares, c.rows = total/float64(n), vec.Resize(c.rows, n)
	for i := range c.rows {
		c.rows[i] = c.rows[i][:0]
	}
	return c.meanSquares > numeric.FlatSpread && c.meanSquares < vec.Ceiling
}

// Row returns a row, which lasts until the next estimate.
func (c *Covariance) Row(i int) []float64 {
	if n := len(c.rows); len(c.rows[i]) == 0 {
		c.rows[i] = vec.Resize(c.rows[i], n)
		vec.CombineByColumn(c.rows[i], c.returns.Centered[i:len(c.returns.Centered)-n+i+1], c.returns.Centered, n)
		vec.Scale(c.rows[i], c.rows[i], 1-c.Shrink)
		c.rows[i][i] += c.Shrink * c.meanSquares
	}
	return c.rows[i]
}
