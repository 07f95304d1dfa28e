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
	// aum is the money that the account starts with, or 0 without impact, and money what that has grown to.
	aum, money float64
	mandate    *mandate // nil if nothing limits its trades
	// audit, if not nil, is told the money of each trade.
	audit    func(column int32, money float64)
	universe *Universe
	// inCash holds until the first purchase, and ruined from a total loss on.
	inCash, ruined bool

	// The value of the delisted assets that are still to be reinvested, and what it fetched after costs.
	sold, proceeds float64
	// kept is the share of wealth that the last close's costs left, and moved its Σ|w - h|.
	kept, moved float64

	logs         []float64 // see driftInLogs
	inLogs       bool
	frozen       []float64 // the halted holdings, while the rest is traded
	spare        []float64
	reinvestment order
}

// newAccount opens an account in cash. fees is by market column.
func newAccount(u *Universe, fees []float64, aum float64) *account {
	a := &account{aum: aum, universe: u}
	u.OnChange(a.sellDelisted)
	u.TrackValues(&a.held, 0)
	if _, _, highest := vec.Range(fees); highest > 0 {
		u.trackRates(&a.costs.Fees, fees)
	}
	if u.sim.underflowFrom != never {
		u.TrackValues(&a.logs, math.Inf(-1))
	}
	if r := u.sim.rules; u.limits != nil || r.limitsTrades() {
		a.mandate = &mandate{limits: u.limits, band: r.Band, maxTurnover: r.MaxTurnover}
	}
	a.reopen()
	return a
}

// reopen starts the account again, in cash.
func (a *account) reopen() {
	clear(a.held)
	a.total, a.sold, a.proceeds, a.money = 1, 0, 0, a.aum
	a.inCash, a.ruined, a.inLogs = true, false, false
}

// sellDelisted turns delisted assets into cash at their last prices.
func (a *account) sellDelisted() {
	u := a.universe
	for k, i := range u.epoch.delisted {
		value, column := a.held[i], u.epoch.delistedColumns[k]
		a.sold += value
		a.proceeds += value
		if a.costs.Fees != nil {
			a.proceeds -= a.costs.Fees[i] * value
		}
		if money := value / a.total * a.money; money > 0 {
			a.proceeds -= cost.Impact(u.sim.knownRate(column, u.now), money) / a.money * a.total
			if a.audit != nil {
				a.audit(column, money)
			}
		}
	}
}

// weights writes the shares of wealth before trading.
func (a *account) weights(dst []float64) {
	for i, value := range a.held {
		dst[i] = value / a.total
	}
}

// plan returns what the account makes of an order, given its holdings.
func (a *account) plan(o *order) *order {
	if a.mandate == nil && a.sold == 0 {
		return o
	}
	return a.replan(o)
}

func (a *account) replan(o *order) *order {
	if a.mandate != nil {
		a.mandate.withinBand, a.mandate.capped = false, false
	}
	if o.target == nil && a.sold > 0 {
		o = a.reinvest(o)
	}
	if o.target == nil || a.mandate == nil || a.ruined {
		return o
	}
	return a.mandate.constrain(o, a)
}

// reinvest spreads the proceeds of delistings over the tradable holdings, or else equally.
func (a *account) reinvest(idle *order) *order {
	o := &a.reinvestment
	a.spare, o.impact = append(a.spare[:0], a.held...), idle.impact
	o.setTradable(a.spare, idle.halted, negligible*a.total)
	if o.target == nil {
		vec.Fill(a.spare, 1)
		o.setTradable(a.spare, idle.halted, 0)
	}
	return o
}

// A move is what prices do in a period.
type move struct {
	relatives []float64
	// underflowRisk says that a share of wealth could fall out of float64's range.
	underflowRisk bool
}

// advance carries out a planned order and then applies a period's move. It returns the factor by which wealth
// grew, after costs, and writes the weights held during the period to during, unless that is nil.
func (a *account) advance(o *order, m move, during []float64) (growth float64) {
	a.kept, a.moved = 1, 0
	switch {
	case a.ruined || a.inCash && o.target == nil:
		clear(during)
		return 1
	case o.target != nil:
		return a.settle(a.trade(o, m.relatives, during))
	case a.sold > 0: // nothing can be bought, so the proceeds wait in cash
		a.sold, a.proceeds, a.inLogs = a.sold/a.total, a.proceeds/a.total, false
		a.total = a.drift(m.relatives, during) + a.sold
		return a.settle(a.total)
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
	a.money *= growth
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
	// The weights go from h = held/total to w = size × target/after, and growth = (after/total) w·x.
	perTotal, scale, after := 1/a.total, 1/o.sum, a.total
	if a.aum > 0 {
		a.costs.Impact, a.costs.Scale = o.impact, math.Sqrt(a.money*perTotal)
	}
	if !a.costs.IsFree() || len(a.frozen) > 0 {
		size := a.costs.Afford(o.target, a.held, o.sum, budget)
		if math.IsNaN(size) { // impact would take more than everything
			clear(during)
			a.kept, a.frozen = 0, a.frozen[:0]
			return 0
		}
		for i := 0; a.audit != nil && i < len(a.held); i++ {
			a.audit(a.universe.epoch.columns[i], math.Abs(size*o.target[i]-a.held[i])*a.money*perTotal)
		}
		after = size*o.sum + frozen
		if frozen > 0 { // or else the weights need not wait for the costs
			scale = size / after
		}
	}
	if !a.costs.IsFree() {
		a.kept = after * perTotal
	}
	if during != nil {
		vec.Scale(during, o.target, scale)
	}
	a.total, a.moved = vec.Rebalance(a.held, o.target, relatives, scale, perTotal)
	for j, value := range a.frozen {
		i, weight := o.halted[j], value/after
		a.held[i] = weight * relatives[i]
		a.total += a.held[i]
		a.moved += weight - value*perTotal
		if during != nil {
			during[i] = weight
		}
	}
	a.moved += a.sold * perTotal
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
