package mixer

import (
	"errors"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// LeadingHistory mixes copies of a strategy that started at different times (Hazan and Seshadhri 2009).
// Copy i starts in period i with the share 1/i, and plays through period i + 4 lowbit(i) + 1, where lowbit
// is the largest power of two that divides i. So about 2 log₂ t copies are at work.
func LeadingHistory(u *engine.Universe, entry engine.Entry) engine.Strategy {
	s := &history{universe: u, entry: entry}
	s.traits.HoldsCash = true
	s.update = func(growth []float64) { numeric.Drift(s.shares, growth) }
	u.TrackValues(&s.weights, 0)
	return s
}

type history struct {
	mixture
	universe *engine.Universe
	entry    engine.Entry
	expiries []int // each copy's last period
}

func (s *history) Target(c *engine.Close) ([]float64, error) {
	period := c.Number + 1
	fresh, err := s.universe.NewFreshExpert(s.entry)
	if err != nil {
		return nil, err
	}
	vec.Scale(s.shares, s.shares, 1-1/float64(period))
	s.experts = append(s.experts, fresh)
	s.shares = append(s.shares, 1/float64(period))
	s.expiries = append(s.expiries, period+4*(period&-period)+1)
	for e := len(s.expiries) - 1; e >= 0; e-- {
		if s.expiries[e] < period {
			err = errors.Join(err, s.experts[e].Close())
			s.experts = slices.Delete(s.experts, e, e+1)
			s.shares = slices.Delete(s.shares, e, e+1)
			s.expiries = slices.Delete(s.expiries, e, e+1)
		}
	}
	if err != nil {
		return nil, err
	}
	total := vec.Sum(s.shares)
	vec.Scale(s.shares, s.shares, 1/total)
	s.growth = vec.Resize(s.growth, len(s.shares))
	return s.mixture.Target(c)
}
