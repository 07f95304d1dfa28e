// Package cost is what trading costs. Accounts, fee scenarios, experts and the ledger all pay by it.
package cost

import "example.com/backtest/internal/vec"

// A Model prices trades in some assets at one close. The zero value is free.
type Model struct {
	// Fees holds each asset's fee per unit of value traded, or is nil.
	Fees []float64
}

// IsFree reports that no trade costs anything.
func (m *Model) IsFree() bool { return m.Fees == nil }

// Of returns the cost of buying or selling some value of an asset.
func (m *Model) Of(asset int, value float64) float64 {
	if m.IsFree() {
		return 0
	}
	return m.Fees[asset] * value
}

// Afford returns the largest size for which a budget pays for size × target, whose elements add up to sum,
// and for the cost of moving there from held:
//
//	size × sum + Σ fee |size × target - held| = budget
func (m *Model) Afford(target, held []float64, sum, budget float64) float64 {
	if m.IsFree() {
		return budget / sum
	}
	return m.solve(target, held, 1, sum, budget, budget/sum)
}

// AffordAt is Afford for several ascending multiples of the fees at once.
func (m *Model) AffordAt(sizes, multiples, target, held []float64, sum, budget float64) {
	slope, offset := vec.FeeLine(target, held, m.Fees, budget/sum)
	exact := false // once the tangent is right for one multiple, it is for all lower ones
	for i := len(multiples) - 1; i >= 0; i-- {
		tangent := (budget + multiples[i]*offset) / (sum + multiples[i]*slope)
		sizes[i] = tangent
		if !exact {
			sizes[i] = m.solve(target, held, multiples[i], sum, budget, tangent)
			exact = sizes[i] == tangent
		}
	}
}

// solve is Newton's method from a size that is not too small. The cost is convex and piecewise linear in
// the size, so it ends exactly.
func (m *Model) solve(target, held []float64, multiple, sum, budget, size float64) float64 {
	for {
		slope, offset := vec.FeeLine(target, held, m.Fees, size)
		next := (budget + multiple*offset) / (sum + multiple*slope)
		if !(next < size) {
			return size
		}
		size = next
	}
}
