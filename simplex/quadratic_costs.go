package simplex

import (
	"math"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
)

// Costs are convex terms that a [Quadratic] adds to its objective:
//
//	Multiple Σ Trading(|x_i - Held_i|) + Σ Borrowing_i max(-x_i, 0)
//
// The first has a corner at each holding. The method treats that corner as one more bound, which a coordinate may be fixed on.
type Costs struct {
	// Held has an element for each asset.
	Held     []float64
	Trading  cost.Model
	Multiple float64
	// Borrowing is only for a [Split]. It has an element for each asset, and then one for cash.
	Borrowing []float64
}

// leastTrade is the size under which a trade is taken for none. The slope of market impact, which goes by the trade's
// square root, cannot be resolved below it.
const leastTrade = 1e-13

func (q *Quadratic) hasImpact() bool { return q.Costs != nil && q.Costs.Trading.Scale > 0 }

// corner returns the value at which a coordinate's trading cost has its corner, or NaN if it has none.
func (q *Quadratic) corner(i int) float64 {
	if asset := q.asset(i); asset < q.assets && q.Costs != nil && !q.Costs.Trading.IsFree() {
		return q.Costs.Held[asset]
	}
	return math.NaN()
}

// piece returns the ends of the smooth piece of the objective that a coordinate is on, or that it enters by moving up or down.
func (q *Quadratic) piece(i int, x float64, upward bool) interval {
	if q.Limits == nil {
		return interval{0, math.Inf(1)}
	}
	p, corner := interval{q.Limits.Min[i], q.Limits.Max[i]}, q.corner(i)
	switch {
	case !(p.low < corner && corner < p.high):
	case x > corner || x == corner && upward:
		p.low = corner
	default:
		p.high = corner
	}
	return p
}

// slope returns the derivative of the objective along a coordinate at some value, from above or from below.
func (q *Quadratic) slope(i int, x float64, upward bool) float64 {
	up, down := q.costMargins(i, x)
	if upward {
		return q.gradient[q.asset(i)] + up
	}
	return q.gradient[q.asset(i)] - down
}

// costMargins returns what the costs grow by for each unit that a coordinate rises from some value, and that it falls.
func (q *Quadratic) costMargins(i int, x float64) (up, down float64) {
	asset, c := q.asset(i), q.Costs
	if c == nil {
		return 0, 0
	}
	if asset < q.assets {
		// A move costs if it leads away from the holding, and saves if it leads back. Adding 0 turns -0 into +0.
		bought, sold := x-c.Held[asset]+0, c.Held[asset]-x+0
		slope := c.Multiple * c.Trading.Slope(asset, math.Abs(bought))
		up, down = math.Copysign(slope, bought), math.Copysign(slope, sold)
	}
	if q.isShort(i) {
		return up - c.Borrowing[asset], down + c.Borrowing[asset]
	}
	return up, down
}

// prices keep the costs' part of each coordinate's slopes, which changes only when the coordinate does.
type prices struct {
	// up and down are what the costs grow by for each unit that a coordinate rises, or falls. They are +Inf where it cannot.
	up, down []float64
	// rising and falling are the same for the whole objective, as of the last call of margins.
	rising, falling []float64
}

// isSmooth reports that a coordinate can move both ways at the same slope.
func (p *prices) isSmooth(i int) bool { return p.up[i] == -p.down[i] }

func (q *Quadratic) priceAll(x []float64) {
	p := &q.prices
	p.up, p.down = vec.Resize(p.up, len(x)), vec.Resize(p.down, len(x))
	for i := range x {
		q.priceOne(x, i)
	}
}

// price brings the prices up to date after a coordinate has moved.
func (q *Quadratic) price(x []float64, i int) {
	q.priceOne(x, i)
	if q.isSplit {
		q.priceOne(x, q.otherPart(i))
	}
}

// priceOne lets no part open while its asset's other part is open.
func (q *Quadratic) priceOne(x []float64, i int) {
	weight, up, down := x[i], math.Inf(1), math.Inf(1)
	if weight != 0 || !q.isSplit || x[q.otherPart(i)] == 0 {
		up, down = q.costMargins(i, weight)
	}
	if !(weight < q.Limits.Max[i]) {
		up = math.Inf(1)
	}
	if !(weight > q.Limits.Min[i]) {
		down = math.Inf(1)
	}
	q.prices.up[i], q.prices.down[i] = up, down
}

// margins returns what the objective grows by for each unit that a coordinate rises, and that it falls.
func (q *Quadratic) margins() (rising, falling []float64) {
	p := &q.prices
	p.rising, p.falling = append(p.rising[:0], p.up...), append(p.falling[:0], p.down...)
	for from := 0; from+q.assets <= len(p.up) && from <= q.assets; from += q.assets { // the long parts, and any short ones
		vec.AddMultiple(p.rising[from:][:q.assets], 1, q.gradient)
		vec.AddMultiple(p.falling[from:][:q.assets], -1, q.gradient)
	}
	return p.rising, p.falling
}

// impactCurvature returns the second derivative of a coordinate's market impact. That is infinite at the corner, so there
// it is taken at about the trade that a gain per unit would lead to.
func (q *Quadratic) impactCurvature(i int, x, gain, variance float64) float64 {
	asset := q.asset(i)
	if !q.hasImpact() || asset == q.assets {
		return 0
	}
	c := q.Costs
	trade := math.Abs(x - c.Held[asset])
	if trade == 0 && gain > 0 {
		trade = min(gain/variance, c.Trading.TradeAt(asset, gain/c.Multiple))
	}
	return c.Multiple * c.Trading.Curvature(asset, max(trade, leastTrade))
}

// isWorthTrading is false for a coordinate on its corner, if market impact would eat a gain within the least trade.
func (q *Quadratic) isWorthTrading(i int, x, gain float64) bool {
	return !q.hasImpact() || x != q.corner(i) || q.Costs.Trading.TradeAt(q.asset(i), gain/q.Costs.Multiple) > leastTrade
}

// shorten returns the length, up to most, at which the objective is about least along a step of some coordinates. curvature
// is that of the quadratic terms along the step. Only market impact makes this needed.
func (q *Quadratic) shorten(most, curvature float64, x []float64, coordinates []int, step []float64) float64 {
	derivative := func(length float64) float64 {
		sum := length * curvature
		for j, i := range coordinates {
			if step[j] != 0 { // at the end of a piece, the slope is taken from within it
				p := q.piece(i, x[i], step[j] > 0)
				next := min(max(x[i]+length*step[j], p.low), p.high)
				sum += step[j] * q.slope(i, next, next == p.low)
			}
		}
		return sum
	}
	// The Illinois method, on the square root of the length, in which the slope of a new trade is linear.
	low, high := 0.0, math.Sqrt(most)
	atLow, atHigh := derivative(0), derivative(most)
	enough := -atLow / 64
	if !(atLow < 0 && atHigh > enough) {
		return most
	}
	for range 40 {
		root := (low*atHigh - high*atLow) / (atHigh - atLow)
		switch at := derivative(root * root); {
		case math.Abs(at) <= enough:
			return root * root
		case at < 0:
			low, atLow, atHigh = root, at, atHigh/2
		default:
			high, atHigh, atLow = root, at, atLow/2
		}
	}
	return low * low
}
