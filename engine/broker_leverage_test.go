package engine_test

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// side returns the sizes of the weights of one sign.
func side(weights []float64, sign float64) []float64 {
	sizes := make([]float64, len(weights))
	for i, weight := range weights {
		sizes[i] = max(sign*weight, 0)
	}
	return sizes
}

func withSides(weights []float64) []float64 {
	return append(slices.Clone(weights), floats.Sum(side(weights, 1)), floats.Sum(side(weights, -1)))
}

// positions gives a target's sides so much of some wealth, less what is halted on them. held has the values of the holdings.
func (b *broker) positions(target, held []float64, wealth float64) []float64 {
	n := len(b.shares)
	values := make([]float64, n)
	for k, sign := range []float64{1, -1} {
		room, shares := target[n+k]*wealth, side(target[:n], sign)
		for i := range shares {
			if !b.tradable(i) {
				room -= max(sign*held[i], 0)
				shares[i], values[i] = 0, held[i]
			}
		}
		if total := floats.Sum(shares); total > 0 {
			floats.AddScaled(values, sign*max(room, 0)/total, shares)
		}
	}
	return values
}

// scaleSides holds each side to its limits, and shrinks both by the same share if one cannot take all its money.
func (b *broker) scaleSides(weights []float64) []float64 {
	most, shortMost, none := slices.Clone(b.most), slices.Clone(b.most), make([]float64, len(b.most))
	longGroups, shortGroups := slices.Clone(b.groups), slices.Clone(b.groups)
	for i := range most {
		if most[i] == 1 {
			most[i], shortMost[i] = math.Inf(1), math.Inf(1)
		}
		if b.least[i] > 0 {
			shortMost[i] = 0
		}
	}
	for k, g := range b.groups {
		if g.most == 1 {
			longGroups[k].most, shortGroups[k].most = math.Inf(1), math.Inf(1)
		}
		shortGroups[k].least = 0
		for _, i := range g.assets {
			if g.least > 0 {
				shortMost[i] = 0
			}
		}
	}
	long, short := side(weights, 1), side(weights, -1)
	longs := b.scale(long, b.least, most, longGroups, floats.Sum(long))
	shorts := b.scale(short, none, shortMost, shortGroups, floats.Sum(short))
	share := 1.0
	for _, pair := range [][2][]float64{{longs, long}, {shorts, short}} {
		if wanted := floats.Sum(pair[1]); wanted > 0 {
			share = min(share, floats.Sum(pair[0])/wanted)
		}
	}
	longs = b.scale(longs, b.least, most, longGroups, share*floats.Sum(long))
	shorts = b.scale(shorts, none, shortMost, shortGroups, share*floats.Sum(short))
	return floats.SubTo(longs, longs, shorts)
}

func (b *broker) orderSigned(target []float64, wealth float64) outcome {
	n := len(b.shares)
	if !b.canTrade(target) {
		return untradable
	}
	held := b.weights(wealth)
	for k, sign := range []float64{1, -1} { // a side whose assets have all been delisted is gone
		if floats.Sum(side(target[:n], sign)) == 0 {
			target = slices.Clone(target)
			target[n+k] = 0
		}
	}
	wanted, result := b.positions(target, held, 1), reached
	if b.most != nil {
		if scaled := b.scaleSides(wanted); !floats.EqualApprox(scaled, wanted, 1e-12) {
			wanted, target = scaled, withSides(scaled)
		}
	}
	if b.bought && b.band > 0 && floats.Distance(wanted, held[:n], math.Inf(1)) <= b.band {
		return withinBand
	}
	turnover := (floats.Distance(append(slices.Clone(wanted), 1-floats.Sum(wanted)), held, 1) + b.sold/wealth) / 2
	if b.bought && b.maxTurnover > 0 && turnover > b.maxTurnover+1e-12 {
		floats.AddScaledTo(wanted, held[:n], b.maxTurnover/turnover, floats.SubTo(wanted, wanted, held[:n]))
		target, result = withSides(wanted), cutShort
	}
	b.buySigned(target)
	return result
}

// buySigned finds the most wealth that is left once the positions for that wealth have been paid for.
func (b *broker) buySigned(target []float64) {
	held, before := floats.MulTo(make([]float64, len(b.shares)), b.shares, b.last), b.wealth()
	pay := func(values []float64) (spent, costs float64) {
		for i, value := range values {
			spent += value - held[i]
			costs += b.cost(i, math.Abs(value-held[i]))
		}
		return spent, costs
	}
	affords := func(wealth float64) bool {
		_, costs := pay(b.positions(target, held, wealth))
		return wealth+costs <= before
	}
	step := before / 1000
	wealth := before
	for wealth > 0 && !affords(wealth) {
		wealth = max(wealth-step, 0)
	}
	if !(before > 0) || !affords(wealth) {
		b.cash = math.Inf(-1)
		return
	}
	wealth += bisect(step, func(more float64) bool { return affords(wealth + more) })
	values := b.positions(target, held, wealth)
	spent, costs := pay(values)
	b.cash, b.proceeds, b.sold = b.cash+b.proceeds-spent-costs, 0, 0
	for i, value := range values {
		if b.tradable(i) {
			b.shares[i] = value / b.last[i]
			b.bought = b.bought || value != 0
		}
	}
}

// costsOfBorrowing returns what the short positions cost in a period, and the spread on a debt.
func (b *broker) costsOfBorrowing() (fees, margin float64) {
	perPeriod := func(yearly float64) float64 { return math.Pow(1+yearly, 1.0/252) - 1 }
	for i, rate := range b.borrowFees {
		fees += perPeriod(rate) * max(-b.shares[i]*b.last[i], 0)
	}
	return fees, perPeriod(b.marginSpread) * max(-b.cash, 0)
}

func (b *broker) ruinUnlessSolvent() {
	if !(b.wealth() > 0) {
		clear(b.shares)
		b.cash, b.proceeds, b.sold, b.standing = 0, 0, 0, nil
	}
}
