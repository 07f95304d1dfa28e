package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// A Loss is a convex function.
type Loss interface {
	Value(x []float64) float64
	// Gradient returns a subgradient, which lasts until the next call, and its Euclidean length.
	Gradient(x []float64) (g Gradient, length float64)
}

// A Gradient is the vector Scale times Direction. The gradient of most losses is a multiple of their
// data, so this form spares writing it out. (A third field would push it out of registers.)
type Gradient struct {
	Scale     float64
	Direction []float64
}

// Linear is the loss cost·x.
type Linear []float64

// Value implements [Loss].
func (cost Linear) Value(x []float64) float64 { return vec.Dot(cost, x) }

// Gradient implements [Loss].
func (cost Linear) Gradient([]float64) (Gradient, float64) { return Gradient{1, cost}, norm(cost) }

// Log is the loss -log(Payoffs·x) on the simplex, for payoffs that are not negative.
type Log struct {
	Payoffs []float64
	// Saturated is set, and stays set, once a gradient has been too steep to represent and was cut
	// down. No bound holds from then on.
	Saturated bool

	rescaled []float64
}

// Value implements [Loss].
func (f *Log) Value(x []float64) float64 { return -vec.Log(vec.Dot(f.Payoffs, x)) }

// Gradient implements [Loss].
func (f *Log) Gradient(x []float64) (Gradient, float64) {
	gain, _, squares := vec.Moments(x, f.Payoffs, 0)
	if gain > 1e-50 && squares < 1e100 {
		inverse := 1 / gain
		return Gradient{-inverse, f.Payoffs}, math.Sqrt(squares) * inverse
	}
	return f.extremeGradient(x)
}

// extremeGradient first divides the payoffs by the largest. That leaves the gradient the same, and avoids overflow.
func (f *Log) extremeGradient(x []float64) (Gradient, float64) {
	const leastGain = 1e-100
	f.rescaled = vec.Resize(f.rescaled, len(x))
	_, _, top := vec.Range(f.Payoffs)
	for i, payoff := range f.Payoffs {
		f.rescaled[i] = 1 // nothing can be learnt where all payoffs are zero
		if top > 0 {
			f.rescaled[i] = payoff / top
		}
	}
	gain, _, squares := vec.Moments(x, f.rescaled, 0)
	f.Saturated = f.Saturated || gain < leastGain || top == 0
	inverse := 1 / max(gain, leastGain)
	return Gradient{-inverse, f.rescaled}, math.Sqrt(squares) * inverse
}

// Regularized is Loss plus Strength/2 times the squared distance from Center, which makes it
// Strength-strongly convex.
type Regularized struct {
	Loss     Loss
	Strength float64
	Center   []float64

	buffer []float64
}

func (f *Regularized) offset(x []float64) []float64 {
	f.buffer = vec.Resize(f.buffer, len(x))
	vec.AddScaled(f.buffer, x, f.Center, -1, 0)
	return f.buffer
}

// Value implements [Loss].
func (f *Regularized) Value(x []float64) float64 {
	offset := f.offset(x)
	return f.Loss.Value(x) + f.Strength/2*vec.Dot(offset, offset)
}

// Gradient implements [Loss].
func (f *Regularized) Gradient(x []float64) (Gradient, float64) {
	inner, _ := f.Loss.Gradient(x)
	sum := f.offset(x)
	vec.Scale(sum, sum, f.Strength)
	vec.AddScaled(sum, sum, inner.Direction, inner.Scale, 0)
	return Gradient{1, sum}, norm(sum)
}
