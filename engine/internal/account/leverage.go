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
	// BorrowFees holds log(1 + the yearly fee) of a short position in each market column, or is nil.
	BorrowFees []float64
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
	for _, w := range weights {
		long += max(w, 0)
		short += max(-w, 0)
	}
	return long, short
}

// SetSigned is [Target.Set] for an account with [Leverage]. It copies the weights to dst, without that of the asset CASH.
func (t *Target) SetSigned(dst, weights []float64, cashAsset int, least float64) {
	for i, w := range weights {
		if math.Abs(w) < least || i == cashAsset {
			w = 0
		}
		dst[i] = w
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
	for i, w := range weights {
		switch {
		case w > 0:
			dst[i] = long * (w / hasLong)
		case w < 0:
			dst[i] = short * (w / hasShort)
		default:
			dst[i] = 0
		}
	}
}

// fitSigned is [Router.fit]. What delisted assets leave of a side goes to the rest of that side.
func (r *Router) fitSigned(dst, t *Target, withinLimits bool) (scaled bool) {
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
	r.Scaled = r.fitSigned(&r.feasible, t, len(o.halted) == 0) || r.Scaled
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
	positions, after := a.held, a.total
	if a.sold > 0 {
		after = vec.Sum(a.held) + a.cash + a.proceeds
	}
	if o.Weights != nil {
		positions, after = a.tradeSigned(o, after)
	}
	if !(after > 0) {
		clear(during)
		a.Kept = 0
		return 0
	}
	a.Kept = min(after/a.total, 1)
	trades := o.Weights != nil || a.sold > 0
	cash := (after - vec.Sum(positions)) / after
	if o.Weights == nil {
		cash = (a.cash + a.proceeds) / after
	}
	if trades && !a.InCash {
		a.Moved = a.sold/a.total + math.Abs(cash-a.cash/a.total)
		for i, value := range positions {
			a.Moved += math.Abs(value/after - a.held[i]/a.total)
		}
	}
	vec.Scale(a.held, positions, 1/after)
	copy(during, a.held)
	a.hold(cash, m)
	a.sold, a.proceeds = 0, 0
	a.InCash = a.InCash && a.Positions.Long+a.Positions.Short == 0
	return a.Kept * max(a.total, 0)
}

// hold applies a period's move to holdings that are shares of the wealth, and pays for what is borrowed.
func (a *Account) hold(cash float64, m *Move) {
	p, fees, columns := &a.Positions, a.Leverage.BorrowFees, a.Cursor.Epoch.Columns
	var long, short float64 // the sides' values at the end
	force, fee := 0.0, 0.0  // the last borrow fee to be worked out
	for i, w := range a.held {
		value := w * m.Relatives[i]
		a.held[i] = value
		if w >= 0 {
			p.Long += w
			long += value
			continue
		}
		p.Short -= w
		short -= value
		if fees != nil {
			if own := fees[columns[i]]; own != force {
				force, fee = own, math.Expm1(own*m.Years)
			}
			p.BorrowFee -= fee * w
		}
	}
	spread := 0.0
	if cash < 0 {
		spread = -cash * math.Expm1(a.Leverage.MarginSpread*m.Years)
		p.Interest = spread - cash*(m.Cash-1)
	}
	p.LongReturn, p.ShortReturn = long-p.Long*m.Cash, p.Short*m.Cash-short
	a.CashShare, a.cash = cash, cash*m.Cash-p.BorrowFee-spread
	a.total = long - short + a.cash
	if a.total > 0 {
		p.Drifted = (long + short) / a.total
	}
}

// tradeSigned returns the values of the positions that an order leads to, and the wealth after its costs, given that before.
//
// With the wealth v after the costs, a side of size L whose halted positions are worth H has max(v L - H, 0) for its
// tradable assets, which share it in the proportions p. While that is positive, each trades v L p - (H p + held), so v
// solves the usual equation of a trade with the target L p and the holdings H p + held.
func (a *Account) tradeSigned(o *Order, before float64) (positions []float64, after float64) {
	if a.AUM > 0 {
		a.costs.Impact, a.costs.Scale = o.impact, math.Sqrt(a.money/a.total)
	}
	a.spare = vec.Resize(a.spare, len(a.held))
	target, held := o.Weights, a.held
	if len(o.halted) == 0 {
		after = a.costs.Afford(target, held, 1, before)
		vec.Scale(a.spare, target, after)
	} else {
		after = a.affordAroundHalts(o, before)
	}
	if a.Audit != nil && after > 0 {
		for i, column := range a.Cursor.Epoch.Columns {
			a.Audit(int(column), math.Abs(a.spare[i]-a.held[i])*a.money/a.total)
		}
	}
	return a.spare, after
}

// affordAroundHalts solves the equation of tradeSigned, and leaves the positions in a.spare. If the costs leave a side
// nothing for its tradable assets, it solves again without them.
func (a *Account) affordAroundHalts(o *Order, before float64) (after float64) {
	a.frozen = vec.Resize(a.frozen, len(a.held))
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
	ScaleSides(a.spare, o.Weights, after*long-haltedLong, after*short-haltedShort)
	for _, i := range o.halted {
		a.spare[i] = a.held[i]
	}
	return after
}
