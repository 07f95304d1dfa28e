package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// A Hint guesses the next gradient. It replaces its last guess, given the gradient of the round that has
// ended, that round's number, and the point from which the learner will step.
type Hint func(guess, gradient, anchor []float64, round float64)

// LastGradient guesses that the gradient repeats.
func LastGradient(guess, gradient, _ []float64, _ float64) { copy(guess, gradient) }

// MeanGradient guesses the mean of the gradients so far.
func MeanGradient(guess, gradient, _ []float64, round float64) {
	vec.Scale(guess, guess, 1-1/round)
	vec.AddScaled(guess, guess, gradient, 1/round, 0)
}

// Optimistic is [OGD] that plays one step further, along a guess of the next gradient (Rakhlin and
// Sridharan 2013). Its regret grows with the root of S, the summed squares of the guesses' errors.
type Optimistic struct {
	iterate
	diameter              float64
	hint                  Hint
	anchor, guess, scaled []float64
	squares, root         float64 // S, and sqrt S
	played, eta           float64 // the steps of the last round and the next
	stability             float64
}

// NewOptimistic returns the learner, which steps by (D / sqrt 2) / max(1, sqrt S + the sqrt S of a round before).
func NewOptimistic(set Set, hint Hint) *Optimistic {
	eta := set.Diameter() / math.Sqrt2
	return &Optimistic{
		iterate: startAt(set), diameter: set.Diameter(), hint: hint,
		anchor: center(set), guess: make([]float64, set.Dim()), played: eta, eta: eta,
	}
}

// Descend implements [GradientLearner].
func (l *Optimistic) Descend(g Gradient, length float64) {
	l.rounds++
	gradient := g.Direction
	if g.Scale != 1 {
		l.scaled = vec.Resize(l.scaled, len(gradient))
		vec.Scale(l.scaled, gradient, g.Scale)
		gradient = l.scaled
	}
	shared, _, guessed := vec.Moments(gradient, l.guess, 0)
	missed := max(length*length-2*shared+guessed, 0) // |gradient - guess|²
	l.stability += min(l.eta*missed/2, l.diameter*math.Sqrt(missed))
	l.set.Step(l.anchor, l.anchor, gradient, -l.eta)

	l.squares += missed
	root := math.Sqrt(l.squares)
	l.played = l.eta
	l.eta = l.diameter / math.Sqrt2 / max(1, root+l.root)
	l.root = root
	l.hint(l.guess, gradient, l.anchor, l.rounds)
	l.set.Step(l.point, l.anchor, l.guess, -l.eta)
}

// Bound implements [Learner].
func (l *Optimistic) Bound() float64 {
	if l.diameter == 0 {
		return 0
	}
	return l.diameter*l.diameter/(2*l.played) + l.stability
}

// Track implements [Learner].
func (l *Optimistic) Track(t Tracker) {
	l.iterate.Track(t)
	t.TrackWeights(&l.anchor)
	t.TrackScores(&l.guess)
}
