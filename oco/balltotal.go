package oco

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// BallTotal is a sum of any convex losses, smooth or not, on a ball of up to a few dozen coordinates.
type BallTotal struct {
	Ball   Ball
	Losses []Loss
}

// Value returns the sum of the losses.
func (t *BallTotal) Value(x []float64) (sum float64) {
	for _, f := range t.Losses {
		sum += f.Value(x)
	}
	return sum
}

// Minimize implements [Total] by the ellipsoid method: the minimum stays inside an ellipsoid that each
// gradient cuts in half, and the tangent's lowest value on it bounds the minimum from below.
func (t *BallTotal) Minimize(dst []float64, ridge float64) (gap float64) {
	n := t.Ball.Coordinates
	e := ellipsoid{center: make([]float64, n), axes: make([]float64, n*n)}
	for i := range n {
		e.axes[i*n+i] = t.Ball.Radius
	}
	best, floor := math.Inf(1), math.Inf(-1)
	for range 200 * (n + 1) * (n + 1) {
		x := e.center
		if norm(x) > t.Ball.Radius {
			e.cut(slices.Clone(x))
			continue
		}
		value := t.Value(x) + ridge/2*vec.Dot(x, x)
		slope := make([]float64, n)
		vec.Scale(slope, x, ridge)
		for _, f := range t.Losses {
			g, _ := f.Gradient(x)
			vec.AddScaled(slope, slope, g.Direction, g.Scale, 0)
		}
		if value < best {
			best = value
			copy(dst, x)
		}
		floor = max(floor, value-e.cut(slope))
		if best-floor <= 1e-11*(1+math.Abs(best)) {
			break
		}
	}
	return max(best-floor, 0)
}

// An ellipsoid is the points center + Σ u_j axis j for |u| <= 1. Keeping axes rather than their Gram
// matrix keeps it an ellipsoid under rounding.
type ellipsoid struct{ center, axes []float64 }

// cut replaces the ellipsoid by the smallest one around the half on which slope·x is lower than at the centre.
// It returns how far slope·x fell below its value at the centre, at most, on the old ellipsoid.
func (e *ellipsoid) cut(slope []float64) (depth float64) {
	n := len(e.center)
	unit, along := make([]float64, n), make([]float64, n)
	vec.Dots(unit, slope, e.axes, n)
	depth = norm(unit)
	if depth == 0 {
		return 0
	}
	vec.Scale(unit, unit, 1/depth)
	vec.Combine(along, unit, e.axes, n)
	dim := float64(n)
	vec.AddScaled(e.center, e.center, along, -1/(dim+1), 0)
	widen, narrow := 1.0, dim/(dim+1)
	if n > 1 {
		widen = dim / math.Sqrt(dim*dim-1)
	}
	vec.Scale(e.axes, e.axes, widen)
	for j, u := range unit {
		axis := e.axes[j*n:][:n]
		vec.AddScaled(axis, axis, along, (narrow-widen)*u, 0)
	}
	return depth
}
