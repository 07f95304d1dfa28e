package account

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// Leverage is the terms of an account that may sell short, or hold more or less than its wealth. Its weights are shares
// of wealth, its cash is 1 less their sum, and the proceeds of a delisting stay in cash until the next trade.
type Leverage struct {
	// Set holds its sides and its limits.
	Set *simplex.Signed
	// BorrowFees holds log(1 + the yearly fee) of a short position in each market column, or is nil. SameFee says that all but CASH
	// have the first one's.
	BorrowFees []float64
	SameFee    bool
	// MarginSpread is log(1 + the yearly rate) that borrowed cash costs over the risk-free rate.
	MarginSpread float64
}

// Positions are what an account with [Leverage] held during a period, and what came of it, as shares of its wealth after trading.
type Positions struct {
	// Long and Short are the sizes of the sides, and Drifted their sum at the period's end, as a share of the wealth then.
	Long, Short, Drifted float64
	// LongReturn and ShortReturn are what each side earned over the risk-free rate.
	LongReturn, ShortReturn float64
	// BorrowFee is the fee on the short positions, and Interest that on borrowed cash, the spread included.
	BorrowFee, Interest float64
}

// Sides returns the sums of the positive weights and of the sizes of the negative ones.
func Sides(weights []float64) (long, short float64) {
	long, short = vec.Sides(weights)
	return long / 2, short / 2
}

// SetSigned is [Target.Set] for an account with [Leverage]. It copies the weights to dst, without that of the asset CASH.
func (t *Target) SetSigned(dst, weights []float64, cashAsset int, least float64) {
	vec.Trim(dst[:len(weights)], weights, least)
	if cashAsset >= 0 {
		dst[cashAsset] = 0
	}
	t.setSides(dst)
}

func (t *Target) setSides(weights []float64) {
	t.Weights, t.isSigned = weights, true
	t.Long, t.Short = Sides(weights)
}

// ScaleSides gives each side of some weights a size, unless it has no weights.
func ScaleSides(dst, weights []float64, long, short float64) {
	hasLong, hasShort := Sides(weights)
	var perLong, perShort float64
	if hasLong > 0 {
		perLong = long / hasLong
	}
	if hasShort > 0 {
		perShort = short / hasShort
	}
	vec.ScaleBySign(dst[:len(weights)], weights, perLong, perShort)
}

// scaleSignedInto is [Router.scaleInto]. What delisted assets leave of a side goes to the rest of that side.
func (r *Router) scaleSignedInto(dst, t *Target, withinLimits bool) (scaled bool) {
	weights := vec.Resize(dst.Weights, len(t.Weights))
	ScaleSides(weights, t.Weights, t.Long, t.Short)
	scaled = withinLimits && r.Leverage.Set.Scale(weights, nil)
	dst.setSides(weights)
	return scaled
}

// setSigned takes a whole portfolio, and zeroes its halted assets.
func (o *Order) setSigned(weights []float64) *Order {
	o.setSides(weights)
	for _, i := range o.halted {
		weights[i] = 0
	}
	return o
}

// placeSigned is [Router.Place]. There is no trade if the target has positions, and all of them are halted.
func (r *Router) placeSigned(t *Target) {
	o := &r.Order
	if len(o.halted) == 0 && r.Limits == nil && !r.Cursor.Timeline.MayHalt() { // no asset is ever absent
		o.copyFrom(t)
		return
	}
	r.Scaled = r.scaleSignedInto(&r.feasible, t, len(o.halted) == 0) || r.Scaled
	o.setSigned(r.feasible.Weights)
	if len(o.halted) > 0 && o.Long+o.Short > 0 && !slices.ContainsFunc(o.Weights, func(w float64) bool { return w != 0 }) {
		o.Weights = nil
	}
}

// haltedSides returns the values of the halted long and short positions.
func (a *Account) haltedSides(halted []int32) (long, short float64) {
	for _, i := range halted {
		long += max(a.held[i], 0)
		short += max(-a.held[i], 0)
	}
	return long, short
}

// signedWeightsAfter is [Account.WeightsAfter]. A halted position counts on the side where it is held, and the
// tradable assets share what is left of that side.
func (a *Account) signedWeightsAfter(dst []float64, o *Order) (cash float64) {
	if o.Weights == nil {
		a.Weights(dst)
		return 1 - vec.Sum(dst)
	}
	long, short := a.haltedSides(o.halted)
	ScaleSides(dst, o.Weights, max(o.Long-long/a.total, 0), max(o.Short-short/a.total, 0))
	for _, i := range o.halted {
		dst[i] = a.held[i] / a.total
	}
	return 1 - vec.Sum(dst)
}

