package step

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// WorstCase moves b to the minimum of c (v·b)² less the least element of X b. X holds the last window of
// relatives, v is its first right singular vector, and c is gamma times the square of that singular value,
// over the root of the columns' mean variance. Up to period window, b is the projection of the forecast.
func WorstCase(window int, gamma float64) Func {
	s := &worstCase{}
	return func(b *Portfolio, f []float64) {
		if b.Period.Number <= window {
			copy(b.Weights, f)
			b.Project()
			return
		}
		s.rows = b.Period.Past(window)
		s.columns.Center(s.rows, len(f))
		squares := vec.Sum(s.columns.Squares)
		if squares > numeric.FlatSpread && squares < vec.Ceiling && slices.Max(s.columns.Means) < vec.Ceiling {
			s.minimize(b.Weights, gamma*s.findFactor()/math.Sqrt(squares/float64((window-1)*len(f))))
		}
	}
}

type worstCase struct {
	rows, factor, returns []float64
	columns               numeric.Columns
	low, high, next       frontierPoint
	game                  game
}

// A frontierPoint is a portfolio with the highest least return for its exposure v·b.
type frontierPoint struct {
	weights         []float64
	exposure, worst float64
}

// findFactor sets v by the power method, and returns the square of its singular value.
func (s *worstCase) findFactor() (squared float64) {
	n := len(s.columns.Means)
	s.factor = append(s.factor[:0], s.columns.Means...)
	s.returns = vec.Resize(s.returns, len(s.rows)/n)
	for range 1000 {
		before := s.factor[0]
		vec.Dots(s.returns, s.factor, s.rows, n)
		vec.Scale(s.returns, s.returns, 1/slices.Max(s.returns))
		clear(s.factor)
		vec.Combine(s.factor, s.returns, s.rows, n)
		squares := vec.Dot(s.factor, s.factor)
		vec.Scale(s.factor, s.factor, 1/math.Sqrt(squares))
		grown := squares / vec.Dot(s.returns, s.returns)
		if grown <= squared*(1+1e-15) && math.Abs(s.factor[0]-before) < 1e-14 {
			break
		}
		squared = grown
	}
	return squared
}

// minimize closes in on the answer from both sides along the frontier, which is a broken line. The best
// point of a chord prices the exposure, and the best portfolio at that price is a nearer end.
func (s *worstCase) minimize(b []float64, c float64) {
	s.bestAt(&s.low, 2*c*vec.Dot(b, s.factor))
	s.bestAt(&s.high, 2*c*s.low.exposure)
	if s.high.exposure < s.low.exposure {
		s.low, s.high = s.high, s.low
	}
	for range 100 {
		width, rise, share := s.high.exposure-s.low.exposure, s.high.worst-s.low.worst, 0.0
		if slope := rise - 2*c*s.low.exposure*width; slope > 0 {
			share = min(slope/(2*c*width*width), 1)
		}
		vec.Scale(b, s.low.weights, 1-share)
		vec.AddScaled(b, b, s.high.weights, share, 0)
		exposure := s.low.exposure + share*width
		s.bestAt(&s.next, 2*c*exposure)
		if gain := s.next.worst - s.low.worst - share*rise - 2*c*exposure*(s.next.exposure-exposure); !(gain > 1e-14*(1+c)) {
			return
		}
		if s.next.exposure < exposure {
			s.low, s.next = s.next, s.low
		} else {
			s.high, s.next = s.next, s.high
		}
	}
}

// bestAt finds the portfolio with the highest least return less price times its exposure.
func (s *worstCase) bestAt(p *frontierPoint, price float64) {
	n := len(s.factor)
	p.weights = vec.Resize(p.weights, n)
	s.game.losses = vec.Resize(s.game.losses, len(s.rows))
	vec.Scale(s.game.losses, s.rows, -1)
	for row := range slices.Chunk(s.game.losses, n) {
		vec.AddScaled(row, row, s.factor, price, s.factor[0])
	}
	s.game.solve(p.weights)
	vec.Dots(s.returns, p.weights, s.rows, n)
	p.exposure, p.worst = vec.Dot(p.weights, s.factor), slices.Min(s.returns)
}
