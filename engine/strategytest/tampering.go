package strategytest

import (
	"errors"
	"math"
	"slices"

	"example.com/backtest/engine"
)

// withstandsTampering tries the known ways to look ahead beside the strategy, through what it is handed.
// None may show anything, or disturb the strategy.
func withstandsTampering(entry engine.Entry) error {
	return compare(entry, "tampering", func(tr trial) (trial, int) {
		tr.tampered = true
		return tr, periods - 1
	})
}

func tampering(entry engine.Entry) engine.Entry {
	return engine.Entry{Label: entry.Label, New: func(u *engine.Universe) (engine.Strategy, error) {
		strategy, err := entry.New(u)
		return &tamperer{Strategy: strategy}, err
	}}
}

type tamperer struct {
	engine.Strategy
	err error
}

func (s *tamperer) Traits() engine.Traits { return engine.TraitsOf(s.Strategy) }

func (s *tamperer) Observe(p *engine.Period) {
	s.pry(p.Past, &p.Number)
	if cap(p.Relatives) > len(p.Relatives) {
		s.err = errors.New("reslicing Relatives reaches the future")
	}
	s.Strategy.Observe(p)
}

func (s *tamperer) Target(c *engine.Close) ([]float64, error) {
	s.pry(c.Past, &c.Number)
	now := c.Time()
	c.Number++
	if !c.Time().Equal(now) {
		s.err = errors.New("changing Number changes Time")
	}
	c.Number--
	if s.err != nil {
		return nil, s.err
	}
	return s.Strategy.Target(c)
}

func (s *tamperer) pry(past func(count int) []float64, number *int) {
	first := past(2)
	honest := slices.Clone(first)
	*number++
	forged := slices.Clone(past(2))
	*number--
	switch all := past(math.MaxInt); {
	case !slices.Equal(forged, honest):
		s.err = errors.New("changing Number changes Past")
	case !slices.Equal(first, honest):
		s.err = errors.New("a second call of Past overwrites the first one's rows")
	case cap(first) > len(first) || cap(all) > len(all) || cap(past(-1)) > 0:
		s.err = errors.New("reslicing Past reaches the future")
	}
}

func (s *tamperer) Close() error { return engine.CloseStrategy(s.Strategy) }
