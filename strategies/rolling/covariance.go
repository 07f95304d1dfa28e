package rolling

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// A Covariance is (1 - Shrink) S + Shrink trace(S)/n I, where S sums the products of the returns'
// deviations from their means. It is kept as Z'Z plus a diagonal, where Z has a row for each period,
// and so takes memory in proportion to the window.
type Covariance struct {
	Shrink float64

	returns             numeric.Columns
	factors             []float64 // Z
	diagonal, variances []float64 // the part of the diagonal that is not Z'Z's, and all of it
	exposures           []float64 // scratch for Z x
	rows                [][]float64
	hasCash             bool
	slides
}

// Estimate takes rows of n relatives. It reports false if they are flat or too large to square.
func (c *Covariance) Estimate(past []float64, n int) bool {
	return c.estimate(sample{relatives: past}, n)
}

// estimate gives CASH no variance, and leaves it out of the shrinkage.
func (c *Covariance) estimate(s sample, n int) bool {
	if !c.slide(s, n) {
		c.center(s, n)
	}
	total, count := 0.0, n
	switch squares := c.returns.Squares; {
	case s.judged != nil:
		for _, i := range s.judged {
			total += squares[i]
		}
		count = len(s.judged)
	case s.hasCash:
		total, count = vec.Sum(squares), n-1
	default:
		total = vec.Sum(squares)
	}
	mean := total / float64(count)
	c.diagonal, c.variances = vec.Resize(c.diagonal, n), vec.Resize(c.variances, n)
	vec.Fill(c.diagonal, c.Shrink*mean)
	if s.hasCash {
		c.diagonal[n-1] = 0
	}
	vec.AddScaled(c.variances, c.diagonal, c.returns.Squares, 1-c.Shrink, 0)
	return mean > numeric.FlatSpread && mean < vec.Ceiling
}

// center works Z out afresh.
func (c *Covariance) center(s sample, n int) {
	c.returns.Center(s.relatives, n)
	if s.hasCash {
		c.returns.Squares[n-1] = 0
		for at := n - 1; at < len(s.relatives); at += n {
			c.returns.Centered[at] = 0
		}
	}
	c.factors, c.exposures, c.hasCash = c.returns.Centered, vec.Resize(c.exposures, len(s.relatives)/n), s.hasCash
	vec.Scale(c.factors, c.factors, math.Sqrt(1-c.Shrink))
	c.rows = vec.Resize(c.rows, n)
	for i := range c.rows {
		c.rows[i] = c.rows[i][:0]
	}
	c.startSlides(s, n)
}

// scale returns a number about as large as the variances.
func (c *Covariance) scale() float64 { return c.diagonal[0] / c.Shrink }

// periods returns the number of rows of Z.
func (c *Covariance) periods() int { return len(c.exposures) }

// standardize turns a new estimate into correlations. It returns, in dst, one over each asset's volatility.
func (c *Covariance) standardize(dst []float64) []float64 {
	n := len(c.variances)
	dst = vec.Resize(dst, n)
	for i, variance := range c.variances {
		dst[i], c.variances[i] = 1/math.Sqrt(variance), 1
		c.diagonal[i] /= variance
	}
	for at := 0; at < len(c.factors); at += n {
		vec.Product(c.factors[at:at+n], c.factors[at:], dst, 1)
	}
	return dst
}

// Row returns a row, which is valid until the next estimate. Rows are computed on demand.
func (c *Covariance) Row(i int) []float64 {
	switch n := len(c.rows); {
	case len(c.rows[i]) == 0:
		c.rows[i] = vec.Resize(c.rows[i], n)
		vec.CombineByColumn(c.rows[i], c.factors[i:len(c.factors)-n+i+1], c.factors, n)
		c.takeOutDrift(c.rows[i], c.drift[i])
	case c.rolledTo[i] < c.count:
		c.roll(i)
	}
	c.rows[i][i], c.rolledTo[i] = c.variances[i], c.count
	return c.rows[i]
}

// Times sets dst to C x. dst may be x.
func (c *Covariance) Times(dst, x []float64) {
	if c.timesByRows(dst, x) {
		return
	}
	drift := vec.Dot(x, c.drift)
	vec.Dots(c.exposures, x, c.factors, len(x))
	vec.Product(dst, x, c.diagonal, 1)
	vec.Combine(dst, c.exposures, c.factors, len(x))
	c.takeOutDrift(dst, drift)
}

// Variance returns the variance of a portfolio's return in one period.
func (c *Covariance) Variance(weights []float64) float64 {
	return c.squares(weights) / float64(c.periods()-1)
}

// squares returns weights' C weights.
func (c *Covariance) squares(weights []float64) float64 {
	vec.Dots(c.exposures, weights, c.factors, len(weights))
	squares := vec.Dot(c.exposures, c.exposures)
	for i, w := range weights {
		squares += c.diagonal[i] * w * w
	}
	return squares
}
