package ledger

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/backtest/internal/cost"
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
	order                 Order
	price, weight, impact float64
	excess                float64 // the value by which the order overshoots the weight, away from 0
}

// choose finds the assets that a trade at a close may touch.
func (a *Account) choose(at int, weights []float64) {
	a.plan = a.plan[:0]
	a.reserve = 0
	if sum, _, _ := vec.Range(weights); sum < 1-1e-9 {
		a.reserve = 1 - sum
	}
	for i, weight := range weights {
		if !a.takesWeight(i) {
			weight = 0
		}
		if a.status.IsHalted(i) || !a.status.Listed[i] && a.live || weight == 0 && a.counts[i] == 0 {
			continue
		}
		p := position{order: Order{Asset: i}, price: a.Price(at, i), weight: weight}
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
	for j, p := range a.plan {
		a.plan[j].order = Order{Asset: p.order.Asset}
	}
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
	planned := len(a.plan)
	a.plan = slices.DeleteFunc(a.plan, func(p position) bool {
		return a.minTrade.IsPositive() && !p.order.Shares.IsZero() && p.order.Value.Abs().LessThan(a.minTrade)
	})
	return len(a.plan) < planned
}

// draft plans the nearest whole lots to the weights.
func (a *Account) draft() error {
	budget, total := a.cash.InexactFloat64(), a.reserve
	target, held := make([]float64, len(a.plan)), make([]float64, len(a.plan))
	for j, p := range a.plan {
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
	i, lot := p.order.Asset, a.lot.InexactFloat64()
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
		a.place(p, wholeNumber(lots).Mul(a.lot))
	}
	return nil
}

func wholeNumber(x float64) decimal.Decimal {
	if math.Abs(x) < 1<<53 {
		return decimal.NewFromInt(int64(x))
	}
	return decimal.NewFromFloat(x)
}

// costs returns what trading the planned assets costs.
func (a *Account) costs() *cost.Model {
	costs := &cost.Model{Fees: make([]float64, len(a.plan))}
	for j, p := range a.plan {
		costs.Fees[j] = a.fees[p.order.Asset]
		if a.impact != nil {
			costs.Impact = append(costs.Impact, p.impact)
			costs.Scale = 1
		}
	}
	return costs
}

// place prices an order. It closes a position that the order would leave on the other side than its weight.
func (a *Account) place(p *position, shares decimal.Decimal) {
	o := &p.order
	if o.Price.IsZero() {
		o.Price = decimal.NewFromFloat(p.price)
	}
	closing := a.shares[o.Asset].Neg()
	if p.weight < 0 {
		o.Shares = decimal.Min(shares, closing)
	} else {
		o.Shares = decimal.Max(shares, closing)
	}
	o.Value = roundUp(o.Shares.Mul(o.Price))
	o.Fee = decimal.New(0, -cents)
	if rate := a.fees[o.Asset]; rate > 0 {
		o.Fee = roundUp(o.Value.Abs().Mul(decimal.NewFromFloat(rate)))
	}
	if a.impact != nil {
		o.Impact = roundUp(decimal.NewFromFloat(cost.Impact(p.impact, o.Value.Abs().InexactFloat64())))
	}
}

// sortForCuts puts first the positions where one lot less adds the least squared error for the money freed.
func (a *Account) sortForCuts(cuts []*position) {
	lot := a.lot.InexactFloat64()
	slices.SortStableFunc(cuts, func(p, q *position) int { return cmp.Compare(lot*p.price-2*p.excess, lot*q.price-2*q.excess) })
}

// trim reduces the orders until the cash covers them. It first takes a lot from each order that was rounded up.
// If the rounding of cents still leaves a debt, it takes more from each order in turn.
func (a *Account) trim() error {
	debt := a.cash.Neg()
	var cuts []*position
	for j := range a.plan {
		p := &a.plan[j]
		if !p.order.Shares.IsZero() {
			debt = debt.Add(p.order.cost())
		}
		if p.weight > 0 {
			cuts = append(cuts, p)
		}
	}
	if !debt.IsPositive() {
		return nil
	}
	a.sortForCuts(cuts)
	cut := func(p *position, lots decimal.Decimal) {
		debt = debt.Sub(p.order.cost())
		a.place(p, p.order.Shares.Sub(lots.Mul(a.lot)))
		debt = debt.Add(p.order.cost())
	}
	for _, p := range cuts {
		if p.excess > 0 && debt.IsPositive() {
			cut(p, decimal.NewFromInt(1))
		}
	}
	for next := 0; debt.IsPositive(); next++ {
		if next >= 100*len(cuts) { // all is sold by now, so the debt comes from a withdrawal or from impact
			if a.cash.IsNegative() {
				return errWithdrawal
			}
			return errTooLarge
		}
		p := cuts[next%len(cuts)]
		cut(p, debt.Div(decimal.NewFromFloat(p.price).Mul(a.lot)).Floor().Add(decimal.NewFromInt(1)))
	}
	return nil
}
