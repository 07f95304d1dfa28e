package oco

import (
	"cmp"
	"math"

	"example.com/backtest/internal/vec"
)

// Entropic is [FTRL] on the simplex with the entropy as its regulariser: x ∝ exp(-eta Σg). It is also
// known as multiplicative weights and, with a constant step, as exponentiated gradient. In its
// schedule D is sqrt(log n), and G is the largest element of any gradient.
type Entropic struct {
	iterate
	scores    []float64 // -Σg, up to a constant
	steps     stepper
	stability float64
	size      int
	diameter  float64
}

// NewEntropic returns the learner.
func NewEntropic(set Simplex, schedule Schedule) *Entropic {
	return &Entropic{iterate: startAt(set), scores: make([]float64, set), steps: stepper{Schedule: schedule}}
}

// Descend implements [GradientLearner].
func (l *Entropic) Descend(g Gradient, _ float64) {
	if n := len(l.point); n != l.size {
		l.size = n
		l.diameter = math.Sqrt(math.Log(float64(n)))
	}
	l.rounds++
	_, least, most := vec.Range(g.Direction)
	played := l.steps.eta
	scale := math.Abs(g.Scale)
	eta := l.steps.next(l.rounds, l.diameter, scale*max(most, -least))
	spread := scale * (most - least)
	l.stability += spread * min(cmp.Or(played, eta)*spread/8, 1)

	vec.Softmax(l.point, l.scores, g.Direction, -g.Scale, least, eta)
}

// Bound implements [Learner].
func (l *Entropic) Bound() float64 {
	return l.steps.regularizerTerm(l.diameter*l.diameter) + l.stability
}

// Track implements [Learner].
func (l *Entropic) Track(t Tracker) {
	l.iterate.Track(t)
	t.TrackScores(&l.scores)
}
