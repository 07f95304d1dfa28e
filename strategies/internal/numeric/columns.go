package numeric

import "example.com/backtest/internal/vec"

// Columns holds statistics of the columns of a matrix, in storage that it reuses.
type Columns struct {
	Means []float64
	// Centered is the matrix less Means, and Squares the sums of its squares down each column.
	Centered, Squares []float64

	ones []float64
}

// Average sets Means, for rows of n columns, and returns them.
func (c *Columns) Average(rows []float64, n int) []float64 {
	count := len(rows) / n
	for len(c.ones) < count {
		c.ones = append(c.ones, 1)
	}
	c.Means = vec.Resize(c.Means, n)
	clear(c.Means)
	vec.Combine(c.Means, c.ones[:count], rows, n)
	vec.Scale(c.Means, c.Means, 1/float64(count))
	return c.Means
}

// Center sets all the fields.
func (c *Columns) Center(rows []float64, n int) {
	c.Average(rows, n)
	c.Centered, c.Squares = vec.Resize(c.Centered, len(rows)), vec.Resize(c.Squares, n)
	clear(c.Squares)
	for at := 0; at < len(rows); at += n {
		vec.Deviate(c.Centered[at:at+n], c.Squares, rows[at:], c.Means)
	}
}
