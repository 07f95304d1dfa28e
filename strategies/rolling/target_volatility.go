package rolling

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// TargetVolatility scales another strategy's targets by min(1, yearly / their yearly volatility), and keeps
// the rest in cash. Until there is an estimate it scales nothing.
func TargetVolatility(u *engine.Universe, entry engine.Entry, yearly float64, window int, shrink float64) (engine.Strategy, error) {
	expert, err := u.NewExpert(entry)
	if err != nil {
		return nil, err
	}
	s := &scaled{
		universe: u, expert: expert, covariance: Covariance{Shrink: shrink}, window: window, variance: yearly * yearly / u.PeriodsPerYear(),
	}
	u.TrackValues(&s.weights, 0)
	return s, nil
}

type scaled struct {
	universe      *engine.Universe
	expert        *engine.Expert
	covariance    Covariance
	window        int
	variance      float64 // the most in a period
	weights, past []float64
}

func (s *scaled) Traits() engine.Traits { return engine.MixTraits(s.expert) }

func (s *scaled) Observe(p *engine.Period) { s.expert.Observe(p) }

func (s *scaled) Target(c *engine.Close) ([]float64, error) {
	target, err := s.expert.Target(c)
	if target == nil || !c.Decides || s.expert.InCash() {
		return nil, err
	}
	past, risky := c.Past(s.window), len(target)
	if s.universe.Cash() >= 0 { // it has no variance, and must not dilute the others' mean
		risky--
		s.past = s.past[:0]
		for at := 0; at < len(past); at += len(target) {
			s.past = append(s.past, past[at:at+risky]...)
		}
		past = s.past
	}
	if c.Number < 2 || risky == 0 || !s.covariance.Estimate(past, risky) {
		return target, nil
	}
	vec.Scale(s.weights, target, min(1, math.Sqrt(s.variance/s.covariance.Variance(target[:risky]))))
	return s.weights, nil
}

func (s *scaled) Close() error { return s.expert.Close() }
