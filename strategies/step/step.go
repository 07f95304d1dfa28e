// Package step makes strategies of a forecast and a step. In the formulas b is the last target, x the
// last relatives, f the forecast, c = f - mean(f), and P the projection on the feasible set. A flat forecast has no direction.
package step

import (
	"example.com/backtest/engine"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies/forecast"
	"example.com/backtest/strategies/internal/numeric"
)

// A Func moves the portfolio b, given a forecast f of the next relatives.
type Func func(b *Portfolio, f []float64)

// A Portfolio is the target that steps move. Its methods are the only projections that they make.
type Portfolio struct {
	engine.Portfolio
	// Period is the one that has just ended.
	Period *engine.Period

	limits *simplex.Limits
}

// Move sets b to the projection of b + size (direction - origin). The origin does not change the
// result, but one among the direction's elements keeps a huge step accurate.
func (b *Portfolio) Move(direction []float64, size, origin float64) {
	b.limits.Step(b.Weights, b.Weights, direction, size, origin)
}

// Project replaces weights that a step has set, which must be finite, by the nearest portfolio.
func (b *Portfolio) Project() { b.limits.Project(b.Weights) }

// Drift sets b to b x / b·x, the weights that the last period left, unless it lost everything.
func (b *Portfolio) Drift() { numeric.Drift(b.Weights, b.Period.Relatives) }

// Follow returns the strategy that starts at the projection of equal weights, and steps after each period that has a forecast.
func Follow(u *engine.Universe, f forecast.Func, step Func) engine.Strategy {
	return follow(u, u.Limits(), f, step)
}

// FollowOnSimplex is [Follow] for a step that is no Euclidean projection. It ignores the limits, so the engine scales its targets.
func FollowOnSimplex(u *engine.Universe, f forecast.Func, step Func) engine.Strategy {
	return follow(u, nil, f, step)
}

func follow(u *engine.Universe, limits *simplex.Limits, f forecast.Func, step Func) engine.Strategy {
	s := &follower{forecast: f, step: step}
	s.Init(u)
	s.limits = limits
	s.limits.Center(s.Weights)
	return s
}

type follower struct {
	Portfolio
	forecast forecast.Func
	step     Func
}

// Target projects weights that have left the limits as assets came or went.
func (s *follower) Target(*engine.Close) ([]float64, error) {
	if s.limits == nil {
		return s.Weights, nil
	}
	return s.limits.Nearest(s.Weights), nil
}

func (s *follower) Observe(p *engine.Period) {
	if f := s.forecast(p); f != nil {
		s.Period = p
		s.step(&s.Portfolio, f)
	}
}
