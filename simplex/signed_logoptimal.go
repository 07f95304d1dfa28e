package simplex

import (
	"math"

	"example.com/backtest/internal/vec"
)

// A SignedSolver finds the signed weights that maximise the sum of the logarithms of a [SignedTable]'s gains, each time
// starting from its last answer. It runs a [Solver] on the parts of a [Split], so the gap comes from the tangent plane
// in the parts. A Solution's weights last until the next call.
type SignedSolver struct {
	// Set and the number of assets must stay the same from call to call.
	Set Signed

	split   Split
	solver  Solver
	weights []float64
	ruined  bool
}

// Solve returns the optimum. If every portfolio has a gain of 0 or less in some row, it returns any of them, with
// a gap of 0. The gap is +Inf if it found neither a portfolio that survives nor a proof that none does.
func (s *SignedSolver) Solve(table SignedTable) Solution {
	s.solver.table.rows = 0
	clear(s.solver.set.filled)
	return s.Extend(table)
}

// Extend is Solve for rows that begin with the rows of the last call, and reuses its work on them.
func (s *SignedSolver) Extend(table SignedTable) Solution {
	inner := &s.solver
	known := inner.count()
	inner.table = table.byParts()
	if inner.Limits == nil {
		s.start(table.Long.assets)
	}
	inner.set.gather(inner)
	var gap float64
	s.ruined = false
	if worst := s.worstGain(); worst < leastGain {
		s.ruined, gap = s.escapeRuin(worst)
		known = 0
	}
	if !s.ruined {
		inner.differentiate(known)
		gap = inner.solveWithin(inner.tolerance()).Gap
	}
	join(s.weights, inner.weights)
	return Solution{s.weights, gap}
}

// LogWealth returns the objective at the last solution, which is -Inf after ruin.
func (s *SignedSolver) LogWealth() float64 {
	if s.ruined {
		return math.Inf(-1)
	}
	return s.solver.LogWealth()
}

// Gradient returns the gradient of the log wealth with respect to the long parts at the last solution, less a
// constant. It is valid until the next call.
func (s *SignedSolver) Gradient() []float64 { return s.solver.gradient[:len(s.weights)] }

// start goes to the vertex with the highest mean gain, or to the most even weights if there are no rows.
func (s *SignedSolver) start(n int) {
	inner := &s.solver
	s.split.Reset(s.Set, n)
	s.weights = make([]float64, n)
	s.split.Project(s.weights)
	inner.Limits = &s.split.limits
	inner.resize(inner.table.assets)
	copy(inner.weights, s.split.divide(s.weights))
	for from := 0; from < inner.count(); from += block {
		gains := inner.set.buffer[:min(block, inner.count()-from)]
		copy(gains, ones[:])
		inner.accumulate(inner.gradient, from, gains)
	}
	inner.startWithin()
}

func (s *SignedSolver) worstGain() float64 {
	set, worst := &s.solver.set, math.Inf(1)
	for from := 0; from < set.rows; from += block {
		_, least, _ := vec.Range(set.gains(set.weights, from))
		worst = min(worst, least)
	}
	return worst
}

// leastGain is the gain under which a row may be a total loss but for rounding.
const leastGain = 1e-13

// escapeRuin looks for weights whose gains g are all positive, by the method of centres. It maximises Σ log(g + shift)
// for ever smaller shifts, each of which leaves the last answer's terms defined.
//
// At such a maximum, with y = 1 / (g + shift), no portfolio has Σ y g above rows + gap - shift Σ y. If that is negative,
// every portfolio has a negative gain. If the least g + shift vanishes first, none has more than rounding to spare.
func (s *SignedSolver) escapeRuin(worst float64) (ruined bool, gap float64) {
	inner, set := &s.solver, &s.solver.set
	defer s.setShift(0)
	shift := 0.1 - 2*worst
	for range 1000 {
		s.setShift(shift)
		inner.differentiate(0)
		bound := float64(inner.count()) + inner.solveWithin(1e-6).Gap
		margin := s.worstGain()
		if margin-shift >= leastGain {
			return false, 0
		}
		for from := 0; from < set.rows; from += block {
			inverses := set.gains(set.weights, from)
			invert(inverses)
			sum := vec.Sum(inverses)
			bound -= shift * sum
		}
		if bound < -1e-6 || margin < leastGain {
			return true, 0
		}
		shift -= 0.9 * margin
	}
	return true, math.Inf(1)
}

func (s *SignedSolver) setShift(shift float64) {
	inner := &s.solver
	inner.within.shift, inner.set.filled[0] = shift, 0
	inner.set.gather(inner)
}
