package mixer

import (
	"errors"
	"fmt"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies/internal/numeric"
)

// Combine returns the strategy that mixes the experts' targets by some shares, and trades them as one
// portfolio, so that opposite trades cancel before fees. After each period update changes the shares in
// place, given the factor by which each expert's wealth grew.
func Combine(u *engine.Universe, experts []engine.Entry, shares []float64, update func(growth []float64)) (engine.Strategy, error) {
	s := &mixture{targets: make([][]float64, len(experts)), growth: make([]float64, len(experts)), shares: shares, update: update}
	u.TrackValues(&s.weights, 0)
	for _, entry := range experts {
		expert, err := u.NewExpert(entry)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", entry.Label, err), s.Close())
		}
		s.experts = append(s.experts, expert)
	}
	return s, nil
}

// Hold is [Combine] with each expert's share of the wealth, so it trades only when one of them does.
func Hold(u *engine.Universe, experts []engine.Entry) (engine.Strategy, error) {
	shares := simplex.EqualWeights(len(experts))
	s, err := Combine(u, experts, shares, func(growth []float64) { numeric.Drift(shares, growth) })
	if err != nil {
		return nil, err
	}
	return &held{s.(*mixture)}, nil
}

// An expert is an [engine.Expert] or an [engine.FreshExpert].
type expert interface {
	Target(c *engine.Close) ([]float64, error)
	Observe(p *engine.Period) (growth float64)
	Trades() bool
	Close() error
}

type mixture struct {
	experts                 []expert
	targets                 [][]float64
	shares, growth, weights []float64
	update                  func(growth []float64)
}

func (s *mixture) Observe(p *engine.Period) {
	for e, expert := range s.experts {
		s.growth[e] = expert.Observe(p)
	}
	s.update(s.growth)
}

func (s *mixture) Target(c *engine.Close) (_ []float64, err error) {
	for e, expert := range s.experts {
		s.targets[e], err = expert.Target(c)
		if err != nil {
			return nil, err
		}
	}
	if !Mix(s.weights, s.shares, s.targets) {
		return nil, nil
	}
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

type held struct{ *mixture }

func (s *held) Target(c *engine.Close) ([]float64, error) {
	if c.InCash {
		simplex.Center(s.shares)
	}
	target, err := s.mixture.Target(c)
	if err != nil || !c.InCash && !slices.ContainsFunc(s.experts, expert.Trades) {
		return nil, err
	}
	return target, nil
}
