package rolling

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// TargetVolatility scales another strategy's targets by min(1, yearly / their yearly volatility), and keeps
// the rest in the last asset, which counts as free of risk. Until there is an estimate it scales nothing.
func TargetVolatility(u *engine.Universe, entry engine.Entry, yearly float64, window int, shrink float64) (engine.Strategy, error) {
	expert, err := u.NewExpert(entry)
	if err != nil {
		return nil, err
	}
	s := &scaled{expert: expert, covariance: Covariance{Shrink: shrink}, window: window, variance: yearly * yearly / u.PeriodsPerYear()}
	u.TrackValues(&s.weights, 0)
	return s, nil
}

type scaled struct {
	expert     *engine.Expert
	covariance Covariance
	window     int
	variance   float64 // the most in a period
	weights    []float64
}

func (s *scaled) Observe(p *engine.Period) { s.expert.Observe(p) }

func (s *scaled) Target(c *engine.Close) ([]float64, error) {
	target, err := s.expert.Target(c)
	if target == nil || c.Number < 2 || !s.covariance.Estimate(c.Past(s.window), len(target)) {
		return target, err
	}
	cash := len(target) - 1
	copy(s.weights, target)
	s.weights[cash] = 0
	scale := min(1, math.Sqrt(s.variance/s.covariance.Variance(s.weights)))
	vec.Scale(s.weights, target, scale)
	s.weights[cash] += 1 - scale
	return s.weights, nil
}

func (s *scaled) Close() error { return s.expert.Close() }
