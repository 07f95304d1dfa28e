// Package rolling chooses weights afresh in each period from a window of the past.
package rolling

import "example.com/backtest/engine"

// A Rule replaces the last weights of some assets, given a window of their relatives, row by row.
type Rule func(weights, past []float64)

// Allocate returns the strategy that applies a rule after every period. An asset that listed within the
// window is left out until it has a full one.
func Allocate(u *engine.Universe, window int, rule Rule) engine.Strategy {
	s := &fullWindowOnly{window: window, rule: rule}
	s.Init(u)
	u.TrackAges(&s.ages)
	return s
}

type fullWindowOnly struct {
	engine.Portfolio
	window              int
	rule                Rule
	eligible            []int
	ages, past, weights []float64
}

func (s *fullWindowOnly) Observe(p *engine.Period) {
	s.eligible = s.eligible[:0]
	for i := range s.ages {
		s.ages[i]++
		if int(s.ages[i]) >= min(s.window, p.Number) {
			s.eligible = append(s.eligible, i)
		}
	}
	past, n := p.Past(s.window), len(s.ages)
	if len(s.eligible) == n {
		s.rule(s.Weights, past)
		return
	}
	if len(s.eligible) == 0 {
		return
	}
	s.past, s.weights = s.past[:0], s.weights[:0]
	for at := 0; at < len(past); at += n {
		for _, i := range s.eligible {
			s.past = append(s.past, past[at+i])
		}
	}
	for _, i := range s.eligible {
		s.weights = append(s.weights, s.Weights[i])
	}
	s.rule(s.weights, s.past)
	clear(s.Weights)
	for j, i := range s.eligible {
		s.Weights[i] = s.weights[j]
	}
}
