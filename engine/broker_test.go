package engine_test

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A broker counts shares and cash, and follows the manual's rules one step at a time. It shares no code with the
// engine, and solves every equation by bisection. Its portfolios have a last element for cash, or with leverage two
// for the sizes of their sides.
type broker struct {
	world
	now          int
	shares, last []float64
	listed       []bool
	unpriced     []int
	// proceeds is what delisted assets fetched, until it is invested, and sold their value before costs.
	cash, proceeds, sold float64
	bought               bool
	standing             []float64 // the target that the cap on turnover has cut short
}

// bisect returns the largest x from 0 to most at which a condition holds that does so only up to some x.
func bisect(most float64, holds func(x float64) bool) float64 {
	low, high := 0.0, most
	for range 110 {
		if middle := (low + high) / 2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func (b *broker) wealth() float64 { return b.cash + b.proceeds + floats.Dot(b.shares, b.last) }

// weights returns the shares of some wealth.
func (b *broker) weights(wealth float64) []float64 {
	values := append(floats.MulTo(make([]float64, len(b.shares)), b.shares, b.last), b.cash)
	return floats.ScaleTo(values, 1/wealth, values)
}

func (b *broker) tradable(i int) bool {
	return i == len(b.shares) || b.listed[i] && b.unpriced[i] == 0 && b.hasVolume(i, b.now)
}

func (b *broker) cost(i int, value float64) float64 {
	if b.impact == 0 || value == 0 || !b.hasVolume(i, b.now) {
		return b.fees[i] * value
	}
	return b.fees[i]*value + b.impact*b.volatility(i, b.now)*math.Sqrt(b.aum*value/b.volume(i, b.now))*value
}

func (b *broker) mark(now int) {
	b.now = now
	for i, price := range b.prices[now] {
		if math.IsNaN(price) {
			b.unpriced[i]++
		} else {
			b.last[i], b.unpriced[i], b.listed[i] = price, 0, price > 0 && b.isMember(i, now)
		}
	}
}

// delist takes out of some targets the assets that are gone. A later listing is a new asset.
func (b *broker) delist(targets ...[]float64) {
	for i := range b.shares {
		returns := slices.ContainsFunc(b.prices[b.now:], func(row []float64) bool { return !math.IsNaN(row[i]) })
		if b.unpriced[i] > 0 && (b.unpriced[i] == b.delistAfter || b.delistAfter == 0 && !returns && b.unpriced[i] == 10) {
			b.listed[i] = false
		}
		if b.listed[i] {
			continue
		}
		value := b.shares[i] * b.last[i]
		b.sold, b.proceeds, b.shares[i] = b.sold+math.Abs(value), b.proceeds+value-b.cost(i, math.Abs(value)), 0
		for _, target := range targets {
			if target != nil {
				target[i] = 0
			}
		}
	}
}

// scale holds weights to limits as a capped index is, so that they add up to a total if they can. The halted ones stay.
func (b *broker) scale(weights, least, most []float64, groups []group, total float64) []float64 {
	at := func(i int, factor, extra float64) float64 {
		if !b.tradable(i) {
			return weights[i]
		}
		return min(max(factor*weights[i], least[i])+extra, most[i])
	}
	scaled := func(factor float64) []float64 {
		result := make([]float64, len(least))
		for i := range result {
			result[i] = at(i, factor, 0)
		}
		for _, g := range groups {
			sumAt := func(factor, extra float64) (sum float64) {
				for _, i := range g.assets {
					result[i] = at(i, factor, extra)
					sum += result[i]
				}
				return sum
			}
			bound := min(max(sumAt(factor, 0), g.least), g.most)
			own := bisect(1e15, func(factor float64) bool { return sumAt(factor, 0) <= bound })
			sumAt(own, bisect(1, func(extra float64) bool { return own > 1e14 && sumAt(own, extra) <= bound }))
		}
		return result
	}
	result := scaled(bisect(1e15, func(factor float64) bool { return floats.Sum(scaled(factor)) <= total }))
	for i, weight := range result {
		if weight < 1e-14 && b.tradable(i) { // which bisection leaves
			result[i] = 0
		}
	}
	return result
}

// An outcome is what came of an order.
type outcome int

const (
	untradable outcome = iota
	noRoom
	withinBand
	cutShort
	reached
)

// order moves toward a target. wealth is that before any sale at this close.
func (b *broker) order(target []float64, wealth float64) outcome {
	if b.exposure != nil {
		return b.orderSigned(target, wealth)
	}
	held, wanted, free := b.weights(wealth), make([]float64, len(target)), 1.0
	for i, weight := range target {
		if b.tradable(i) {
			wanted[i] = weight
		} else {
			free -= held[i]
		}
	}
	if !(floats.Sum(wanted) > 0) {
		return untradable
	}
	proportions := slices.Clone(wanted)
	floats.Scale(max(free, 0)/floats.Sum(wanted), wanted)
	for i := range wanted {
		if !b.tradable(i) {
			wanted[i] = held[i]
		}
	}
	result, n := reached, len(b.shares)
	if b.most != nil {
		copy(wanted, b.scale(wanted, b.least, b.most, b.groups, 1-wanted[n]))
		wanted[n] = 1 - floats.Sum(wanted[:n])
		if wanted[n] < -1e-9 {
			return noRoom
		}
		if wanted[n] < 1e-9 {
			wanted[n] = 0
		}
	}
	if b.bought && b.band > 0 && b.sold == 0 && floats.Distance(wanted[:n], held[:n], math.Inf(1)) <= b.band {
		return withinBand
	}
	if turnover := (floats.Distance(wanted, held, 1) + b.sold/wealth) / 2; b.bought && b.maxTurnover > 0 && turnover > b.maxTurnover+1e-12 {
		floats.AddScaledTo(wanted, held, b.maxTurnover/turnover, floats.SubTo(wanted, wanted, held))
		result = cutShort
	}
	if free < 1e-12 {
		wanted = proportions
	}
	b.buy(wanted)
	return result
}

// buy finds the largest multiple of the tradable weights that the money pays for.
func (b *broker) buy(wanted []float64) {
	n := len(b.shares)
	size := bisect(1e13*b.wealth(), func(size float64) bool {
		money := b.cash + b.proceeds - size*wanted[n]
		for i := range n {
			if b.tradable(i) {
				bought := size*wanted[i] - b.shares[i]*b.last[i]
				money -= bought + b.cost(i, math.Abs(bought))
			}
		}
		return money >= 0
	})
	for i := range n {
		if b.tradable(i) {
			b.shares[i] = size * wanted[i] / b.last[i]
			b.bought = b.bought || wanted[i] > 0
		}
	}
	b.cash, b.proceeds, b.sold = size*wanted[n], 0, 0
}

// reinvest spends the proceeds of delistings on the tradable holdings, or else on equal amounts.
func (b *broker) reinvest(wealth float64) {
	n := len(b.shares)
	target, equal := make([]float64, n+1), make([]float64, n+1)
	for i := range n {
		if b.tradable(i) {
			target[i], equal[i] = b.shares[i]*b.last[i], 1
		}
	}
	value := floats.Sum(target) + b.proceeds
	if floats.Sum(target) == 0 {
		target = equal
	}
	if floats.Sum(target) > 0 {
		floats.Scale(value/floats.Sum(target), target)
		target[n] = b.cash
		b.order(target, wealth)
	}
}

// trade carries out the target that is due at a close, which may be nil.
func (b *broker) trade(due []float64, scheduled bool, wealth float64) {
	result := untradable
	if due != nil {
		result = b.order(due, wealth)
		if result == cutShort || result <= noRoom && b.standing != nil {
			b.standing = due
		} else {
			b.standing = nil
		}
	} else if scheduled && b.standing != nil {
		result = b.order(b.standing, wealth)
		if result == reached || result == withinBand {
			b.standing = nil
		}
	}
	if b.sold > 0 && result == untradable && b.exposure == nil {
		b.reinvest(wealth)
	}
}

// open starts the account afresh in cash, and returns what it would go on with.
func (b *broker) open(wealth float64) (carried []float64) {
	switch {
	case b.standing != nil:
		carried = b.standing
	case b.bought && wealth > 0 && b.exposure != nil:
		carried = withSides(b.weights(wealth)[:len(b.shares)])
	case b.bought && wealth > 0:
		carried = b.weights(wealth)
	}
	clear(b.shares)
	b.cash, b.proceeds, b.sold, b.bought, b.standing = 1, 0, 0, false, nil
	return carried
}

func (w world) isScheduled(now int) bool {
	return now == 0 || (now-w.opening)%w.every == 0 || now >= 0 && now == w.opening-w.delay
}

// A statement is what a simulation comes to.
type statement struct {
	wealth               []float64 // after each scored period
	turnover, cash       float64   // means
	borrowFees, interest float64   // sums
}

func (s statement) final() float64 { return s.wealth[len(s.wealth)-1] }

func (w world) simulate() (s statement) {
	n := len(w.fees)
	b := broker{world: w, shares: make([]float64, n), last: make([]float64, n), listed: make([]bool, n), unpriced: make([]int, n), cash: 1}
	decided, solvent := make([][]float64, len(w.prices)), 0.0
	var pending []float64
	b.mark(0)
	for now := range len(w.prices) - 1 {
		wealth := b.wealth()
		b.sold = b.proceeds
		b.delist(slices.Concat(decided, [][]float64{pending, b.standing})...)
		named := w.target(now, b.listed)
		if named != nil && w.exposure != nil {
			pending = withSides(named)
		} else if named != nil {
			pending = slices.Concat(named, []float64{max(1-floats.Sum(named), 0)})
			if pending[n] < 1e-9 {
				pending[n] = 0
			}
		}
		if w.isScheduled(now) {
			decided[now], pending = pending, nil
		}

		var due []float64
		scheduled := now == 0 || now == w.opening || w.isScheduled(now-w.delay)
		switch {
		case now > w.delay || now == w.delay && (w.waits || now == 0):
			due = decided[now-w.delay]
		case scheduled && !w.waits && (named != nil || now == 0 || now == w.opening):
			due = decided[0]
		}
		if now == w.opening {
			carried := b.open(wealth)
			wealth = 1
			if carried != nil && (due == nil || !b.canTrade(due)) {
				due = carried
			}
		}
		before, sold, hadBought := b.weights(wealth), b.sold, b.bought
		if wealth > 0 {
			b.trade(due, scheduled, wealth)
		}
		if w.exposure != nil {
			b.cash, b.proceeds, b.sold = b.cash+b.proceeds, 0, 0
			b.ruinUnlessSolvent()
		}
		if now >= w.opening && wealth > 0 {
			solvent++
			if b.wealth() > 0 {
				s.cash += (b.cash + b.proceeds) / b.wealth()
			}
			if hadBought && b.sold == 0 && b.wealth() > 0 {
				s.turnover += (floats.Distance(b.weights(b.wealth()), before, 1) + sold/wealth) / 2
			}
		}
		interest := math.Pow(1+w.riskFree, 1.0/252)
		borrowFee, margin := b.costsOfBorrowing()
		if now >= w.opening {
			s.borrowFees += borrowFee
			s.interest += margin + max(-b.cash, 0)*(interest-1)
		}
		b.cash, b.proceeds = b.cash*interest-borrowFee-margin, b.proceeds*interest
		b.mark(now + 1)
		b.ruinUnlessSolvent()
		if now >= w.opening {
			s.wealth = append(s.wealth, b.wealth())
		}
	}
	s.turnover /= float64(len(s.wealth) - 1)
	s.cash /= solvent
	return s
}

// canTrade reports whether some part of a target is not halted or delisted.
func (b *broker) canTrade(target []float64) bool {
	wanted := false
	for i, weight := range target[:len(b.shares)] {
		if weight != 0 && b.tradable(i) {
			return true
		}
		wanted = wanted || weight != 0
	}
	if b.exposure != nil {
		return !wanted // it is all in cash
	}
	return target[len(b.shares)] > 0
}
