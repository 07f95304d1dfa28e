package engine

import (
	"math"

	"example.com/backtest/internal/vec"
)

// A book is one account. Its values are in an arbitrary unit, in which its wealth is total.
type book struct {
	held  []float64
	total float64
	// rates holds each asset's fee, or is nil without fees.
	rates []float64
	// inCash holds until the first purchase, and ruined from a total loss on.
	inCash, ruined bool

	// The value of the assets delisted at this close, and what it fetched after fees.
	sold, proceeds float64
	// kept is the share of wealth that the last close's fees left, and moved its Σ|w - h|.
	kept, moved float64

	logs   []float64 // see driftInLogs
	inLogs bool
	stuck  []float64 // the halted holdings, while the rest is traded
	spread []float64
}

// newBook opens an account in cash. fees is by market column.
func newBook(u *Universe, fees []float64) *book {
	b := &book{}
	u.OnChange(func() { b.sell(u.epoch.left) })
	u.TrackValues(&b.held, 0)
	if _, _, highest := vec.Range(fees); highest > 0 {
		u.trackColumns(&b.rates, fees)
	}
	if u.sim.wildFrom != never {
		u.TrackValues(&b.logs, math.Inf(-1))
	}
	b.reopen()
	return b
}

// reopen starts the account again, in cash.
func (b *book) reopen() {
	clear(b.held)
	b.total, b.sold, b.proceeds = 1, 0, 0
	b.inCash, b.ruined, b.inLogs = true, false, false
}

// sell turns delisted assets into cash at their last prices.
func (b *book) sell(assets []int) {
	for _, i := range assets {
		b.sold += b.held[i]
		b.proceeds += b.held[i]
		if b.rates != nil {
			b.proceeds -= b.rates[i] * b.held[i]
		}
	}
}

// weights writes the shares of wealth before trading.
func (b *book) weights(dst []float64) {
	for i, value := range b.held {
		dst[i] = value / b.total
	}
}

// advance carries out an order and then lives through a period. It returns the factor by which wealth
// grew, after fees, and writes the weights held during the period to during, unless that is nil.
func (b *book) advance(o *order, relatives []float64, wild bool, during []float64) (growth float64) {
	b.kept, b.moved = 1, 0
	switch {
	case b.ruined || b.inCash && o.target == nil:
		clear(during)
		return 1
	case o.target != nil:
		growth = b.trade(o, relatives, during)
	case b.sold > 0:
		growth = b.reinvest(o.halted, relatives, during)
	default:
		growth = b.drift(relatives, wild, during)
	}
	if growth == 0 {
		b.ruin()
	}
	return growth
}

func (b *book) ruin() {
	clear(b.held)
	b.total, b.ruined = 1, true
}

// advanceFreely is advance for a trade with no fees, halts or delistings, in one pass that also checks
// the target. If that is not a portfolio, it reports false, and the book is spoilt.
func (b *book) advanceFreely(target, relatives []float64) (growth float64, ok bool) {
	var sum, least float64
	b.total, b.moved, sum, least = vec.RebalanceAndCheck(b.held, target, relatives, 1/b.total)
	if growth, b.inCash = b.total/sum, false; growth == 0 {
		b.ruin()
	}
	return growth, isPortfolio(sum, least)
}

func (b *book) drift(relatives []float64, wild bool, during []float64) (growth float64) {
	if wild {
		if during != nil {
			b.weights(during)
		}
		return b.driftInLogs(relatives)
	}
	scale := 1 / b.total
	if during != nil {
		vec.Scale(during, b.held, scale)
	}
	b.total = vec.Product(b.held, b.held, relatives, scale)
	return b.total
}

// reinvest spreads the proceeds of delistings over the tradable holdings, or else equally. While nothing
// can be traded, they wait in cash.
func (b *book) reinvest(halted []int32, relatives, during []float64) (growth float64) {
	b.spread = append(b.spread[:0], b.held...)
	var o order
	if o.aim(b.spread, halted, negligible*b.total); o.target == nil {
		vec.Fill(b.spread, 1)
		o.aim(b.spread, halted, 0)
	}
	if o.target != nil {
		return b.trade(&o, relatives, during)
	}
	b.sold, b.proceeds, b.inLogs = b.sold/b.total, b.proceeds/b.total, false
	b.total = b.drift(relatives, false, during) + b.sold
	return b.total
}

func (b *book) trade(o *order, relatives, during []float64) (growth float64) {
	if b.total < 1e-290 { // its reciprocal could overflow
		b.weights(b.held)
		b.total, b.sold, b.proceeds = 1, b.sold/b.total, b.proceeds/b.total
	}
	budget, stuck := b.total, 0.0
	if !b.inCash && (len(o.halted) > 0 || b.sold > 0) {
		budget, stuck = b.setAside(o.halted)
	}
	before := 1 / b.total
	scale, after := 1/o.sum, b.total
	if b.rates != nil || len(b.stuck) > 0 {
		size := budget / o.sum
		if b.rates != nil {
			size = vec.Afford(o.target, b.held, b.rates, 1, o.sum, budget, size)
		}
		after = size*o.sum + stuck
		scale, b.kept = size/after, after*before
	}
	if during != nil {
		vec.Scale(during, o.target, scale)
	}
	b.total, b.moved = vec.Rebalance(b.held, o.target, relatives, scale, before)
	for j, value := range b.stuck {
		i, weight := o.halted[j], value/after
		b.held[i] = weight * relatives[i]
		b.total += b.held[i]
		b.moved += weight - value*before
		if during != nil {
			during[i] = weight
		}
	}
	if b.rates == nil {
		b.kept = 1 // not merely to rounding
	}
	b.moved += b.sold * before
	b.sold, b.proceeds, b.stuck, b.inCash, b.inLogs = 0, 0, b.stuck[:0], false, false
	return b.kept * b.total
}

// setAside takes the halted holdings out of the book, and returns the value of the rest and of those.
func (b *book) setAside(halted []int32) (budget, stuck float64) {
	for _, i := range halted {
		b.stuck = append(b.stuck, b.held[i])
		stuck += b.held[i]
		b.held[i] = 0
	}
	budget, _, _ = vec.Range(b.held)
	return budget + b.proceeds, stuck
}
