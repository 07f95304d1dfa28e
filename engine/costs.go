package engine

import (
	"math"
	"slices"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
)

// TrackFees declares a slice that holds each asset's fee per unit of value traded. A run plays a strategy that does this
// again for its figures at other fees.
func (u *Universe) TrackFees(rates *[]float64) {
	u.reacts.toFees = true
	u.at.TrackColumns(rates, u.sim.fees)
}

// Costs are the terms of a trade at a close, in shares of the account's wealth.
type Costs struct {
	// Held is what the close's target would be traded from: the newest target that waits for the delay, or else the holdings.
	// An account that has yet to open holds nothing.
	Held []float64
	// Trading is the account's own model, at its present size.
	Trading cost.Model
	// Borrowing holds each asset's borrow fee for a usual period, and then the margin spread. It is nil in a long-only run.
	Borrowing []float64
}

// Costs returns the terms of a trade at the close, which last until the next call. A run plays a strategy that asks for them
// again for its figures at other fees and sizes.
func (c *Close) Costs() Costs {
	u, s := c.universe, c.universe.sim
	u.reacts.toFees, u.reacts.toAllCosts = true, true
	costs := Costs{Held: c.Held(), Trading: c.router.CostModel()}
	opening := c.router.Timetable.Opening
	awaitsOpening := c.Opens && u.at.Now < opening
	if awaitsOpening {
		clear(costs.Held)
		costs.Trading.Scale = math.Sqrt(s.rules.aum())
	}
	// The wait counts from the last close, since this one's order is not yet placed.
	if waiting, wait := c.router.Waiting(); !waiting.IsEmpty() && (!awaitsOpening || u.at.Now-1+wait >= opening) {
		for i, weight := range c.router.FeasibleWeights(&c.waiting, waiting) {
			if !slices.Contains(u.at.Halted(), int32(i)) {
				costs.Held[i] = weight
			}
		}
	}
	if u.signed == nil {
		return costs
	}
	if cash := u.Cash(); cash >= 0 { // with leverage, cash is only what the positions leave
		costs.Held[cash] = 0
	}
	c.borrowing = vec.Resize(c.borrowing, u.Size()+1)
	clear(c.borrowing)
	years, last, rate := 1/s.market.PeriodsPerYear, 0.0, 0.0
	for i := 0; s.borrowFees != nil && i < u.Size(); i++ {
		if yearly := s.borrowFees[u.at.Epoch.Columns[i]]; yearly != last {
			last, rate = yearly, math.Expm1(yearly*years)
		}
		c.borrowing[i] = rate
	}
	c.borrowing[u.Size()] = cost.RatePer(s.rules.MarginSpread, years)
	costs.Borrowing = c.borrowing
	return costs
}
