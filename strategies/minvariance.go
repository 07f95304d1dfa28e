package strategies

import (
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

func minVariance() Definition {
	return Definition{
		Name: "min-variance", Family: baseline, Summary: "the long-only portfolio of least variance under a shrunk covariance",
		Paper: "Markowitz 1952", Cost: "window n k + k³, for k assets held",
		Parameters: []Parameter{
			riskWindow(),
			Number("shrink", 0.1, 1e-6, 1, "the share of the covariance replaced by the mean variance times the identity"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			c := &covariance{shrink: s.Number("shrink")}
			return newSeasoned(u, s.Integer("window"), c.minimize)
		},
	}
}

// A covariance works out only the rows of the assets that get weight.
type covariance struct {
	shrink, meanSquares float64
	returns             centered
	rows                [][]float64
	zeros               []float64
	quadratic           simplex.Quadratic
	warm                bool
}

func (c *covariance) minimize(weights, past []float64) {
	n := len(weights)
	c.returns.set(past, n)
	total, least, _ := vec.Range(c.returns.squares)
	if c.meanSquares = total / float64(n); !(c.meanSquares > flatSpread && c.meanSquares < vec.Ceiling) {
		simplex.Center(weights)
		return
	}
	if normalize(weights); !c.warm { // adding assets to one is cheaper than dropping them from all
		clear(weights)
		weights[slices.Index(c.returns.squares, least)], c.warm = 1, true
	}
	c.rows, c.zeros = vec.Resize(c.rows, n), vec.Resize(c.zeros, n)
	for i := range c.rows {
		c.rows[i] = c.rows[i][:0]
	}
	c.quadratic.Reset()
	c.quadratic.Minimize(weights, c, c.zeros)
}

// Row implements [simplex.Hessian], up to a constant factor.
func (c *covariance) Row(i int) []float64 {
	if n := len(c.rows); len(c.rows[i]) == 0 {
		c.rows[i] = vec.Resize(c.rows[i], n)
		vec.CombineByColumn(c.rows[i], c.returns.rows[i:len(c.returns.rows)-n+i+1], c.returns.rows, n)
		vec.Scale(c.rows[i], c.rows[i], 1-c.shrink)
		c.rows[i][i] += c.shrink * c.meanSquares
	}
	return c.rows[i]
}
