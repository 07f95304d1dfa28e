package oco

import (
	"cmp"

	"example.com/backtest/internal/vec"
)

// FTRL follows the regularised leader of the linearised losses, with the Euclidean regulariser:
// x ← P(centre - eta Σg). Unlike [OGD], it projects only the running sum, and so remembers how far
// outside the set that has gone.
type FTRL struct {
	iterate
	diameter    float64
	center, sum []float64
	steps       stepper
	stability   float64
}

// NewFTRL returns the learner.
func NewFTRL(set Set, schedule Schedule) *FTRL {
	return &FTRL{
		iterate: startAt(set), diameter: set.Diameter(),
		center: center(set), sum: make([]float64, set.Dim()), steps: stepper{Schedule: schedule},
	}
}

// Descend implements [GradientLearner].
func (l *FTRL) Descend(g Gradient, length float64) {
	l.rounds++
	played := l.steps.eta
	eta := l.steps.next(l.rounds, l.diameter, length)
	l.stability += length * min(cmp.Or(played, eta)*length/2, l.diameter)
	vec.AddScaled(l.sum, l.sum, g.Direction, g.Scale, 0)
	l.set.Step(l.point, l.center, l.sum, -eta)
}

// Bound implements [Learner].
func (l *FTRL) Bound() float64 { return l.steps.regularizerTerm(l.diameter*l.diameter/2) + l.stability }

// Track implements [Learner].
func (l *FTRL) Track(t Tracker) {
	l.iterate.Track(t)
	t.TrackWeights(&l.center)
	t.TrackScores(&l.sum)
}
