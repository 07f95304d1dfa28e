package rolling

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// slides lets a [Covariance] follow its window for a few vector operations a period, where working it out afresh takes
// as many as the window has periods.
//
// The period that enters takes the row of Z of the one that leaves. Z stays centred on the means of its last fresh estimate,
// from which the true ones differ by drift, so the matrix is Z'Z - T drift drift' for T periods. With a and b the deviations of
// the entering and the leaving period from the means before, each slide adds a a' - b b' - (a-b)(a-b)'/T to it.
type slides struct {
	// maySlide is for a user of the estimate that needs only its rows, its product and its means, or else calls recenter.
	maySlide bool

	cohort, end, since int // as in the last sample, and the periods slid since the last fresh estimate
	oldest             int // the row of Z that leaves next
	origins, drift     []float64
	peaks              []float64 // of each asset's sum of squares, since the last fresh estimate

	// deviations holds a and b of the last count slides, and rolledTo how many of those each row of the matrix has taken in.
	deviations       []float64
	count            int
	rolledTo         []int
	weights, product []float64
}

func (c *Covariance) startSlides(s sample, n int) {
	c.cohort, c.end, c.since, c.oldest, c.count = s.cohort, s.end, 0, 0, 0
	c.origins, c.peaks = append(c.origins[:0], c.returns.Means...), append(c.peaks[:0], c.returns.Squares...)
	c.drift, c.rolledTo = vec.Resize(c.drift, n), vec.Resize(c.rolledTo, n)
	clear(c.drift)
}

// slide takes in the periods that a sample has gained since the last. It reports false if the estimate must be made afresh.
func (c *Covariance) slide(s sample, n int) bool {
	periods, gained := c.periods(), s.end-c.end
	most := periods / 4 // beyond which a row is quicker to work out afresh
	isSame := s.cohort == c.cohort && len(s.relatives) == len(c.factors) && n == len(c.rows)
	if !c.maySlide || !isSame || gained > most || c.since > 4*periods || c.Shrink > 0.99 {
		return false
	}
	if c.count+gained > most {
		c.forgetSlides()
	}
	c.deviations = vec.Resize(c.deviations, 2*most*n)
	for k := periods - gained; k < periods; k++ {
		c.replaceOldest(s.relatives[k*n:][:n])
	}
	if s.hasCash {
		c.returns.Means[n-1] = meanOfColumn(s.relatives, n, n-1)
	}
	c.end, c.since = s.end, c.since+gained
	// A sum of squares that has fallen far carries the rounding of its peak. An asset that has hardly moved does not matter.
	floor := c.Shrink * vec.Sum(c.returns.Squares) / float64(n)
	for i, squares := range c.returns.Squares {
		if squares > c.peaks[i] {
			c.peaks[i] = squares
		}
		if !(c.peaks[i] < 64*(squares+floor)) {
			return false
		}
	}
	return true
}

func (c *Covariance) replaceOldest(relatives []float64) {
	n, periods, root := len(relatives), float64(c.periods()), math.Sqrt(1-c.Shrink)
	row := c.factors[c.oldest*n:][:n]
	a, b := c.deviations[2*c.count*n:][:n], c.deviations[(2*c.count+1)*n:][:n]
	vec.AddScaled(b, row, c.drift, -1, 0)
	vec.AddScaled(row, relatives, c.origins, -1, 0)
	vec.Scale(row, row, root)
	vec.AddScaled(a, row, c.drift, -1, 0)
	c.product, c.weights = vec.Resize(c.product, n), vec.Resize(c.weights, n)
	change, gain := c.product, c.weights
	vec.AddScaled(change, a, b, -1, 0)
	vec.AddScaled(c.drift, c.drift, change, 1/periods, 0)
	vec.AddScaled(c.returns.Means, c.origins, c.drift, 1/root, 0)
	// The diagonal gains (a - b) (a + b - (a - b)/T), which is scaled as Z is.
	vec.AddScaled(gain, a, b, 1, 0)
	vec.AddScaled(gain, gain, change, -1/periods, 0)
	vec.Product(gain, gain, change, 1)
	squares := c.returns.Squares
	vec.AddScaled(squares, squares, gain, 1/(1-c.Shrink), 0)
	if c.hasCash { // it has no variance
		cash := n - 1
		a[cash], b[cash], row[cash], c.drift[cash], squares[cash], c.peaks[cash] = 0, 0, 0, 0, 0, 0
	}
	c.oldest, c.count = (c.oldest+1)%c.periods(), c.count+1
}

// forgetSlides empties the record of slides. It keeps the rows that have been asked for lately.
func (c *Covariance) forgetSlides() {
	for i, row := range c.rows {
		if len(row) > 0 && 2*c.rolledTo[i] > c.count {
			c.roll(i)
		} else {
			c.rows[i] = row[:0]
		}
		c.rolledTo[i] = 0
	}
	c.count = 0
}

// roll adds to a row the slides that it lacks.
func (c *Covariance) roll(i int) {
	n := len(c.rows)
	lacking := c.deviations[2*c.rolledTo[i]*n : 2*c.count*n]
	c.weights = c.weights[:0]
	for at := i; at < len(lacking); at += 2 * n {
		a, b := lacking[at], lacking[at+n]
		shift := (a - b) / float64(c.periods())
		c.weights = append(c.weights, a-shift, shift-b)
	}
	if len(lacking) > 0 {
		vec.Combine(c.rows[i], c.weights, lacking, n)
	}
}

// timesByRows is [Covariance.Times] for few weights, whose rows will be needed again. It reports false if there are many.
func (c *Covariance) timesByRows(dst, x []float64) bool {
	if c.since == 0 {
		return false
	}
	held := 0
	for _, weight := range x {
		held += numeric.OneIf(weight != 0)
	}
	if held > c.periods() {
		return false
	}
	c.product = vec.Resize(c.product, len(x))
	clear(c.product)
	for i, weight := range x {
		if weight != 0 {
			vec.AddScaled(c.product, c.product, c.Row(i), weight, 0)
		}
	}
	copy(dst, c.product)
	return true
}

// takeOutDrift turns Z'Z x into the product with the true deviations, given drift·x.
func (c *Covariance) takeOutDrift(product []float64, drift float64) {
	if c.since > 0 {
		vec.AddScaled(product, product, c.drift, -float64(c.periods())*drift, 0)
	}
}

// recenter makes Z'Z itself the matrix again.
func (c *Covariance) recenter() {
	if c.since == 0 {
		return
	}
	n := len(c.rows)
	for at := 0; at < len(c.factors); at += n {
		vec.AddScaled(c.factors[at:at+n], c.factors[at:], c.drift, -1, 0)
	}
	copy(c.origins, c.returns.Means)
	clear(c.drift)
}
