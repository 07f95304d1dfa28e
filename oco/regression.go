package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// A Penalty returns what a prediction costs, and the slope of that cost. It is convex in the prediction.
type Penalty func(prediction, target float64) (cost, slope float64)

// Squared is half the squared error.
func Squared(prediction, target float64) (cost, slope float64) {
	miss := prediction - target
	return miss * miss / 2, miss
}

// Absolute is the absolute error.
func Absolute(prediction, target float64) (cost, slope float64) {
	return math.Abs(prediction - target), sign(prediction - target)
}

// Huber is [Squared] for errors up to delta, and goes on in a straight line.
func Huber(delta float64) Penalty {
	return func(prediction, target float64) (cost, slope float64) {
		miss := prediction - target
		slope = min(max(miss, -delta), delta)
		return slope * (miss - slope/2), slope
	}
}

// Logistic is log(1 + exp(-y prediction)), where the class y is the sign of the target.
func Logistic(prediction, target float64) (cost, slope float64) {
	y := sign(target)
	margin := y * prediction
	small := math.Exp(-math.Abs(margin))
	wrong := 1 / (1 + small)
	if margin > 0 {
		wrong *= small
	}
	return max(-margin, 0) + math.Log1p(small), -y * wrong
}

func sign(x float64) float64 {
	if x == 0 {
		return 0
	}
	return math.Copysign(1, x)
}

// Regression is the mean penalty of the linear predictions x·features on one or more examples.
type Regression struct {
	Penalty Penalty
	// Features holds the first feature of every example, then the second, and so on.
	Features []float64
	Targets  []float64

	perExample, gradient []float64
}

// Predict writes each example's prediction.
func (f *Regression) Predict(dst, x []float64) {
	clear(dst)
	vec.Combine(dst, x, f.Features, len(dst))
}

// Value implements [Loss].
func (f *Regression) Value(x []float64) float64 {
	f.perExample = vec.Resize(f.perExample, len(f.Targets))
	f.Predict(f.perExample, x)
	var total float64
	for i, prediction := range f.perExample {
		cost, slope := f.Penalty(prediction, f.Targets[i])
		total += cost
		f.perExample[i] = slope
	}
	return total / float64(len(f.Targets))
}

// Gradient implements [Loss].
func (f *Regression) Gradient(x []float64) (Gradient, float64) {
	f.Value(x) // leaves each example's slope in perExample
	f.gradient = vec.Resize(f.gradient, len(x))
	vec.Dots(f.gradient, f.perExample, f.Features, len(f.Targets))
	scale := 1 / float64(len(f.Targets))
	return Gradient{scale, f.gradient}, scale * norm(f.gradient)
}
