package oco

import (
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A Total is the sum of all the losses so far, as a function on a set.
type Total interface {
	// Minimize writes the point that minimises the sum plus ridge/2 times the squared distance from the
	// set's centre. It returns a certified bound on how far above the minimum that point is.
	Minimize(dst []float64, ridge float64) (gap float64)
}

// Leader plays the best point for all the losses so far: follow the leader with no ridge, and follow
// the regularised leader with one.
type Leader struct {
	iterate
	ridge, bound float64
}

// NewLeader returns the learner.
func NewLeader(set Set, ridge float64) *Leader {
	return &Leader{iterate: startAt(set), ridge: ridge, bound: ridge / 2 * set.Diameter() * set.Diameter()}
}

// Follow takes the round's loss, and the total that includes it.
func (l *Leader) Follow(latest Loss, total Total) {
	l.bound += latest.Value(l.point)
	l.bound += total.Minimize(l.point, l.ridge)
	l.bound -= latest.Value(l.point)
}

// Bound implements [Learner]. It is what the learner lost by being a round behind the leader, so it
// is small only if the leader moves little.
func (l *Leader) Bound() float64 { return l.bound }

// LinearTotal is a sum of [Linear] losses.
type LinearTotal struct {
	Set Set
	// Cost is the sum of the costs.
	Cost Linear
}

// Add includes a loss.
func (t *LinearTotal) Add(cost Linear) {
	if t.Cost == nil {
		t.Cost = make(Linear, len(cost))
	}
	vec.AddScaled(t.Cost, t.Cost, cost, 1, 0)
}

// Minimize implements [Total].
func (t *LinearTotal) Minimize(dst []float64, ridge float64) (gap float64) {
	if ridge == 0 {
		t.Set.Cheapest(dst, t.Cost)
		return 0
	}
	t.Set.Center(dst)
	t.Set.Step(dst, dst, t.Cost, -1/ridge)
	return 0
}

// LogTotal is a sum of [Log] losses on the simplex, or within limits.
type LogTotal struct {
	// Payoffs holds a row for each loss. Between calls of Minimize it may only grow, unless Reset is called.
	Payoffs []float64
	// Limits is nil for the whole simplex.
	Limits *simplex.Limits

	solver simplex.Solver
}

// Reset forgets the work done on earlier payoffs.
func (t *LogTotal) Reset() { t.solver.Reset() }

// Minimize implements [Total].
func (t *LogTotal) Minimize(dst []float64, ridge float64) (gap float64) {
	t.solver.Ridge, t.solver.Limits = ridge, t.Limits
	best := t.solver.Extend(t.Payoffs, len(dst))
	copy(dst, best.Weights)
	return best.Gap
}
