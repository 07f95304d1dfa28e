package strategies

import "example.com/backtest/internal/vec"

// columnMeans is storage for the means of a matrix's columns.
type columnMeans struct{ means, ones []float64 }

func (c *columnMeans) of(rows []float64, n int) []float64 {
	count := len(rows) / n
	for len(c.ones) < count {
		c.ones = append(c.ones, 1)
	}
	c.means = vec.Resize(c.means, n)
	clear(c.means)
	vec.Combine(c.means, c.ones[:count], rows, n)
	vec.Scale(c.means, c.means, 1/float64(count))
	return c.means
}

// centered is a matrix less its columns' means.
type centered struct {
	columnMeans
	rows    []float64
	squares []float64 // summed down each column
}

func (c *centered) set(rows []float64, n int) {
	c.of(rows, n)
	c.rows, c.squares = vec.Resize(c.rows, len(rows)), vec.Resize(c.squares, n)
	clear(c.squares)
	for at := 0; at < len(rows); at += n {
		vec.Deviate(c.rows[at:at+n], c.squares, rows[at:], c.means)
	}
}
