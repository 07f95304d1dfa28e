package engine

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A mandate holds an account's trades to the rules that depend on its holdings: the limits around halted
// assets, the band, and the cap on turnover, in that order.
type mandate struct {
	limits            *simplex.Limits
	band, maxTurnover float64
	// mixesSleeves spares the account the band, and the cap where sleeves have passed it to invest a delisting's proceeds.
	mixesSleeves bool
	verdict

	order        order
	held, target []float64
	stepped      []float64
	aroundHalts  simplex.Limits
}

// A verdict is what became of the last order.
type verdict struct {
	// wanted is its weights within the limits, or nil if it was no order of the strategy's.
	wanted                     []float64
	noRoom, withinBand, capped bool
}

// newMandate returns nil if no rule depends on the holdings.
func newMandate(u *Universe, traits Traits) *mandate {
	rules := u.sim.rules
	if u.limits == nil && !rules.limitsTrades() {
		return nil
	}
	return &mandate{limits: u.limits, band: rules.Band, maxTurnover: rules.MaxTurnover, mixesSleeves: traits.MixesSleeves}
}

// constrain returns what the rules leave of an order, which is the order itself if they do not bind.
func (m *mandate) constrain(o *order, a *account, reinvests bool) *order {
	rescale := m.limits != nil && (len(o.halted) > 0 || reinvests)
	limitsTrade := !a.inCash && (m.band > 0 || m.maxTurnover > 0)
	if !reinvests {
		m.wanted = o.weights
	}
	if !rescale && !limitsTrade {
		return o
	}
	m.held, m.target = vec.Resize(m.held, len(a.held)), vec.Resize(m.target, len(a.held))
	vec.Scale(m.held, a.held, 1/a.total)
	w := target{weights: m.target, cash: a.weightsAfter(m.target, o)}
	m.order = order{halted: o.halted, impact: o.impact}
	changed := false
	if rescale {
		l := m.freeze(o.halted)
		if least, _, _ := l.Reach(); least > 1+simplex.Slack {
			m.noRoom = true
			return &m.order
		}
		w, changed = a.universe.scaleWithin(l, w.weights, w.cash)
	}
	if !reinvests {
		m.wanted = w.weights
	}
	if limitsTrade {
		w = m.limitTrade(w, a)
	}
	switch {
	case m.withinBand:
	case changed || m.capped:
		m.stepped = append(m.stepped[:0], w.weights...)
		m.order.setTradable(m.stepped, w.cash, 0)
	default:
		return o
	}
	return &m.order
}

// limitTrade applies the band, and then goes only to h + λ (w - h), for the λ that keeps turnover within the cap.
func (m *mandate) limitTrade(w target, a *account) target {
	heldCash := a.cash / a.total
	distance, farthest := a.sold/a.total+math.Abs(w.cash-heldCash), 0.0
	for i, held := range m.held {
		gap := math.Abs(w.weights[i] - held)
		distance, farthest = distance+gap, max(farthest, gap)
	}
	m.withinBand = m.band > 0 && farthest <= m.band && !a.mustTrade() && !m.mixesSleeves
	m.capped = !m.withinBand && m.maxTurnover > 0 && distance/2 > m.maxTurnover+negligible && !(m.mixesSleeves && a.sold > 0)
	if !m.capped {
		return w
	}
	lambda := m.maxTurnover / (distance / 2)
	m.stepped = vec.Resize(m.stepped, len(m.held))
	vec.Scale(m.stepped, w.weights, lambda)
	vec.AddScaled(m.stepped, m.stepped, m.held, 1-lambda, 0)
	return target{weights: m.stepped, cash: lambda*w.cash + (1-lambda)*heldCash}
}

// freeze returns the limits with each halted asset held at its weight.
func (m *mandate) freeze(halted []int32) *simplex.Limits {
	l := &m.aroundHalts
	l.Min, l.Max, l.Groups = append(l.Min[:0], m.limits.Min...), append(l.Max[:0], m.limits.Max...), m.limits.Groups
	for _, i := range halted {
		l.Min[i], l.Max[i] = m.held[i], m.held[i]
	}
	return l
}
