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
	// withinBand and capped say what became of the last order.
	withinBand, capped bool

	order        order
	held, target []float64
	aroundHalts  simplex.Limits
}

// constrain returns what the rules leave of an order, which is the order itself if they do not bind.
func (m *mandate) constrain(o *order, a *account) *order {
	reproject := m.limits != nil && (len(o.halted) > 0 || a.sold > 0)
	if !reproject && (a.inCash || m.band == 0 && m.maxTurnover == 0) {
		return o
	}
	m.held, m.target = vec.Resize(m.held, len(a.held)), vec.Resize(m.target, len(a.held))
	h, w := m.held, m.target
	vec.Scale(h, a.held, 1/a.total)
	tradable := 1.0
	for _, i := range o.halted {
		tradable -= h[i]
	}
	vec.Scale(w, o.target, max(tradable, 0)/o.sum)
	for _, i := range o.halted {
		w[i] = h[i]
	}
	m.order = order{halted: o.halted, impact: o.impact}
	changed := false
	if reproject {
		l := m.freeze(o.halted, h)
		if least, most, _ := l.Reach(); least > 1+simplex.Slack || most < 1-simplex.Slack {
			return &m.order // the halts leave no way to meet the limits
		}
		if !l.Contains(w) {
			l.Project(w)
			changed = true
		}
	}
	if !a.inCash {
		distance, farthest := a.sold/a.total, 0.0
		for i := range w {
			distance, farthest = distance+math.Abs(w[i]-h[i]), max(farthest, math.Abs(w[i]-h[i]))
		}
		m.withinBand = m.band > 0 && farthest <= m.band && a.sold == 0
		m.capped = !m.withinBand && m.maxTurnover > 0 && distance/2 > m.maxTurnover
		if m.withinBand {
			return &m.order
		}
		if m.capped { // h + lambda (w - h)
			lambda := m.maxTurnover / (distance / 2)
			vec.Scale(w, w, lambda)
			vec.AddScaled(w, w, h, 1-lambda, 0)
		}
	}
	if !changed && !m.capped {
		return o
	}
	m.order.setTradable(w, o.halted, 0)
	return &m.order
}

// freeze returns the limits with each halted asset held at its weight.
func (m *mandate) freeze(halted []int32, held []float64) *simplex.Limits {
	l := &m.aroundHalts
	l.Min, l.Max, l.Groups = append(l.Min[:0], m.limits.Min...), append(l.Max[:0], m.limits.Max...), m.limits.Groups
	for _, i := range halted {
		l.Min[i], l.Max[i] = held[i], held[i]
	}
	return l
}
