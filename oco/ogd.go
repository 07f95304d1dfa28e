package oco

import "math"

// OGD is online gradient descent (Zinkevich 2003): x ← P(x - eta g), where P projects onto the set.
type OGD struct {
	iterate
	diameter  float64
	steps     stepper
	stability float64 // Σ eta |g|² / 2
	stretches float64 // Σ D² / 2 eta, with a term for each time that coordinates were added or removed
}

// NewOGD returns the learner.
func NewOGD(set Set, schedule Schedule) *OGD {
	return &OGD{iterate: startAt(set), diameter: set.Diameter(), steps: stepper{Schedule: schedule}}
}

// Descend implements [GradientLearner].
func (l *OGD) Descend(g Gradient, length float64) {
	l.rounds++
	eta := l.steps.next(l.rounds, l.diameter, length)
	l.stability += eta * length * length / 2
	l.set.Step(l.point, l.point, g.Direction, -eta*g.Scale)
}

// Bound implements [Learner]. With Anytime(1) it is 1.5 G D sqrt T, with Adaptive(1) it is D sqrt(2 S), and
// with StronglyConvex(m) it is G² (1 + log T) / 2m. It holds against a point that moves whenever the
// coordinates change, and each such change adds D² / 2 eta.
func (l *OGD) Bound() float64 { return l.stretches + l.fixedBound() }

func (l *OGD) fixedBound() float64 {
	switch s := l.steps; {
	case l.rounds == 0:
		return 0
	case s.kind == anytime && s.given == 0:
		return (s.scale + 0.5/s.scale) * s.largest * l.diameter * math.Sqrt(l.rounds)
	case s.kind == adaptive:
		return (s.scale + 1/s.scale) * s.largest * l.diameter / math.Sqrt2
	case s.kind == stronglyConvex:
		return s.largest * s.largest * (1 + math.Log(l.rounds)) * s.scale / 2
	}
	return l.steps.regularizerTerm(l.diameter*l.diameter/2) + l.stability
}

// Curvature returns how strongly convex Bound assumes the losses to be.
func (l *OGD) Curvature() float64 {
	if l.steps.kind == stronglyConvex {
		return 1 / l.steps.scale
	}
	return 0
}

// Track implements [Learner].
func (l *OGD) Track(t Tracker) {
	l.iterate.Track(t)
	t.OnChange(func() { l.stretches += l.steps.regularizerTerm(l.diameter * l.diameter / 2) })
}
