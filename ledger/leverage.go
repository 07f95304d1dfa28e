package ledger

import (
	"fmt"
	"math"
	"slices"

	"example.com/backtest/internal/exact"
	"example.com/backtest/option"
)

// Leverage is what an account that may sell short or borrow pays for that. The rates are yearly.
type Leverage struct {
	// BorrowFees holds each asset's fee on the value of a short position, or is nil.
	BorrowFees []float64
	// MarginSpread is what a negative balance costs over the rate that cash earns.
	MarginSpread float64
}

func (l *Leverage) check() error {
	if l == nil {
		return nil
	}
	for _, rate := range append([]float64{l.MarginSpread}, l.BorrowFees...) {
		if !(rate >= 0 && rate <= math.MaxFloat64) {
			return fmt.Errorf("a borrow fee or the margin spread is %g; it must be 0 or more", rate)
		}
	}
	return nil
}

var errWorthless = option.Errorf("the account is worth nothing once it has paid for its orders; check {Capital} and {Holdings}")

// Ruined reports that an account with leverage was worth nothing at a trade. From then on it only closes positions.
func (a *Account) Ruined() bool { return a.ruined }

// HasLeveredPositions reports that the account has leverage and holds any asset.
func (a *Account) HasLeveredPositions() bool {
	return a.leverage != nil && slices.ContainsFunc(a.counts, func(count float64) bool { return count != 0 })
}

// A side is the long or the short positions of a trade.
type side struct {
	sign float64
	// size is its share of wealth, and tradable the part of that which is the weight of planned positions.
	size, tradable float64
	// fixed is the value of the positions that the trade leaves alone.
	fixed float64
}

type sides [2]side

// of returns the side of a weight or a value.
func (s *sides) of(x float64) *side {
	if x < 0 {
		return &s[1]
	}
	return &s[0]
}

// room returns the value that the side has for its planned positions, in an account of some wealth.
func (s *side) room(wealth float64) float64 { return wealth*s.size - s.fixed }

// survey returns the sides of a trade to some weights, and the wealth before it. A live account cannot sell a delisted
// holding and does not count it, but it still owes a delisted short position.
func (a *Account) survey(weights []float64) (s *sides, wealth float64) {
	s = &sides{{sign: 1}, {sign: -1}}
	planned := make([]bool, len(weights))
	for _, p := range a.plan {
		planned[p.order.Asset] = true
		s.of(p.weight).tradable += math.Abs(p.weight)
	}
	wealth = a.cash.Float()
	for i, count := range a.counts {
		value := 0.0
		if count < 0 || count > 0 && (a.status.Listed[i] || !a.live) {
			value = count * a.Price(a.now, i)
		}
		wealth += value
		if a.takesWeight(i) {
			s.of(weights[i]).size += math.Abs(weights[i])
			if !planned[i] {
				s.of(value).fixed += math.Abs(value)
			}
		}
	}
	return s, wealth
}

// sizeSignedOrders plans the nearest whole lots to signed weights that keep each side within its size. A position that
// is left alone counts on the side where it is held, and the others share what is left of that side.
func (a *Account) sizeSignedOrders(weights []float64) error {
	s, before := a.survey(weights)
	if !(math.Abs(before)*(1+s[0].size+s[1].size) < mostWealth) {
		return errOvergrown
	}
	wealth := a.wealthAfterCosts(s, before)
	switch {
	case wealth > 0 || before == 0 && !a.HasLeveredPositions():
	case math.IsNaN(wealth) && a.live:
		return errTooLarge
	case a.live:
		return errWorthless
	default:
		a.ruined = true
		for j := range a.plan {
			a.plan[j].weight = 0
		}
	}
	for j := range a.plan {
		p, value := &a.plan[j], 0.0
		if own := s.of(p.weight); p.weight != 0 {
			value = own.room(wealth) * p.weight / own.tradable
		}
		if err := a.placeNearest(p, value); err != nil {
			return err
		}
		p.excess = s.of(p.weight).sign * (a.valueAfter(p) - value)
	}
	for _, own := range s {
		a.trimSide(own.sign, wealth)
	}
	return nil
}

// wealthAfterCosts returns the wealth v that a trade leaves. The planned positions of a side share v × size - fixed in
// the proportions p, so v solves the usual equation of a trade for the target size × p and the holdings fixed × p + held.
// If that leaves a side no room, its planned positions lose their weights.
func (a *Account) wealthAfterCosts(s *sides, before float64) (wealth float64) {
	target, held, costs := make([]float64, len(a.plan)), make([]float64, len(a.plan)), a.costs()
	for wealth = before; wealth > 0; {
		for j := range a.plan {
			p := &a.plan[j]
			target[j], held[j] = 0, a.counts[p.order.Asset]*p.price
			if own := s.of(p.weight); p.weight != 0 {
				target[j] = own.size * p.weight / own.tradable
				held[j] += own.fixed * p.weight / own.tradable
			}
		}
		wealth = costs.Afford(target, held, 1, before)
		if !a.closeFullSides(s, wealth) {
			break
		}
	}
	return wealth
}

// closeFullSides takes the weight from planned positions whose side has no room, and reports whether there were any.
func (a *Account) closeFullSides(s *sides, wealth float64) (closed bool) {
	for j, p := range a.plan {
		if p.weight != 0 && s.of(p.weight).room(wealth) <= 0 {
			a.plan[j].weight, closed = 0, true
		}
	}
	return closed
}

// valueAfter returns what a position is worth after its order.
func (a *Account) valueAfter(p *position) float64 {
	return (a.counts[p.order.Asset] + p.order.Shares.Float()) * p.price
}

// trimSide takes a lot from positions that were rounded away from 0, until their side is within its size.
func (a *Account) trimSide(sign, wealth float64) {
	excess := 0.0
	for j := range a.plan {
		if p := &a.plan[j]; sign*p.weight > 0 {
			excess += p.excess
		}
	}
	lot := a.lot.Mul(exact.OfFloat(sign))
	for p := range a.leastHarmFirst(func(p *position) bool { return sign*p.weight > 0 && p.excess > 0 }) {
		if !(excess > 1e-12*wealth) { // any less is the rounding of floats
			return
		}
		before := a.valueAfter(p)
		a.place(p, p.order.Shares.Sub(lot))
		excess -= sign * (before - a.valueAfter(p))
	}
}
