package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// SoftBayes is a learner for [Log] losses alone, whose bound needs no bound on the gradient (Orseau,
// Lattimore and Legg 2017). It moves the share eta = sqrt(log n / 2nt) of the way to Bayes's
// posterior, and returns to the centre as much as eta has shrunk.
type SoftBayes struct {
	iterate
	slack float64 // Σ -log(1 - eta)
}

// NewSoftBayes returns the learner.
func NewSoftBayes(set Simplex) *SoftBayes { return &SoftBayes{iterate: startAt(set)} }

func (l *SoftBayes) step(t float64) float64 {
	n := float64(len(l.point))
	return math.Sqrt(math.Log(n) / (2 * n * t))
}

// Descend implements [GradientLearner].
func (l *SoftBayes) Descend(g Gradient, _ float64) {
	l.rounds++
	eta := l.step(l.rounds)
	kept := math.Sqrt(l.rounds / (l.rounds + 1))
	l.slack -= math.Log1p(-eta)
	returned := (1 - kept) / float64(len(l.point))
	var sum float64
	for i, d := range g.Direction {
		l.point[i] = kept*l.point[i]*(1-eta-eta*g.Scale*d) + returned
		sum += l.point[i]
	}
	vec.Scale(l.point, l.point, 1/sum)
}

// Bound implements [Learner].
func (l *SoftBayes) Bound() float64 {
	n := float64(len(l.point))
	return math.Sqrt(2*n*math.Log(n)*(l.rounds+1)) + n*l.slack + n/2*math.Log(l.rounds+1)
}
