package engine

import (
	"math"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
)

// An account holds the listed assets and cash. Its values are in an arbitrary unit, in which its wealth is total.
type account struct {
	held  []float64
	cash  float64
	total float64
	fees  []float64 // by market column
	costs cost.Model
	// aum is the money that the account starts with, or 0 without impact, and money what that has grown to.
	aum, money float64
	mandate    *mandate // nil if nothing limits its trades
	// audit, if not nil, is told the money of each trade.
	audit    func(column int32, money float64)
	universe *Universe
	// inCash holds until the first purchase, and ruined from a total loss on.
	inCash, ruined bool
	// unfinished reports that the cap on turnover has kept it from its last target.
	unfinished bool

	// The value of the delisted assets that are still to be reinvested, and what it fetched after costs.
	sold, proceeds float64
	// kept is the share of wealth that the last close's costs left, and moved its Σ|w - h|, cash included.
	kept, moved float64
	// cashShare is the share of wealth that was in cash during the last period.
	cashShare float64

	logs         []float64 // see driftInLogs
	inLogs       bool
	frozen       []float64 // the halted holdings, while the rest is traded
	spare        []float64
	reinvestment order
	idle         order
}

// newAccount opens an account in cash. fees is by market column.
func newAccount(u *Universe, fees []float64, aum float64, traits Traits) *account {
	a := &account{fees: fees, aum: aum, universe: u, mandate: newMandate(u, traits)}
	u.OnChange(a.sellDelisted)
	u.TrackValues(&a.held, 0)
	if _, _, highest := vec.Range(fees); highest > 0 {
		u.trackRates(&a.costs.Fees, fees)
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
	a.cash, a.total, a.money = 1, 1, a.aum
	a.sold, a.proceeds = 0, 0
	a.inCash, a.ruined, a.unfinished, a.inLogs = true, false, false, false
}

// sellDelisted turns delisted assets into money at their last prices.
func (a *account) sellDelisted() {
	e := a.universe.epoch
	for k, i := range e.delisted {
		a.sell(int(e.delistedColumns[k]), a.held[i])
	}
}

// sell adds to the proceeds what some value of a market column fetches.
func (a *account) sell(column int, value float64) {
	if value == 0 {
		return
	}
	money := a.money / a.total // of a unit of value
	a.sold += value
	a.proceeds += value - a.universe.sim.costsOf(column, a.universe.now, a.fees, money).Cost(0, value)
	if a.audit != nil {
		a.audit(int32(column), value*money)
	}
}

// mustTrade reports that there are proceeds to invest, or a withdrawal to pay, whatever the strategy asks.
func (a *account) mustTrade() bool { return a.sold > 0 || a.proceeds < 0 }

// weights writes the shares of wealth before trading.
func (a *account) weights(dst []float64) {
	for i, value := range a.held {
		dst[i] = value / a.total
	}
}

// shareOfCash returns that of the wealth before trading, the asset CASH included.
func (a *account) shareOfCash() float64 {
	if i := a.universe.Cash(); i >= 0 {
		return (a.cash + a.held[i]) / a.total
	}
	return a.cash / a.total
}

// weightsAfter writes the shares of wealth that an order would give before costs, and returns that of cash.
func (a *account) weightsAfter(dst []float64, o *order) (cash float64) {
	if o.weights == nil {
		a.weights(dst)
		return (a.cash + a.sold) / a.total
	}
	tradable := 1.0
	for _, i := range o.halted {
		tradable -= a.held[i] / a.total
	}
	scale := max(tradable, 0) / (o.sum + o.cash)
	vec.Scale(dst, o.weights, scale)
	for _, i := range o.halted {
		dst[i] = a.held[i] / a.total
	}
	return scale * o.cash
}

// plan returns what the account makes of an order, given its holdings.
func (a *account) plan(o *order) *order {
	if a.mandate == nil && a.sold == 0 && a.cash == 0 && o.cash == 0 && !a.universe.sim.isLive {
		return o
	}
	return a.replan(o)
}

func (a *account) replan(o *order) *order {
	if a.mandate != nil {
		a.mandate.verdict = verdict{}
	}
	if a.ruined || o.resumes && !a.unfinished {
		a.idle.halted, a.idle.impact = o.halted, o.impact
		o = &a.idle
	}
	reinvests := o.weights == nil && a.mustTrade()
	if reinvests {
		o = a.reinvest(o)
	}
	if o.weights == nil {
		return o
	}
	a.poolCash(o)
	if a.mandate == nil {
		return o
	}
	o = a.mandate.constrain(o, a, reinvests)
	if !reinvests {
		a.unfinished = a.mandate.capped || a.unfinished && a.mandate.noRoom
	}
	return o
}

// reinvest spreads the proceeds of delistings over the tradable holdings, or else equally. Other cash stays.
func (a *account) reinvest(idle *order) *order {
	o := &a.reinvestment
	a.spare, o.halted, o.impact = append(a.spare[:0], a.held...), idle.halted, idle.impact
	o.setTradable(a.spare, 0, negligible*a.total)
	after := o.sum + a.proceeds // the value of what is to be held
	if o.weights == nil {
		a.universe.fillInvestments(a.spare, 1)
		o.setTradable(a.spare, 0, 0)
	}
	if a.cash > 0 && after > 0 {
		o.cash = a.cash / after * o.sum
	}
	return o
}

// poolCash shares the money between the asset CASH and the account's own cash as an order does. They are the same
// thing, so moving from one to the other is no trade.
func (a *account) poolCash(o *order) {
	i := a.universe.Cash()
	if i < 0 || a.cash == 0 && o.cash == 0 || a.held[i] == 0 && o.weights[i] == 0 {
		return
	}
	pool := a.held[i] + a.cash
	a.held[i] = pool
	if o.cash > 0 {
		a.held[i] *= o.weights[i] / (o.weights[i] + o.cash)
	}
	a.cash = pool - a.held[i]
}

// A move is what prices do in a period.
type move struct {
	relatives []float64
	cash      float64 // the factor by which it grows
	// underflowRisk says that a share of wealth could fall out of float64's range.
	underflowRisk bool
}

// advance carries out a planned order and then applies a period's move. It returns the factor by which wealth
// grew, after costs, and writes the weights held during the period to during, unless that is nil.
func (a *account) advance(o *order, m move, during []float64) (growth float64) {
	a.kept, a.moved, a.cashShare = 1, 0, 0
	switch {
	case a.ruined:
		clear(during)
		return 1
	case o.weights != nil:
		return a.settle(a.trade(o, m, during))
	case a.sold > 0:
		return a.settle(a.waitWithProceeds(m, during))
	case m.underflowRisk && a.cash == 0:
		return a.settle(a.driftInLogs(m.relatives, during))
	}
	return a.settle(a.drift(m, during))
}

// advanceFrictionless is advance for a trade with no costs, halts, delistings or cash. One pass also checks the
// target. If that is not a portfolio it reports false, and the account is of no further use.
func (a *account) advanceFrictionless(target, relatives []float64) (growth float64, ok bool) {
	var sum, least float64
	a.total, a.moved, sum, least = vec.RebalanceAndCheck(a.held, target, relatives, 1/a.total)
	return a.settle(a.total / sum), isWhole(sum) && least >= 0
}

// settle ends a period with some growth, which may be a total loss.
func (a *account) settle(growth float64) float64 {
	a.money *= growth
	if growth == 0 {
		clear(a.held)
		a.cash, a.sold, a.proceeds = 0, 0, 0
		a.total, a.ruined, a.unfinished = 1, true, false
	}
	return growth
}

// drift is a period without a trade: h ← h x / (h·x).
func (a *account) drift(m move, during []float64) (growth float64) {
	scale := 1 / a.total
	if during != nil {
		vec.Scale(during, a.held, scale)
	}
	a.cashShare = a.cash * scale
	a.cash = a.cashShare * m.cash
	a.total = vec.Product(a.held, a.held, m.relatives, scale) + a.cash
	return a.total
}

// waitWithProceeds is a drift in which the proceeds of delistings, with which nothing can be bought, earn as cash does.
func (a *account) waitWithProceeds(m move, during []float64) (growth float64) {
	proceeds := max(a.proceeds, 0)
	after := sum(a.held) + a.cash + proceeds
	a.kept = min(after/a.total, 1)
	if after == 0 {
		clear(during)
		return 0
	}
	a.total, a.inLogs = after, false
	a.drift(m, during)
	a.cashShare += proceeds / after
	a.proceeds = proceeds / after * m.cash
	a.sold = a.proceeds
	a.total += a.proceeds
	return a.kept * a.total
}

// trade spends all but the halted holdings on the order's target, less the costs.
func (a *account) trade(o *order, m move, during []float64) (growth float64) {
	if a.total < 1e-290 { // its reciprocal could overflow
		a.weights(a.held)
		a.total, a.cash, a.sold, a.proceeds = 1, a.cash/a.total, a.sold/a.total, a.proceeds/a.total
	}
	budget, frozen := a.total, 0.0
	if len(o.halted) > 0 || a.sold > 0 {
		budget, frozen = a.freeze(o.halted)
	}
	// The weights go from h = held/total to w = size × target/after, and growth = (after/total) w·x.
	whole := o.sum + o.cash
	perTotal, scale, after := 1/a.total, 1/whole, a.total
	if a.aum > 0 {
		a.costs.Impact, a.costs.Scale = o.impact, math.Sqrt(a.money*perTotal)
	}
	if !a.costs.IsFree() || frozen > 0 {
		size := a.costs.Afford(o.weights, a.held, whole, budget)
		if math.IsNaN(size) { // impact would take more than everything
			clear(during)
			a.kept, a.frozen = 0, a.frozen[:0]
			return 0
		}
		for i := 0; a.audit != nil && i < len(a.held); i++ {
			a.audit(a.universe.epoch.columns[i], math.Abs(size*o.weights[i]-a.held[i])*a.money*perTotal)
		}
		after = size*whole + frozen
		if frozen > 0 { // or else the weights need not wait for the costs
			scale = size / after
		}
	}
	if !a.costs.IsFree() {
		a.kept = after * perTotal
	}
	if during != nil {
		vec.Scale(during, o.weights, scale)
	}
	a.total, a.moved = vec.Rebalance(a.held, o.weights, m.relatives, scale, perTotal)
	for j, value := range a.frozen {
		i, weight := o.halted[j], value/after
		a.held[i] = weight * m.relatives[i]
		a.total += a.held[i]
		a.moved += weight - value*perTotal
		if during != nil {
			during[i] = weight
		}
	}
	a.cashShare = scale * o.cash
	a.moved += a.sold*perTotal + math.Abs(a.cashShare-a.cash*perTotal)
	a.cash = a.cashShare * m.cash
	a.total += a.cash
	a.sold, a.proceeds, a.frozen, a.inLogs = 0, 0, a.frozen[:0], false
	if a.inCash { // the first purchase is no turnover
		a.moved, a.inCash = 0, o.sum == 0
	}
	return a.kept * a.total
}

// freeze takes the halted holdings out of held, and returns the value of the rest and of those.
func (a *account) freeze(halted []int32) (budget, frozen float64) {
	for _, i := range halted {
		a.frozen = append(a.frozen, a.held[i])
		frozen += a.held[i]
		a.held[i] = 0
	}
	return sum(a.held) + a.cash + a.proceeds, frozen
}
