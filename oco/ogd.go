package oco

import "math"

// OGD is online gradient descent (Zinkevich 2003): x ← P(x - eta g), where P projects onto the set.
type OGD struct {
	iterate
	set       Set
	diameter  float64
	steps     stepper
	stability float64 // Σ eta |g|² / 2
}

// NewOGD returns the learner.
func NewOGD(set Set, schedule Schedule) *OGD {
	return &OGD{iterate: startAt(set), set: set, diameter: set.Diameter(), steps: stepper{Schedule: schedule}}
}

// Descend implements [GradientLearner].
func (l *OGD) Descend(g Gradient, length float64) {
	l.rounds++
	eta := l.steps.next(l.rounds, l.diameter, length)
	l.stability += eta * length * length / 2
	l.set.Step(l.point, l.point, g.Direction, -eta*g.Scale)
}

// Bound implements [Learner]. With Anytime(1) it is 1.5 G D sqrt T, and with StronglyConvex(m) it is
// G² (1 + log T) / 2m.
func (l *OGD) Bound() float64 {
	switch s := l.steps; {
	case l.rounds == 0:
		return 0
	case s.kind == anytime && s.given == 0:
		return (s.scale + 0.5/s.scale) * s.largest * l.diameter * math.Sqrt(l.rounds)
	case s.kind == stronglyConvex:
		return s.largest * s.largest * (1 + math.Log(l.rounds)) * s.scale / 2
	}
	return l.steps.regularizerTerm(l.diameter*l.diameter/2) + l.stability
}
