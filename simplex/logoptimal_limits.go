package simplex

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/internal/vec"
)

// Within limits, a Solver works in rounds. The vertex at which the tangent plane is highest certifies the weights, and
// Newton's method then moves those that differ from the vertex's. The others stay on their bounds, and are one more
// column of the working set, however many they are.

// within is a Solver's state under limits.
type within struct {
	vertex  []float64
	moving  []bool
	staying []float64 // the weights, with 0 for those that move
	mix     []float64 // the same, over their weight in the working set, as its column was made
	split   []float64 // the weights, shared equally among columns that agree
	limits  Limits    // on the working set
	shift   float64   // what a [SignedSolver] adds to every gain
}

// stayingID stands in the working set for the assets that stay. It comes first.
const stayingID = -1

// startWithin moves from the centre to the vertex that the gradient there points to, unless there are no rows.
func (s *Solver) startWithin() {
	if s.count() > 0 {
		s.findVertex()
		copy(s.weights, s.within.vertex)
	}
	s.within.mix = append(s.within.mix[:0], s.weights...)
	s.within.moving = vec.Resize(s.within.moving, len(s.weights))
	s.set.truncate(0)
	s.set.add(stayingID, 1)
}

func (s *Solver) solveWithin(tolerance float64) Solution {
	s.newton.quadratic.Limits = &s.within.limits
	gap := s.certifyWithin()
	for round, stalls := 0, 0; !(gap <= tolerance) && stalls < 3 && round < 100+2*len(s.weights); round++ {
		s.chooseMoving(tolerance)
		grew := s.reviseWithin()
		s.set.gather(s)
		s.newton.rows = 0 // the columns may have changed
		s.newton.maximize(&s.set, nil, s.Ridge, tolerance)
		for j, i := range s.set.assets[1:] {
			s.weights[i] = s.set.weights[1+j]
		}
		s.differentiate(0)
		before := gap
		gap = s.certifyWithin()
		if !grew && !(gap < before/2) || s.newton.stuck {
			stalls++ // what remains is rounding
		}
	}
	if s.Ridge == 0 && !s.Limits.isSigned() {
		s.within.split = append(s.within.split[:0], s.weights...)
		s.splitAmongDuplicates(s.within.split)
		if s.Limits.Contains(s.within.split) {
			return Solution{s.within.split, gap}
		}
	}
	return Solution{s.weights, gap}
}

// findVertex sets the slopes, and the vertex at which the tangent plane is highest.
func (s *Solver) findVertex() {
	vec.AddScaled(s.slopes, s.gradient, s.weights, -s.Ridge, 0)
	vec.Scale(s.scratch, s.slopes, -1)
	s.within.vertex = vec.Resize(s.within.vertex, len(s.weights))
	s.Limits.Cheapest(s.within.vertex, s.scratch)
}

// certifyWithin returns the most that the tangent plane gains within the limits.
func (s *Solver) certifyWithin() (gap float64) {
	s.findVertex()
	return rise(s.slopes, s.weights, s.within.vertex)
}

// rise returns slopes·(to - from), or 0 if that is less. The slope of a weight that stays may be infinite.
func rise(slopes, from, to []float64) (sum float64) {
	for i, slope := range slopes {
		if to[i] != from[i] {
			sum += slope * (to[i] - from[i])
		}
	}
	return max(sum, 0)
}

// chooseMoving marks the weights that differ from the vertex's. Under loose limits a vertex has few assets, so it also
// marks the best few that could rise, and are steeper than every weight that is on no bound.
func (s *Solver) chooseMoving(tolerance float64) {
	w, l := &s.within, s.Limits
	for i, weight := range s.weights {
		w.moving[i] = weight != w.vertex[i] || l.Min[i] < weight && weight < l.Max[i]
	}
	if !l.isSigned() {
		s.chooseSteepest(0, len(s.weights), 1, l.Max, tolerance)
		return
	}
	n := s.table.signed.Long.assets
	s.chooseSteepest(0, n, 1, l.Max, tolerance)
	s.chooseSteepest(n, 2*n, -1, l.Min, tolerance)
}

// chooseSteepest marks those best few among a run of weights, which grow in a direction, 1 or -1, toward some bounds.
func (s *Solver) chooseSteepest(from, to int, direction float64, bounds []float64, tolerance float64) {
	w, l := &s.within, s.Limits
	steepest, free := math.Inf(-1), 0
	vec.Fill(s.scratch, math.Inf(-1))
	for i := from; i < to; i++ {
		if weight := s.weights[i]; l.Min[i] < weight && weight < l.Max[i] {
			steepest = max(steepest, direction*s.slopes[i])
			free++
		} else if !w.moving[i] && direction*weight < direction*bounds[i] {
			s.scratch[i] = direction * s.slopes[i]
		}
	}
	if free > 0 {
		for _, i := range s.set.best(s.scratch, steepest+tolerance, free) {
			w.moving[i] = true
		}
	}
}

// reviseWithin makes the working set of the staying assets' column and the moving assets, and the limits on that set.
// It reports whether any asset joined.
func (s *Solver) reviseWithin() (grew bool) {
	w, set := &s.within, &s.set
	set.drop(func(j int) bool { return j > 0 && !w.moving[set.assets[j]] })
	w.staying = append(w.staying[:0], s.weights...)
	for i, moves := range w.moving {
		if !moves {
			continue
		}
		w.staying[i] = 0
		if !slices.Contains(set.assets, i) {
			set.add(i, s.weights[i])
			grew = true
		}
	}
	total := vec.Sum(w.staying)
	if s.Limits.isSigned() {
		total = 1 // signed weights may add up to 0
	}
	set.weights[0] = total
	if total > tinyGain {
		vec.Scale(s.scratch, w.staying, 1/total)
		if !slices.Equal(s.scratch, w.mix) {
			copy(w.mix, s.scratch)
			set.filled[0] = 0
		}
	}

	l := &w.limits
	s.Limits.around(l, set.assets[1:], w.staying)
	l.Min, l.Max = slices.Insert(l.Min, 0, total), slices.Insert(l.Max, 0, total)
	for _, g := range l.Groups {
		for j := range g.Assets {
			g.Assets[j]++
		}
	}
	return grew
}

// column writes the relatives of a member of the working set in the rows from one on.
func (s *Solver) column(dst []float64, id, from int) {
	if id == stayingID {
		s.table.dots(dst, s.scratch, s.within.mix, from)
		if s.within.shift != 0 {
			floats.AddConst(s.within.shift, dst)
		}
	} else {
		s.table.column(dst, id, from)
	}
}
