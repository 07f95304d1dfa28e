package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// Centered shows a learner each gradient less its mean. On a set whose points all have the same sum that
// changes no regret, and may shorten the gradients, and with them the bound, a great deal.
type Centered struct {
	GradientLearner
	gradient []float64
}

// Descend implements [GradientLearner].
func (l *Centered) Descend(g Gradient, _ float64) {
	l.gradient = vec.Resize(l.gradient, len(g.Direction))
	length := g.Center(l.gradient)
	l.GradientLearner.Descend(Gradient{1, l.gradient}, length)
}

// Center writes the gradient less its mean, and returns the length of that.
func (g Gradient) Center(dst []float64) (length float64) {
	origin := g.Direction[0] // near the mean, so that little cancels
	_, sum, squares := vec.Moments(dst, g.Direction, origin)
	offset := sum / float64(len(dst))
	clear(dst)
	vec.AddScaled(dst, dst, g.Direction, g.Scale, origin+offset)
	return math.Abs(g.Scale) * math.Sqrt(max(squares-sum*offset, 0))
}