// advanceSigned is [Account.Advance]. With the weights w and the cash c after trading, the risk-free growth R, the
// borrow fees f and the margin spread s, wealth grows by
//
//	g = w·x + c R - Σ f max(-w, 0) - s max(-c, 0)
//
// The account is ruined if g is not above 0, or if the costs of trading leave nothing.
func (a *Account) advanceSigned(o *Order, m *Move, during []float64) (growth float64) {
	a.Positions = Positions{}
	after := a.total
	if a.sold > 0 {
		after = vec.Sum(a.held) + a.cash + a.proceeds
	}
	// The weights during the period are scale × values.
	values, scale, cash := a.held, 1/after, (a.cash+a.proceeds)/after
	if o.Weights != nil {
		values, after = a.tradeSigned(o, after)
		scale, cash = 1, 1-vec.Sum(values)
	}
	if !(after > 0) {
		clear(during)
		a.Kept = 0
		return 0
	}
	a.Kept = min(after/a.total, 1)
	a.CashShare = cash
	if during != nil {
		vec.Scale(during, values, scale)
	}
	paid := a.payToBorrow(values, scale, m)

	var invested float64
	if o.Weights != nil || a.sold > 0 {
		invested, a.Moved = vec.Rebalance(a.held, values, m.Relatives, scale, 1/a.total)
		a.Moved += a.sold/a.total + math.Abs(cash-a.cash/a.total)
	} else {
		invested = vec.Product(a.held, values, m.Relatives, scale)
	}
	if a.InCash { // the first purchase is no turnover
		a.Moved, a.InCash = 0, o.Weights == nil || o.Long+o.Short == 0
	}
	a.cash = cash*m.Cash - paid
	a.total = invested + a.cash
	a.sold, a.proceeds = 0, 0
	if during != nil {
		a.measureSides(during, m)
	}
	return a.Kept * max(a.total, 0)
}

// payToBorrow returns the period's borrow fees and margin spread for the weights scale × values.
func (a *Account) payToBorrow(values []float64, scale float64, m *Move) float64 {
	l, p := a.Leverage, &a.Positions
	switch {
	case l.BorrowFees == nil:
	case l.SameFee:
		_, short := Sides(values)
		p.BorrowFee = scale * short * math.Expm1(l.BorrowFees[0]*m.Years)
	default:
		for i, column := range a.Cursor.Epoch.Columns {
			if values[i] < 0 {
				p.BorrowFee -= scale * values[i] * math.Expm1(l.BorrowFees[column]*m.Years)
			}
		}
	}
	debt := -a.CashShare
	if debt <= 0 {
		return p.BorrowFee
	}
	spread := debt * math.Expm1(l.MarginSpread*m.Years)
	p.Interest = spread + debt*(m.Cash-1)
	return p.BorrowFee + spread
}

// measureSides fills the rest of the positions, given the weights of a period that has just ended.
func (a *Account) measureSides(weights []float64, m *Move) {
	p := &a.Positions
	p.Long, p.Short = Sides(weights)
	long, short := Sides(a.held)
	p.LongReturn, p.ShortReturn = long-p.Long*m.Cash, p.Short*m.Cash-short
	if a.total > 0 {
		p.Drifted = (long + short) / a.total
	}
}

// tradeSigned returns the weights that an order leads to, and the wealth after its costs, given that before.
//
// With the wealth v after the costs, a side of size L whose halted positions are worth H has max(v L - H, 0) for its
// tradable assets, which share it in the proportions p. While that is positive, each trades v L p - (H p + held), so v
// solves the usual equation of a trade with the target L p and the holdings H p + held.
func (a *Account) tradeSigned(o *Order, before float64) (weights []float64, after float64) {
	if a.AUM > 0 {
		a.costs.Impact, a.costs.Scale = o.impact, math.Sqrt(a.money/a.total)
	}
	if len(o.halted) == 0 {
		weights, after = o.Weights, a.costs.Afford(o.Weights, a.held, 1, before)
	} else {
		weights, after = a.affordAroundHalts(o, before)
	}
	if a.Audit != nil && after > 0 {
		for i, column := range a.Cursor.Epoch.Columns {
			a.Audit(int(column), math.Abs(after*weights[i]-a.held[i])*a.money/a.total)
		}
	}
	return weights, after
}

// affordAroundHalts solves the equation of tradeSigned. If the costs leave a side
// nothing for its tradable assets, it solves again without them.
func (a *Account) affordAroundHalts(o *Order, before float64) (weights []float64, after float64) {
	a.spare, a.frozen = vec.Resize(a.spare, len(a.held)), vec.Resize(a.frozen, len(a.held))
	target, held := a.spare, a.frozen
	haltedLong, haltedShort := a.haltedSides(o.halted)
	long, short := o.Long, o.Short
	for after = before; ; {
		if after*long <= haltedLong {
			long, haltedLong = 0, 0
		}
		if after*short <= haltedShort {
			short, haltedShort = 0, 0
		}
		ScaleSides(target, o.Weights, long, short)
		ScaleSides(held, o.Weights, haltedLong, haltedShort)
		vec.AddScaled(held, held, a.held, 1, 0)
		for _, i := range o.halted {
			held[i] = 0
		}
		after = a.costs.Afford(target, held, 1, before)
		if !(after*long < haltedLong || after*short < haltedShort) || !(after > 0) {
			break
		}
	}
	ScaleSides(a.spare, o.Weights, long-haltedLong/after, short-haltedShort/after)
	for _, i := range o.halted {
		a.spare[i] = a.held[i] / after
	}
	return a.spare, after
}
