package engine

import (
	"math"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
)

// An account holds the listed assets. Its values are in an arbitrary unit, in which its wealth is total.
type account struct {
	held  []float64
	total float64
	costs cost.Model
	// inCash holds until the first purchase, and ruined from a total loss on.
	inCash, ruined bool

	// The value of the delisted assets that are still to be reinvested, and what it fetched after costs.
	sold, proceeds float64
	// kept is the share of wealth that the last close's costs left, and moved its Σ|w - h|.
	kept, moved float64

	logs   []float64 // see driftInLogs
	inLogs bool
	frozen []float64 // the halted holdings, while the rest is traded
	spare  []float64
}

// newAccount opens an account in cash. fees is by market column.
func newAccount(u *Universe, fees []float64) *account {
	a := &account{}
	u.OnChange(func() { a.sell(u.epoch.delisted) })
	u.TrackValues(&a.held, 0)
	if _, _, highest := vec.Range(fees); highest > 0 {
		u.trackColumns(&a.costs.Fees, fees)
	}
	if u.sim.underflowFrom != never {
		u.TrackValues(&a.logs, math.Inf(-1))
	}
	a.reopen()
	return a
}

// reopen starts the account again, in cash.
func (a *account) reopen() {
	clear(a.held)
	a.total, a.sold, a.proceeds = 1, 0, 0
	a.inCash, a.ruined, a.inLogs = true, false, false
}

// sell turns delisted assets into cash at their last prices.
func (a *account) sell(assets []int) {
	for _, i := range assets {
		a.sold += a.held[i]
		a.proceeds += a.held[i]
		a.proceeds -= a.costs.Of(i, a.held[i])
	}
}

// weights writes the shares of wealth before trading.
func (a *account) weights(dst []float64) {
	for i, value := range a.held {
		dst[i] = value / a.total
	}
}

// A move is what prices do in a period.
type move struct {
	relatives []float64
	// underflowRisk says that a share of wealth could fall out of float64's range.
	underflowRisk bool
}

// advance carries out an order and then applies a period's move. It returns the factor by which wealth
// grew, after costs, and writes the weights held during the period to during, unless that is nil.
func (a *account) advance(o *order, m move, during []float64) (growth float64) {
	a.kept, a.moved = 1, 0
	switch {
	case a.ruined || a.inCash && o.target == nil:
		clear(during)
		return 1
	case o.target != nil:
		return a.settle(a.trade(o, m.relatives, during))
	case a.sold > 0:
		return a.settle(a.reinvest(o.halted, m.relatives, during))
	case m.underflowRisk:
		return a.settle(a.driftInLogs(m.relatives, during))
	}
	return a.settle(a.drift(m.relatives, during))
}

// advanceFrictionless is advance for a trade with no costs, halts or delistings. One pass also checks the
// target. If that is not a portfolio it reports false, and the account is of no further use.
func (a *account) advanceFrictionless(target, relatives []float64) (growth float64, ok bool) {
	var sum, least float64
	a.total, a.moved, sum, least = vec.RebalanceAndCheck(a.held, target, relatives, 1/a.total)
	a.inCash = false
	return a.settle(a.total / sum), isPortfolio(sum, least)
}

// settle ends a period with some growth, which may be a total loss.
func (a *account) settle(growth float64) float64 {
	if growth == 0 {
		clear(a.held)
		a.total, a.ruined = 1, true
	}
	return growth
}

// drift is a period without a trade: h ← h x / (h·x).
func (a *account) drift(relatives, during []float64) (growth float64) {
	scale := 1 / a.total
	if during != nil {
		vec.Scale(during, a.held, scale)
	}
	a.total = vec.Product(a.held, a.held, relatives, scale)
	return a.total
}

// reinvest spreads the proceeds of delistings over the tradable holdings, or else equally. While nothing
// can be traded, they wait in cash.
func (a *account) reinvest(halted []int32, relatives, during []float64) (growth float64) {
	a.spare = append(a.spare[:0], a.held...)
	var o order
	o.setTradable(a.spare, halted, negligible*a.total)
	if o.target == nil {
		vec.Fill(a.spare, 1)
		o.setTradable(a.spare, halted, 0)
	}
	if o.target != nil {
		return a.trade(&o, relatives, during)
	}
	a.sold, a.proceeds, a.inLogs = a.sold/a.total, a.proceeds/a.total, false
	a.total = a.drift(relatives, during) + a.sold
	return a.total
}

// trade spends all but the halted holdings on the order's target, less the costs.
func (a *account) trade(o *order, relatives, during []float64) (growth float64) {
	if a.total < 1e-290 { // its reciprocal could overflow
		a.weights(a.held)
		a.total, a.sold, a.proceeds = 1, a.sold/a.total, a.proceeds/a.total
	}
	budget, frozen := a.total, 0.0
	if !a.inCash && (len(o.halted) > 0 || a.sold > 0) {
		budget, frozen = a.freeze(o.halted)
	}
	// Times before, a value is a share of the wealth before the trade. Times scale, the target is one of that after.
	before, scale, after := 1/a.total, 1/o.sum, a.total
	if !a.costs.IsFree() || len(a.frozen) > 0 {
		size := a.costs.Afford(o.target, a.held, o.sum, budget)
		after = size*o.sum + frozen
		scale = size / after
	}
	if !a.costs.IsFree() {
		a.kept = after * before
	}
	if during != nil {
		vec.Scale(during, o.target, scale)
	}
	a.total, a.moved = vec.Rebalance(a.held, o.target, relatives, scale, before)
	for j, value := range a.frozen {
		i, weight := o.halted[j], value/after
		a.held[i] = weight * relatives[i]
		a.total += a.held[i]
		a.moved += weight - value*before
		if during != nil {
			during[i] = weight
		}
	}
	a.moved += a.sold * before
	a.sold, a.proceeds, a.frozen, a.inCash, a.inLogs = 0, 0, a.frozen[:0], false, false
	return a.kept * a.total
}

// freeze takes the halted holdings out of held, and returns the value of the rest and of those.
func (a *account) freeze(halted []int32) (budget, frozen float64) {
	for _, i := range halted {
		a.frozen = append(a.frozen, a.held[i])
		frozen += a.held[i]
		a.held[i] = 0
	}
	return sum(a.held) + a.proceeds, frozen
}
