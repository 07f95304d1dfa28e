package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// FixedShare is a learner for [Log] losses alone, which follows a best vertex that changes (Herbster and
// Warmuth 1998). After round t it plays Bayes's posterior, with the share 1/(t+1) spread equally.
type FixedShare struct{ iterate }

// NewFixedShare returns the learner.
func NewFixedShare(set Simplex) *FixedShare { return &FixedShare{startAt(set)} }

// Descend implements [GradientLearner].
func (l *FixedShare) Descend(g Gradient, _ float64) {
	l.rounds++
	posterior := vec.Product(l.point, l.point, g.Direction, -g.Scale) // its sum: 1, unless the loss is saturated
	n, t := float64(len(l.point)), l.rounds
	scale := 1 / (t*posterior + 1)
	for i, x := range l.point {
		l.point[i] = (t*x + 1/n) * scale
	}
}

// Bound implements [Learner]. Against fixed points inside the simplex there is none.
func (*FixedShare) Bound() float64 { return math.Inf(1) }

// SwitchingBound bounds the regret against any path through the vertices with that many switches.
func (l *FixedShare) SwitchingBound(switches int) float64 {
	return float64(switches+1) * math.Log(float64(len(l.point))*max(l.rounds, 1))
}
