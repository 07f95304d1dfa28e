package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// Centered shows a learner each gradient less its mean. On a set whose points all have the same sum that
// changes no regret, and may shorten the gradients, and with them the bound, a great deal.
type Centered struct {
	GradientLearner
	gradient, zeros []float64
}

// Descend implements [GradientLearner].
func (l *Centered) Descend(g Gradient, _ float64) {
	n := len(g.Direction)
	if len(l.zeros) != n {
		l.gradient, l.zeros = make([]float64, n), make([]float64, n)
	}
	origin := g.Direction[0] // subtracted first, so that the sums lose few digits to cancellation
	_, sum, squares := vec.Moments(g.Direction, g.Direction, origin)
	offset := sum / float64(n)
	vec.AddScaled(l.gradient, l.zeros, g.Direction, g.Scale, origin+offset)
	l.GradientLearner.Descend(Gradient{1, l.gradient}, math.Abs(g.Scale)*math.Sqrt(max(squares-sum*offset, 0)))
}
