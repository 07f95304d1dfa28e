package engine

import (
	"errors"
	"math"

	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
	"example.com/backtest/simplex"
)

// Sides says how a strategy plays in a run with short sales or leverage. A portfolio is a long book less a short book,
// w = Long p - Short q, where p and q are long-only portfolios that know nothing of the limits.
type Sides int

// The ways. The zero value is none of them.
const (
	// SignedWeights is for a strategy that names signed weights itself.
	SignedWeights Sides = iota + 1
	// NetBook is one copy of the strategy, times the net exposure.
	NetBook
	// NetBookWithinLimits is a NetBook that is told the limits, as shares of the net exposure.
	NetBookWithinLimits
	// MirroredBooks are two copies. The short one sees 1/x, as if that were the market.
	MirroredBooks
	// GradientBooks are two copies of a learner, each of which is told the gradient of the whole portfolio's loss.
	GradientBooks
)

// ErrHoldsNothing is the error of a strategy that would hold nothing in a run whose sides are equal.
var ErrHoldsNothing = option.Errorf("it would hold nothing, as {Long} equals {Short}; " +
	"use the strategy cash, or one that sells short")

// Play starts a long-only strategy so that it suits the run's exposure. In a long-only run that is the strategy itself.
func (s Sides) Play(u *Universe, start func(*Universe) (Strategy, error)) (Strategy, error) {
	if u.signed == nil || s == SignedWeights {
		return start(u)
	}
	e := u.Exposure()
	sizes := []float64{e.Long, -e.Short}
	if s == NetBook || s == NetBookWithinLimits {
		if e.IsNeutral() {
			return nil, ErrHoldsNothing
		}
		sizes = []float64{e.Net()}
	}
	b := &books{universe: u, sides: s}
	for _, size := range sizes {
		if size == 0 {
			continue
		}
		market := u.sim.timeline
		if s == MirroredBooks && size < 0 {
			market = u.sim.mirror()
		}
		own := u.bookUniverse(market)
		strategy, err := start(own)
		if err != nil {
			return nil, errors.Join(err, b.Close())
		}
		b.books = append(b.books, &book{Strategy: strategy, size: size, period: Period{universe: own}})
	}
	return b, nil
}

// bookUniverse is long-only and has no limits.
func (u *Universe) bookUniverse(market *timeline.Timeline) *Universe {
	return &Universe{sim: u.sim, at: u.at.On(market), helped: u.helped, reacts: u.reacts}
}

// A book is a long-only strategy with the signed size of its side.
type book struct {
	Strategy
	size   float64
	period Period
	view   Close
}

type books struct {
	universe *Universe
	sides    Sides
	books    []*book
	weights  []float64
	limits   simplex.Limits // of a [NetBookWithinLimits]
	// skipped reports a period in which the target would have lost everything, and so gave no gradient.
	skipped bool
}

func (s *books) Target(c *Close) ([]float64, error) {
	s.weights = vec.Resize(s.weights, s.universe.Size())
	clear(s.weights)
	complete := true
	for _, b := range s.books {
		own := b.period.universe
		own.enterClose()
		if s.sides == NetBookWithinLimits && c.Decides {
			own.limits = s.limitsOfNetBook(b.size)
		}
		v := &b.view
		v.universe, v.router = own, c.router
		v.Number, v.InCash, v.Opens, v.Decides = c.Number, c.InCash, c.Opens, c.Decides
		weights, err := b.Target(v)
		if err != nil {
			return nil, err
		}
		if weights != nil && len(weights) != len(s.weights) {
			return weights, nil // for the engine to refuse
		}
		if weights == nil {
			complete = false
		} else {
			vec.AddScaled(s.weights, s.weights, weights, b.size, 0)
		}
	}
	if !complete {
		return nil, nil
	}
	return s.weights, nil
}

// limitsOfNetBook returns nil if no long-only portfolio times the net exposure meets the limits, or if there are none.
func (s *books) limitsOfNetBook(net float64) *simplex.Limits {
	if s.universe.limits == nil || net < 0 {
		return nil
	}
	s.limits.SetSharesOf(s.universe.limits, net)
	if least, most, unmet := s.limits.Reach(); least > 1+simplex.Slack || most < 1-simplex.Slack || unmet >= 0 {
		return nil
	}
	return &s.limits
}

func (s *books) Observe(p *Period) {
	growth := 1.0
	if s.sides == GradientBooks {
		cash := 1.0
		if interest := s.universe.sim.cashGrowth; interest != nil {
			cash = interest[s.universe.at.Now-1]
		}
		growth = vec.Dot(s.weights, p.Relatives) + (1-s.universe.Exposure().Net())*cash
	}
	learns := growth > 1e-100
	s.skipped = s.skipped || !learns
	for _, b := range s.books {
		at := b.period.universe.at
		b.period.Number, b.period.Relatives = p.Number, at.Epoch.Row(at.Now)
		at.Now++
		if s.sides == GradientBooks {
			b.period.Slope = -b.size / growth
		}
		if learns {
			b.Observe(&b.period)
		}
	}
}

// RegretBound is the sum of the books' bounds on their linearised losses, which is no less than the regret.
func (s *books) RegretBound() (bound float64) {
	for _, b := range s.books {
		guaranteed, ok := b.Strategy.(Guaranteed)
		if !ok || s.sides != GradientBooks || s.skipped {
			return math.Inf(1)
		}
		bound += guaranteed.RegretBound()
	}
	return bound
}

func (s *books) Scope() Scope {
	first := s.books[0].Strategy
	scoped, isScoped := first.(Scoped)
	_, isGuaranteed := first.(Guaranteed)
	switch {
	case s.sides != GradientBooks && isGuaranteed:
		return Scope{Obstacle: longOnlyTheorem}
	case s.skipped:
		return Scope{Obstacle: targetRuined}
	case isScoped:
		return Scope{Obstacle: scoped.Scope().Obstacle}
	case isGuaranteed:
		return Scope{Obstacle: outOfScope}
	}
	return Scope{Obstacle: noTheorem}
}

func (s *books) Close() (err error) {
	for _, b := range s.books {
		err = errors.Join(err, CloseStrategy(b.Strategy))
	}
	return err
}
