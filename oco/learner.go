// Package oco is online convex optimisation. In each round a learner plays a point of a convex [Set]
// and then suffers a convex [Loss]. Its regret is its total loss less that of the best fixed point in
// hindsight, and every learner reports the bound that its theorem puts on it.
//
// A learner's type says what it may know of the loss: a gradient ([GradientLearner]), the value alone
// ([Bandit]), or the whole function ([Leader]). docs/theory.md derives the bounds.
package oco

import "example.com/backtest/internal/vec"

// A Learner plays points, starting from the centre of its set.
type Learner interface {
	// Set returns the set that the learner plays.
	Set() Set
	// Point returns the point for the coming round. The learner goes on owning the slice.
	Point() []float64
	// Bound returns a bound on the regret so far, or +Inf if there is none.
	Bound() float64
	// Track declares the learner's state, for a caller that adds and removes coordinates of a
	// [Simplex] between rounds. Bound then holds only for [OGD].
	Track(t Tracker)
}

// A GradientLearner sees each loss's gradient at the point that it played.
type GradientLearner interface {
	Learner
	// Descend takes what [Loss.Gradient] returns.
	Descend(g Gradient, length float64)
}

// A Tracker resizes slices when coordinates come and go.
type Tracker interface {
	// TrackWeights keeps a slice on the simplex.
	TrackWeights(weights *[]float64)
	// TrackScores gives a new coordinate the mean of the others.
	TrackScores(scores *[]float64)
	// OnChange calls f after the slices declared so far have been resized.
	OnChange(f func())
}

// iterate is the state that all learners share.
type iterate struct {
	set    Set
	point  []float64
	rounds float64
}

func startAt(set Set) iterate { return iterate{set: set, point: center(set)} }

func center(set Set) []float64 {
	x := make([]float64, set.Dim())
	set.Center(x)
	return x
}

// Set implements [Learner].
func (it *iterate) Set() Set { return it.set }

// Point implements [Learner].
func (it *iterate) Point() []float64 { return it.point }

// Track implements [Learner].
func (it *iterate) Track(t Tracker) { t.TrackWeights(&it.point) }

// An Average is the running mean of points. When a learner descends unbiased noisy gradients of one
// function, the mean of its points is, in expectation, within Bound over the number of rounds of that
// function's minimum. The zero value is ready to use.
type Average struct {
	sum   []float64
	count float64
}

// Add includes a point.
func (a *Average) Add(x []float64) {
	if a.sum == nil {
		a.sum = make([]float64, len(x))
	}
	vec.AddScaled(a.sum, a.sum, x, 1, 0)
	a.count++
}

// Mean returns the mean so far.
func (a *Average) Mean() []float64 {
	mean := make([]float64, len(a.sum))
	vec.Scale(mean, a.sum, 1/a.count)
	return mean
}
