package oco

import (
	"math"
	"math/bits"
)

// A Schedule gives step sizes that never increase. Below, D is the set's diameter and G the largest
// gradient norm so far, the current one included.
type Schedule struct {
	kind    scheduleKind
	scale   float64
	horizon float64
	given   float64 // replaces G if positive
}

type scheduleKind int

const (
	anytime scheduleKind = iota
	fixedHorizon
	doubling
	adaptive
	constant
	stronglyConvex
)

// Anytime steps by scale D / (G sqrt t) in round t.
func Anytime(scale float64) Schedule { return Schedule{kind: anytime, scale: scale} }

// FixedHorizon steps by scale D / (G sqrt rounds), for a known number of rounds.
func FixedHorizon(scale float64, rounds int) Schedule {
	return Schedule{kind: fixedHorizon, scale: scale, horizon: float64(rounds)}
}

// Doubling starts [FixedHorizon] again in rounds 1, 2, 4 and so on, for that many rounds. The learner
// keeps what it has learnt.
func Doubling(scale float64) Schedule { return Schedule{kind: doubling, scale: scale} }

// Adaptive steps by scale D / sqrt(2 S), where S sums the squared norms of the gradients so far. It takes
// no step while S is at most 1e-20, which may be rounding alone.
func Adaptive(scale float64) Schedule { return Schedule{kind: adaptive, scale: scale} }

// Constant steps by eta.
func Constant(eta float64) Schedule { return Schedule{kind: constant, scale: eta} }

// StronglyConvex steps by 1 / (m t). [OGD]'s bound then assumes that every loss is m-strongly convex.
func StronglyConvex(m float64) Schedule { return Schedule{kind: stronglyConvex, scale: 1 / m} }

// WithGradientBound uses g in place of G. Bounds hold even if gradients turn out larger.
func (s Schedule) WithGradientBound(g float64) Schedule {
	s.given = g
	return s
}

// A stepper follows a schedule through the rounds.
type stepper struct {
	Schedule
	largest float64 // G, or sqrt S
	squares float64 // S
	eta     float64 // the last step, or 0 while every gradient has been zero
}

// next returns the step of round t.
func (s *stepper) next(t, diameter, gradient float64) float64 {
	if s.kind == adaptive {
		s.squares += gradient * gradient
		if s.squares > 1e-20 {
			s.largest = math.Sqrt(s.squares)
			s.eta = s.scale * diameter / (math.Sqrt2 * s.largest)
		}
		return s.eta
	}
	if gradient > s.largest {
		s.largest = gradient
	}
	switch {
	case s.largest == 0:
	case s.kind == constant:
		s.eta = s.scale
	case s.kind == stronglyConvex:
		s.eta = s.scale / t
	case s.given > 0:
		s.eta = s.scale * diameter / math.Sqrt(s.span(t)) / s.given
	default:
		s.eta = s.scale * diameter / math.Sqrt(s.span(t)) / s.largest
	}
	return s.eta
}

// span returns the number of rounds that the step of round t is tuned for.
func (s *stepper) span(t float64) float64 {
	switch s.kind {
	case fixedHorizon:
		return s.horizon
	case doubling:
		return float64(uint64(1) << (bits.Len64(uint64(t)) - 1))
	}
	return t
}

// regularizerTerm returns spread / eta, the bound's term for a regulariser that varies by spread.
func (s *stepper) regularizerTerm(spread float64) float64 {
	if s.largest == 0 || spread == 0 {
		return 0
	}
	return spread / s.eta
}
