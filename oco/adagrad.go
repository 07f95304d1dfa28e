package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// AdaGrad is gradient descent with a step for each coordinate (Duchi, Hazan and Singer 2011):
// x ← P(x - eta g / h), where h = sqrt(Σg²) and P projects in the norm that h weighs.
type AdaGrad struct {
	iterate
	set            WeightedSet
	eta            float64
	squares, roots []float64
}

// NewAdaGrad returns the learner with eta = scale W / sqrt 2, where W is the set's width.
// A scale of 1 gives the best bound.
func NewAdaGrad(set WeightedSet, scale float64) *AdaGrad {
	return &AdaGrad{iterate: startAt(set), set: set, eta: scale * set.Width() / math.Sqrt2, squares: make([]float64, set.Dim())}
}

// Descend implements [GradientLearner].
func (l *AdaGrad) Descend(g Gradient, _ float64) {
	const floor = 1e-8 // keeps a coordinate that has had no gradient in the norm
	l.roots = vec.Resize(l.roots, len(l.point))
	for i, d := range g.Direction {
		slope := g.Scale * d
		l.squares[i] += slope * slope
		l.roots[i] = floor + math.Sqrt(l.squares[i])
		l.point[i] -= l.eta * slope / l.roots[i]
	}
	l.set.ProjectWeighted(l.point, l.roots)
}

// Bound implements [Learner].
func (l *AdaGrad) Bound() float64 {
	sum := vec.Sum(l.roots)
	return (l.set.Width()*l.set.Width()/(2*l.eta) + l.eta) * sum
}

// Track implements [Learner].
func (l *AdaGrad) Track(t Tracker) {
	l.iterate.Track(t)
	t.TrackScores(&l.squares)
}
