package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// seasoned is a strategy that ranks assets on a window of their past. An asset that listed within the
// window has no such past, and is left out until it has.
type seasoned struct {
	engine.Portfolio
	window int
	ages   []float64
	// allocate sets the weights of the assets that have a past, given it and their last weights.
	allocate func(weights, past []float64)

	eligible      []int
	past, weights []float64
}

func newSeasoned(u *engine.Universe, window int, allocate func(weights, past []float64)) (engine.Strategy, error) {
	s := &seasoned{window: window, allocate: allocate}
	s.Init(u)
	u.TrackValues(&s.ages, 0)
	return s, nil
}

func (s *seasoned) Observe(p *engine.Period) {
	s.eligible = s.eligible[:0]
	for i := range s.ages {
		if s.ages[i]++; int(s.ages[i]) >= min(s.window, p.Number) {
			s.eligible = append(s.eligible, i)
		}
	}
	past, n := p.Past(s.window), len(s.ages)
	if len(s.eligible) == n {
		s.allocate(s.Weights, past)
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
	s.allocate(s.weights, s.past)
	clear(s.Weights)
	for j, i := range s.eligible {
		s.Weights[i] = s.weights[j]
	}
}

// normalize scales weights to sum to 1, or makes them equal if they are all zero.
func normalize(weights []float64) {
	if sum, _, _ := vec.Range(weights); sum > 1e-300 {
		vec.Scale(weights, weights, 1/sum)
	} else {
		simplex.Center(weights)
	}
}
