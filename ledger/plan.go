package ledger

import (
	"fmt"
	"math"
	"slices"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/exact"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

var (
	errTooLarge = option.Errorf("market impact would take all that the orders fetch; " +
		"give a smaller {Capital}, or limit them with {MaxTurnover}")
	errWithdrawal = option.Errorf("the holdings that can be sold do not pay for the withdrawal; " +
		"give a smaller one with {Capital}, or lower {MinTrade}")
	errOvergrown = option.Errorf("the account has grown past %g, which is too much to keep in exact decimals; "+
		"leave out {Capital}", mostWealth)
)

// A position is an asset that may be traded. The size of its order is chosen in floats, and then priced in exact decimals.
type position struct {
	order                 Booking
	price, weight, impact float64
	excess                float64 // the value by which the order overshoots the weight, away from 0
}

// choose finds the assets that a trade at a close may touch.
func (a *Account) choose(at int, weights []float64) {
	a.plan = a.plan[:0]
	a.reserve = 0
	if sum := vec.Sum(weights); sum < 1-1e-9 {
		a.reserve = 1 - sum
	}
	for i, weight := range weights {
		if !a.takesWeight(i) {
			weight = 0
		}
		if a.status.IsHalted(i) || !a.status.Listed[i] && a.live || weight == 0 && a.counts[i] == 0 {
			continue
		}
		p := position{order: Booking{Asset: i}, price: a.Price(at, i), weight: weight}
		if a.impact != nil {
			p.impact = a.impact(i, at)
		}
		if math.IsNaN(p.impact) && weight != 0 { // an asset without volume is traded only to close its position
			continue
		}
		if math.IsNaN(p.impact) {
			p.impact = 0
		}
		a.plan = append(a.plan, p)
	}
}

// takesWeight reports whether an asset's weight counts. With leverage, CASH is only the account's own cash.
func (a *Account) takesWeight(asset int) bool {
	return a.status.Listed[asset] && !a.ruined && (a.leverage == nil || !a.market.IsCash(asset))
}

// sizeOrders plans an order for each asset that was chosen.
func (a *Account) sizeOrders(weights []float64) error {
	if a.leverage != nil {
		return a.sizeSignedOrders(weights)
	}
	if err := a.draft(); err != nil {
		return err
	}
	return a.trim()
}

// dropSmallOrders leaves alone the assets whose orders are under the least trade, and reports whether
// there were any.
func (a *Account) dropSmallOrders() bool {
	if a.minTrade.Sign() == 0 {
		return false
	}
	planned := len(a.plan)
	a.plan = slices.DeleteFunc(a.plan, func(p position) bool {
		return p.order.Shares.Sign() != 0 && p.order.Value.Abs().Less(a.minTrade)
	})
	return len(a.plan) < planned
}

// draft plans the nearest whole lots to the weights.
func (a *Account) draft() error {
	budget, total := a.cash.Float(), a.reserve
	target, held := make([]float64, len(a.plan)), make([]float64, len(a.plan))
	for j := range a.plan {
		p := &a.plan[j]
		target[j], held[j] = p.weight, a.counts[p.order.Asset]*p.price
		budget += held[j]
		total += p.weight
	}
	if !(budget < mostWealth) {
		return errOvergrown
	}
	if budget < 0 {
		return errWithdrawal
	}
	size := 0.0
	if total > 0 {
		size = a.costs().Afford(target, held, total, budget)
	}
	if math.IsNaN(size) {
		return errTooLarge
	}
	for j := range a.plan {
		p := &a.plan[j]
		if err := a.placeNearest(p, size*p.weight); err != nil {
			return err
		}
	}
	return nil
}

// placeNearest plans the whole lots that bring a position nearest to a value. A position without weight is closed whole.
func (a *Account) placeNearest(p *position, value float64) error {
	i, lot := p.order.Asset, a.lot.Float()
	p.order = Booking{Asset: i}
	if p.weight == 0 {
		a.place(p, a.shares[i].Neg())
		return nil
	}
	wanted := value/p.price - a.counts[i]
	lots := math.Round(wanted / lot)
	if !(math.Abs(lots) < math.MaxFloat64) {
		return fmt.Errorf("the price of %q is %g, too small to count its shares", a.market.Assets[i], p.price)
	}
	p.excess = (lots*lot - wanted) * p.price
	if lots != 0 || a.counts[i]*p.weight < 0 {
		a.place(p, exact.OfFloat(lots).Mul(a.lot))
	}
	return nil
}

// costs returns what trading the planned assets costs.
func (a *Account) costs() *cost.Model {
	costs := &cost.Model{Fees: make([]float64, len(a.plan))}
	for j := range a.plan {
		p := &a.plan[j]
		costs.Fees[j] = a.fees[p.order.Asset]
		if a.impact != nil {
			costs.Impact = append(costs.Impact, p.impact)
			costs.Scale = 1
		}
	}
	return costs
}

// place prices an order. It closes a position that the order would leave on the other side than its weight.
func (a *Account) place(p *position, shares exact.Number) {
	o := &p.order
	if o.Price.Sign() == 0 {
		o.Price = exact.OfFloat(p.price)
	}
	o.Shares = shares
	if after := a.shares[o.Asset].Add(shares).Sign(); p.weight < 0 && after > 0 || p.weight >= 0 && after < 0 {
		o.Shares = a.shares[o.Asset].Neg()
	}
	o.Value = o.Shares.MulCeil(o.Price, cents)
	if a.fees[o.Asset] > 0 {
		o.Fee = o.Value.Abs().MulCeil(a.feeRates[o.Asset], cents)
	}
	if a.impact != nil {
		o.Impact = roundUp(exact.OfFloat(cost.Impact(p.impact, o.Value.Abs().Float())))
	}
}

// trim reduces the orders until the cash covers them. It first takes a lot from each order that was rounded up.
// If the rounding of cents still leaves a debt, it takes more from each order in turn.
func (a *Account) trim() error {
	debt := a.cash.Neg()
	for j := range a.plan {
		if o := &a.plan[j].order; o.Shares.Sign() != 0 {
			debt = debt.Add(o.cost())
		}
	}
	if debt.Sign() <= 0 {
		return nil
	}
	take := func(p *position, shares exact.Number) {
		debt = debt.Sub(p.order.cost())
		a.place(p, p.order.Shares.Sub(shares))
		debt = debt.Add(p.order.cost())
	}
	for p := range a.leastHarmFirst(func(p *position) bool { return p.weight > 0 && p.excess > 0 }) {
		take(p, a.lot)
		if debt.Sign() <= 0 {
			return nil
		}
	}
	bought := slices.Collect(a.leastHarmFirst(func(p *position) bool { return p.weight > 0 }))
	for next := 0; debt.Sign() > 0; next++ {
		if next >= 100*len(bought) { // all is sold by now, so the debt comes from a withdrawal or from impact
			if a.cash.Sign() < 0 {
				return errWithdrawal
			}
			return errTooLarge
		}
		p := bought[next%len(bought)]
		lots := debt.Decimal().Div(exact.OfFloat(p.price).Mul(a.lot).Decimal()).Floor()
		take(p, exact.Of(lots).Mul(a.lot).Add(a.lot))
	}
	return nil
}
