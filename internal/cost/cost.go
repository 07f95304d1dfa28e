// Package cost is what trading costs. Accounts, fee scenarios, experts and the ledger all pay by it.
package cost

import (
	"math"

	"example.com/backtest/internal/vec"
)

// A Model prices trades in some assets at one close. The zero value is free.
type Model struct {
	// Fees holds each asset's fee per unit of value traded, or is nil.
	Fees []float64
	// Trading the value x of an asset also costs Scale × Impact × x^1.5. Scale is the square root of the money that
	// one unit of value stands for. It is 0 without market impact.
	Impact []float64
	Scale  float64
}

// IsFree reports that no trade costs anything.
func (m *Model) IsFree() bool { return m.Fees == nil && m.Scale == 0 }

// Impact returns what trading some money costs at a rate of impact.
func Impact(rate, money float64) float64 { return rate * money * math.Sqrt(money) }

// Cost returns what trading some value of asset i costs.
func (m *Model) Cost(i int, value float64) (cost float64) {
	if m.Fees != nil {
		cost = m.Fees[i] * value
	}
	if m.Scale > 0 {
		cost += m.Scale * Impact(m.Impact[i], value)
	}
	return cost
}

// Slope returns the derivative of Cost at some value, from above.
func (m *Model) Slope(i int, value float64) (slope float64) {
	if m.Fees != nil {
		slope = m.Fees[i]
	}
	if m.Scale > 0 {
		slope += 1.5 * m.Scale * m.Impact[i] * math.Sqrt(value)
	}
	return slope
}

// Curvature returns the second derivative of Cost at some value above 0. The model must have market impact.
func (m *Model) Curvature(i int, value float64) float64 {
	return 0.75 * m.Scale * m.Impact[i] / math.Sqrt(value)
}

// TradeAt returns the value at which market impact has some slope. The model must have market impact.
func (m *Model) TradeAt(i int, slope float64) float64 {
	root := slope / (1.5 * m.Scale * m.Impact[i])
	return root * root
}

// Afford returns the largest size for which a budget pays for size × target, whose elements add up to sum,
// and for the cost of moving there from held:
//
//	size × sum + Σ fee |d| + Scale Σ Impact |d|^1.5 = budget, for d = size × target - held
//
// The result is NaN if there is no such size, which can happen only with market impact or leverage.
func (m *Model) Afford(target, held []float64, sum, budget float64) float64 {
	if m.IsFree() {
		return budget / sum
	}
	if m.Scale > 0 {
		return m.solveWithImpact(target, held, sum, budget)
	}
	return m.solve(target, held, 1, sum, budget, budget/sum)
}

// AffordAt is Afford for several ascending multiples of the fees at once.
func (m *Model) AffordAt(sizes, multiples, target, held []float64, sum, budget float64) {
	slope, offset := vec.FeeLine(target, held, m.Fees, budget/sum)
	exact := false // once one Newton step is exact for a multiple, it is exact for all lower multiples
	for i := len(multiples) - 1; i >= 0; i-- {
		tangent := (budget + multiples[i]*offset) / (sum + multiples[i]*slope)
		sizes[i] = tangent
		if !exact {
			sizes[i] = m.solve(target, held, multiples[i], sum, budget, tangent)
			exact = sizes[i] == tangent
		}
	}
}

// solve is Newton's method from a size at or above the answer. The cost is convex and piecewise linear in
// the size, so the method reaches the exact answer in finitely many steps.
func (m *Model) solve(target, held []float64, multiple, sum, budget, size float64) float64 {
	for before := math.Inf(1); ; {
		slope, offset := vec.FeeLine(target, held, m.Fees, size)
		if slope == before { // the tangent has not changed, so the size is exact
			return size
		}
		if !(sum+multiple*slope > 0) && size*(sum+multiple*slope)-multiple*offset > budget*(1+1e-12) {
			return math.NaN() // a smaller size would cost more than it saves
		}
		next := (budget + multiple*offset) / (sum + multiple*slope)
		if !(next < size) {
			return size
		}
		size, before = next, slope
	}
}

// solveWithImpact is Newton's method from above. The left side of Afford's equation is convex, so the method finds
// the largest root. If there is no root, the derivative stops being positive or the size turns negative.
func (m *Model) solveWithImpact(target, held []float64, sum, budget float64) float64 {
	for size := budget / sum; size >= 0; {
		slope, offset := 0.0, 0.0
		if m.Fees != nil {
			slope, offset = vec.FeeLine(target, held, m.Fees, size)
		}
		impact, impactSlope := vec.ImpactLine(target, held, m.Impact, size)
		excess := size*(sum+slope) - offset + m.Scale*impact - budget
		derivative := sum + slope + 1.5*m.Scale*impactSlope
		if !(derivative > 0) {
			break
		}
		step := excess / derivative
		size -= step
		if step <= 1e-9*size { // the error that remains is of the order of step^1.5
			return size
		}
	}
	return math.NaN()
}

// RatePer returns a yearly rate for a period of some years: (1 + rate)^years - 1.
func RatePer(rate, years float64) float64 { return math.Expm1(math.Log1p(rate) * years) }
