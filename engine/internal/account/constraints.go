package account

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A Verdict is what the rules that depend on the holdings made of an order.
type Verdict struct {
	// NoRoom says that the halted holdings and the minimum weights add up to more than the wealth.
	NoRoom bool
	// WithinBand says that the band stopped the trade, and Capped that the cap on turnover cut it short.
	WithinBand, Capped bool

	wanted []float64
}

// Wanted returns the weights, within the limits, of an order that the account has planned. They are nil if it asked
// the account for nothing.
func (a *Account) Wanted(o *Order) []float64 {
	if a.constraints == nil {
		return o.Weights
	}
	return a.Verdict.wanted
}

// constraints is the scratch space of [Account.constrain].
type constraints struct {
	held, stepped []float64
	wanted        Target
	aroundHalts   simplex.Limits
	order         Order
}

// constrain applies the limits around halted holdings, the band and the cap on turnover, in that order. It returns
// the order itself if none of them binds.
func (a *Account) constrain(o *Order, reinvests bool) *Order {
	c, v := a.constraints, &a.Verdict
	rescales := a.Limits != nil && (len(o.halted) > 0 || reinvests)
	limitsTrade := !a.InCash && (a.Band > 0 || a.MaxTurnover > 0)
	v.wanted = o.Weights
	if !rescales && !limitsTrade {
		return o
	}
	w := &c.wanted
	c.held, w.Weights = vec.Resize(c.held, len(a.held)), vec.Resize(w.Weights, len(a.held))
	vec.Scale(c.held, a.held, 1/a.total)
	w.Cash = a.WeightsAfter(w.Weights, o)
	constrained, scaled := c.order.idleAt(o), false
	if rescales && a.Leverage != nil {
		scaled = a.Leverage.Set.Scale(w.Weights, o.halted)
		w.Cash = 1 - vec.Sum(w.Weights)
	} else if rescales {
		limits := a.limitsAround(o.halted)
		if least, _, _ := limits.Reach(); least > 1+simplex.Slack {
			v.NoRoom = true
			return constrained
		}
		scaled = w.scaleWithin(limits, a.Cursor.Cash())
	}
	v.wanted = w.Weights

	step := 1.0
	if limitsTrade {
		step = a.allowedStep(w, o.uncapped)
	}
	switch {
	case v.WithinBand:
		return constrained
	case v.Capped: // to h + step (w - h)
		c.stepped = vec.Resize(c.stepped, len(c.held))
		vec.Scale(c.stepped, w.Weights, step)
		vec.AddScaled(c.stepped, c.stepped, c.held, 1-step, 0)
		w.Cash = step*w.Cash + (1-step)*(a.cash/a.total)
	case scaled:
		c.stepped = append(c.stepped[:0], w.Weights...)
	default:
		return o
	}
	if a.Leverage != nil {
		return constrained.setSigned(c.stepped)
	}
	constrained.setTradable(c.stepped, w.Cash, 0)
	return constrained
}

// limitsAround returns the limits with each halted asset held at its weight.
func (a *Account) limitsAround(halted []int32) *simplex.Limits {
	l, held := &a.constraints.aroundHalts, a.constraints.held
	l.Min = append(l.Min[:0], a.Limits.Min...)
	l.Max = append(l.Max[:0], a.Limits.Max...)
	l.Groups = a.Limits.Groups
	for _, i := range halted {
		l.Min[i], l.Max[i] = held[i], held[i]
	}
	return l
}

// allowedStep says whether the band stops a trade to some weights, and returns the share of the way to them that the
// cap on turnover allows.
func (a *Account) allowedStep(w *Target, uncapped bool) float64 {
	cashGap, cashAsset := w.Cash-a.cash/a.total, a.Cursor.Cash()
	distance, band, outsideBand := a.sold/a.total, a.Band, false
	weights := w.Weights[:len(a.constraints.held)]
	for i, held := range a.constraints.held {
		gap := weights[i] - held
		if i == cashAsset && (held > 0 || weights[i] > 0) { // the strategy chooses cash, so all cash is one asset
			gap, cashGap = gap+cashGap, 0
		}
		distance += math.Abs(gap)
		outsideBand = outsideBand || math.Abs(gap) > band
	}
	turnover := (distance + math.Abs(cashGap)) / 2

	hasBand := a.Band > 0 && !a.MixesSleeves && (a.Leverage != nil || !a.MustTrade()) // sleeves have kept it themselves
	hasCap := a.MaxTurnover > 0 && !uncapped
	v := &a.Verdict
	v.WithinBand = hasBand && !outsideBand
	v.Capped = hasCap && !v.WithinBand && turnover > a.MaxTurnover+Negligible
	return a.MaxTurnover / turnover
}
