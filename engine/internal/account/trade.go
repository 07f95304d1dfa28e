package account

import (
	"math"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
)

// trade spends all but the halted holdings on an order's target t, and then applies a period's move. With the
// holdings h, it buys size × t for the size that solves
//
//	size × Σt + cost(size × t - h) = budget
//
// It writes the weights held during the period to during, unless that is nil.
func (a *Account) trade(o *Order, m *Move, during []float64) (growth float64) {
	if a.total < 1e-290 { // its reciprocal could overflow
		a.normalize()
	}
	if a.cash > 0 || o.Cash > 0 {
		a.poolCash(o)
	}
	budget, frozen := a.total, 0.0
	if len(o.halted) > 0 || a.sold > 0 {
		frozen = a.freeze(o.halted)
		budget = vec.Sum(a.held) + a.cash + a.proceeds
	}

	// The new weights are scale × t. Without halted holdings, they do not depend on the cost.
	whole, perTotal := o.Sum+o.Cash, 1/a.total
	scale, after := 1/whole, a.total
	if a.AUM > 0 || a.costs.Fees != nil || frozen > 0 {
		size := a.afford(o, whole, budget, perTotal)
		if math.IsNaN(size) { // impact would take more than everything
			clear(during)
			a.Kept, a.frozen = 0, a.frozen[:0]
			return 0
		}
		after = size*whole + frozen
		if frozen > 0 {
			scale = size / after
		}
		if !a.costs.IsFree() {
			a.Kept = after * perTotal
		}
	}

	if during != nil {
		vec.Scale(during, o.Weights, scale)
	}
	a.total, a.Moved = vec.Rebalance(a.held, o.Weights, m.Relatives, scale, perTotal)
	if len(a.frozen) > 0 {
		a.thaw(o.halted, after, perTotal, m, during)
	}
	if a.cash != 0 || o.Cash != 0 || a.sold != 0 || a.proceeds != 0 {
		a.moveCash(scale*o.Cash, perTotal, m)
	}
	a.inLogs = false
	if a.InCash { // the first purchase is no turnover
		a.Moved, a.InCash = 0, o.Sum == 0
	}
	return a.Kept * a.total
}

// normalize changes the unit of value to the wealth.
func (a *Account) normalize() {
	a.Weights(a.held)
	a.cash, a.sold, a.proceeds = a.cash/a.total, a.sold/a.total, a.proceeds/a.total
	a.total = 1
}

// poolCash splits the money between the asset CASH and the account's own cash as an order does. They are the same
// thing, so moving from one to the other is no trade.
func (a *Account) poolCash(o *Order) {
	i := a.Cursor.Cash()
	if i < 0 {
		return
	}
	pool := a.held[i] + a.cash
	a.held[i] = pool
	if o.Cash > 0 {
		a.held[i] *= o.Weights[i] / (o.Weights[i] + o.Cash)
	}
	a.cash = pool - a.held[i]
}

// afford solves the equation of a trade for its size, and tells any audit of each asset's trade.
func (a *Account) afford(o *Order, whole, budget, perTotal float64) (size float64) {
	if a.AUM > 0 {
		a.costs.Impact, a.costs.Scale = o.impact, math.Sqrt(a.money*perTotal)
	}
	size = a.costs.Afford(o.Weights, a.held, whole, budget)
	if a.Audit != nil && !math.IsNaN(size) {
		for i, column := range a.Cursor.Epoch.Columns {
			a.Audit(int(column), math.Abs(size*o.Weights[i]-a.held[i])*a.money*perTotal)
		}
	}
	return size
}

// freeze takes the halted holdings out of the account for the time of a trade, and returns their value.
func (a *Account) freeze(halted []int32) (frozen float64) {
	for _, i := range halted {
		a.frozen = append(a.frozen, a.held[i])
		frozen += a.held[i]
		a.held[i] = 0
	}
	return frozen
}

// thaw puts them back, as shares of the wealth after the trade, and applies the period's move to them.
func (a *Account) thaw(halted []int32, after, perTotal float64, m *Move, during []float64) {
	for j, value := range a.frozen {
		i, weight := halted[j], value/after
		a.held[i] = weight * m.Relatives[i]
		a.total += a.held[i]
		a.Moved += weight - value*perTotal
		if during != nil {
			during[i] = weight
		}
	}
	a.frozen = a.frozen[:0]
}

// moveCash leaves a share of the wealth in cash after a trade, which has spent any proceeds, and lets it earn.
func (a *Account) moveCash(share, perTotal float64, m *Move) {
	a.CashShare = share
	a.Moved += a.sold*perTotal + math.Abs(share-a.cash*perTotal)
	a.cash = share * m.Cash
	a.total += a.cash
	a.sold, a.proceeds = 0, 0
}

// TradeFrictionless is [Account.Advance] for a trade with no costs, halts, delistings or cash. The same pass checks
// the weights. If they are no portfolio it reports false, and the account is of no further use.
func (a *Account) TradeFrictionless(weights, relatives []float64) (growth float64, ok bool) {
	var sum, least float64
	a.total, a.Moved, sum, least = vec.RebalanceAndCheck(a.held, weights, relatives, 1/a.total)
	return a.settle(a.total / sum), isWhole(sum) && least >= 0
}

// KeptAt writes the share of its wealth that a planned order would leave the account at each of some ascending
// multiples of other fees. No asset may be halted or delisted.
func (a *Account) KeptAt(dst, multiples, fees []float64, o *Order) {
	whole := o.Sum + o.Cash
	(&cost.Model{Fees: fees}).AffordAt(dst, multiples, o.Weights, a.held, whole, a.total)
	perUnit := whole / a.total
	for i := range dst {
		dst[i] *= perUnit
	}
}
