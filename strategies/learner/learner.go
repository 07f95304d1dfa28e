// Package learner makes strategies of online learners, under the loss -log(x·b) for the relatives x and the
// portfolio b. It plays those of package oco, and has two that exist only for this loss.
package learner

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/oco"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies/internal/numeric"
)

// A player holds a learner's points.
type player struct {
	learner oco.Learner
	loss    oco.Log
	// limits is nil unless the learner stays within limits. Its point can leave them only when assets list or delist, and the
	// target is then the projection of that point. moved reports that this has happened.
	limits *simplex.Limits
	moved  bool
}

func play(u *engine.Universe, learner oco.Learner) player {
	learner.Track(u)
	limited, _ := learner.Set().(oco.Limited)
	return player{learner: learner, limits: limited.Limits}
}

func (s *player) Target(*engine.Close) ([]float64, error) {
	point := s.learner.Point()
	if s.limits == nil || s.limits.Contains(point) {
		return point, nil
	}
	s.moved = true
	return s.limits.Nearest(point), nil
}

// Descend returns the strategy that shows a learner the gradient of the loss.
func Descend(u *engine.Universe, learner oco.GradientLearner) engine.Strategy {
	return &descent{player: play(u, learner), descender: learner}
}

type descent struct {
	player
	descender oco.GradientLearner
	slope     float64 // the last period's Slope
}

func (s *descent) Observe(p *engine.Period) {
	s.loss.Payoffs, s.slope = p.Relatives, p.Slope
	if p.Slope == 0 {
		s.descender.Descend(s.loss.Gradient(s.learner.Point()))
		return
	}
	norm := math.Abs(p.Slope) * math.Sqrt(vec.Dot(p.Relatives, p.Relatives))
	s.descender.Descend(oco.Gradient{Scale: p.Slope, Direction: p.Relatives}, norm)
}

func (s *descent) RegretBound() float64 {
	if s.loss.Saturated || s.moved {
		return math.Inf(1)
	}
	return s.learner.Bound()
}

func (s *descent) Scope() engine.Scope {
	learner := s.descender
	if centered, ok := learner.(*oco.Centered); ok {
		learner = centered.GradientLearner
	}
	_, listings := learner.(*oco.OGD)
	if s.loss.Saturated {
		return engine.Scope{Listings: listings, Obstacle: tooSteep}
	}
	if s.moved {
		return engine.Scope{Listings: listings, Obstacle: leftLimits}
	}
	return engine.Scope{Listings: listings, Obstacle: engine.Obstacle{
		Source: engine.InSettings, Reason: "a step of 0 has no guarantee",
		Remedy: "give eta above 0",
	}}
}

var leftLimits = engine.Obstacle{
	Source: engine.InRun, Reason: "its portfolio left the limits when assets came or went",
	Remedy: "run without --max-weight and --limits",
}

var tooSteep = engine.Obstacle{
	Source: engine.InRun, Reason: "a gradient was cut down, where a period kept under 1e-100 of the best relative",
}

// Reverting is [oco.Optimistic] with the hint that every price returns to the one before.
func Reverting(u *engine.Universe, set oco.Set) engine.Strategy {
	var (
		s    *descent
		ones []float64
	)
	u.TrackValues(&ones, 1)
	optimistic := &oco.Centered{GradientLearner: oco.NewOptimistic(set, func(guess, _, anchor []float64, _ float64) {
		vec.Quotient(guess, ones, s.loss.Payoffs, 1e-50)
		expected, mean, _, _ := numeric.Measure(anchor, guess)
		expected = numeric.Bounded(expected)
		vec.AddScaled(guess, ones, guess, -1/expected, mean-expected) // -(f - mean) / expected, for f = 1/x
		// In a long or a short book, the gradient takes the size and the sign of that side.
		if s.slope != 0 {
			vec.Scale(guess, guess, -s.slope)
		}
	})}
	s = &descent{player: play(u, optimistic), descender: optimistic}
	return s
}

// FixedShare plays [oco.FixedShare] on the assets.
func FixedShare(u *engine.Universe) engine.Strategy {
	learner := oco.NewFixedShare(oco.Simplex(u.Size()))
	return &tracker{play(u, learner), learner}
}

type tracker struct {
	player
	tracker *oco.FixedShare
}

func (s *tracker) Observe(p *engine.Period) {
	s.loss.Payoffs = p.Relatives
	s.tracker.Descend(s.loss.Gradient(s.tracker.Point()))
}

func (s *tracker) SwitchingBound(switches int) float64 {
	if s.loss.Saturated {
		return math.Inf(1)
	}
	return s.tracker.SwitchingBound(switches)
}

func (*tracker) Scope() engine.Scope {
	return engine.Scope{Obstacle: engine.Obstacle{
		Reason: "the guarantee is not against bcrp",
		Remedy: "--switches gives the one against best-switching",
	}}
}

// Regularized is [Descend] with strength |b - equal weights|² / 2 added to the loss. It claims no bound on wealth.
func Regularized(u *engine.Universe, learner oco.GradientLearner, strength float64) engine.Strategy {
	s := &regularized{player: play(u, learner), descender: learner}
	s.total = oco.Regularized{Loss: &s.loss, Strength: strength}
	u.TrackWeights(&s.total.Center)
	return s
}

type regularized struct {
	player
	descender oco.GradientLearner
	total     oco.Regularized
}

func (s *regularized) Observe(p *engine.Period) {
	s.loss.Payoffs = p.Relatives
	s.descender.Descend(s.total.Gradient(s.learner.Point()))
}

func (*regularized) Scope() engine.Scope {
	return engine.Scope{Obstacle: engine.Obstacle{Reason: "the guarantee is on a regularised loss, not on wealth"}}
}

// Bandit returns the strategy that shows a learner only the value of the loss.
func Bandit(u *engine.Universe, learner *oco.Bandit) engine.Strategy {
	s := &bandit{play(u, learner), learner}
	u.OnChange(learner.Draw)
	return s
}

type bandit struct {
	player
	bandit *oco.Bandit
}

func (s *bandit) Observe(p *engine.Period) {
	const worst = 1000 // more than any loss but a total one
	s.loss.Payoffs = p.Relatives
	s.bandit.Suffer(min(s.loss.Value(s.bandit.Point()), worst))
}

func (*bandit) Scope() engine.Scope {
	return engine.Scope{Obstacle: engine.Obstacle{Reason: "the guarantee holds on average over seeds, not in each run"}}
}

// Leader returns the strategy that shows a learner all the losses so far. Its set must be the feasible one.
func Leader(u *engine.Universe, learner *oco.Leader) engine.Strategy {
	s := &leader{player: play(u, learner), leader: learner, total: oco.LogTotal{Limits: u.Limits()}}
	u.OnChange(s.total.Reset)
	return s
}

type leader struct {
	player
	leader *oco.Leader
	total  oco.LogTotal
}

func (s *leader) Observe(p *engine.Period) {
	s.loss.Payoffs, s.total.Payoffs = p.Relatives, p.Past(p.Number)
	s.leader.Follow(&s.loss, &s.total)
}

func (s *leader) RegretBound() float64 { return s.leader.Bound() }
