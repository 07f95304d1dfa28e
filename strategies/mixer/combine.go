package mixer

import (
	"errors"
	"fmt"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies/internal/numeric"
)

// Combine returns the strategy that mixes the experts' targets by some shares, and trades them as one
// portfolio, so that opposite trades cancel before fees. After each period update changes the shares in
// place, given the factor by which each expert's wealth grew.
func Combine(u *engine.Universe, experts []engine.Entry, shares []float64, update func(growth []float64)) (engine.Strategy, error) {
	s := &mixture{shares: shares, update: update}
	return s, s.start(u, experts, u.NewExpert)
}

// Hold leaves an equal part of the wealth to each expert, and so trades only when one of them does.
func Hold(u *engine.Universe, experts []engine.Entry) (engine.Strategy, error) {
	s := &held{}
	s.shares = simplex.EqualWeights(len(experts))
	s.update = func(growth []float64) { numeric.Drift(s.shares, growth) }
	return s, s.start(u, experts, u.NewSleeve)
}

// An expert is an [engine.Expert] or an [engine.FreshExpert].
type expert interface {
	Target(c *engine.Close) ([]float64, error)
	Observe(p *engine.Period) (growth float64)
	Trades() bool
	InCash() bool
	Close() error
}

type mixture struct {
	experts                 []expert
	shares, growth, weights []float64
	update                  func(growth []float64)
	traits                  engine.Traits
}

func (s *mixture) start(u *engine.Universe, entries []engine.Entry, newExpert func(engine.Entry) (*engine.Expert, error)) error {
	u.TrackValues(&s.weights, 0)
	s.growth = make([]float64, len(entries))
	var started []*engine.Expert
	for _, entry := range entries {
		expert, err := newExpert(entry)
		if err != nil {
			return errors.Join(fmt.Errorf("%s: %w", entry.Label, err), s.Close())
		}
		s.experts = append(s.experts, expert)
		started = append(started, expert)
	}
	s.traits = engine.MixTraits(started...)
	return nil
}

func (s *mixture) Traits() engine.Traits { return s.traits }

func (s *mixture) Observe(p *engine.Period) {
	for e, expert := range s.experts {
		s.growth[e] = expert.Observe(p)
	}
	s.update(s.growth)
}

// Target is Σ share target over the experts that have anything left.
func (s *mixture) Target(c *engine.Close) ([]float64, error) {
	clear(s.weights)
	total, waiting := 0.0, true
	for e, expert := range s.experts {
		target, err := expert.Target(c)
		if err != nil {
			return nil, err
		}
		if target != nil {
			vec.AddScaled(s.weights, s.weights, target, s.shares[e], 0)
			total += s.shares[e]
		}
		waiting = waiting && expert.InCash()
	}
	if waiting || total < 1e-300 {
		return nil, nil
	}
	vec.Scale(s.weights, s.weights, 1/total)
	return s.weights, nil
}

func (*mixture) Scope() engine.Scope {
	return engine.Scope{Obstacle: engine.Obstacle{Reason: "the guarantee is against the experts, not against bcrp"}}
}

func (s *mixture) Close() (err error) {
	for _, expert := range s.experts {
		err = errors.Join(err, expert.Close())
	}
	return err
}

type held struct{ mixture }

func (s *held) Target(c *engine.Close) ([]float64, error) {
	if c.Opens {
		simplex.Center(s.shares)
	}
	target, err := s.mixture.Target(c)
	if err != nil || !slices.ContainsFunc(s.experts, expert.Trades) {
		return nil, err
	}
	return target, nil
}
