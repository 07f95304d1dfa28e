package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// A Solution is a log-optimal portfolio.
type Solution struct {
	Weights []float64
	// Gap is the certificate: no portfolio's objective is higher by more than this.
	Gap float64
}

// LogOptimal returns the portfolio x that maximises Σ log(row·x) over rows of n price relatives
// each: the best constant-rebalanced portfolio. Assets whose columns agree share their weight
// equally, rows of zeros are ignored, and no rows give equal weights.
func LogOptimal(rows []float64, n int) Solution { return new(Solver).Solve(rows, n) }

// LogWealth returns Σ log(row·weights).
func LogWealth(rows, weights []float64) float64 {
	return NewTable(len(weights)).Append(nil, rows).LogWealth(weights)
}

// A Solver finds log-optimal portfolios one after another, starting each from the last. The optimum
// holds few assets, so it runs Newton's method on a small working set, and reads all the columns only
// to certify the answer or to find assets to add. A Solution's weights last until the next call.
// The zero value is ready to use.
type Solver struct {
	// Ridge subtracts Ridge/2 times the squared distance from equal weights from the objective.
	Ridge float64
	// Limits, unless it is nil, takes the place of the simplex.
	Limits *Limits

	table            Table
	dense            [1]section // so that Solve and Extend allocate nothing
	set              workingSet
	newton           newton
	screen           *screen   // nil until a table needs it
	gradient         []float64 // of the log wealth, less the number of rows
	slopes           []float64 // the gradient with the ridge, relative to the portfolio's own
	partial, scratch []float64
	weights          []float64
	within           within
}

// block is how many rows are worked on at once, so that they stay in the nearest cache.
const block = 256

// tinyGain stands in for a gain of zero, so that its reciprocal is finite.
const tinyGain = 1e-308

// Reset forgets the last solution.
func (s *Solver) Reset() { s.table.assets = 0 }

// Solve is [LogOptimal].
func (s *Solver) Solve(rows []float64, n int) Solution { return s.SolveTable(s.tableOf(rows, n)) }

// Extend is Solve for rows that begin with the rows of the last call, and reuses its work on them.
func (s *Solver) Extend(rows []float64, n int) Solution { return s.ExtendTable(s.tableOf(rows, n)) }

func (s *Solver) tableOf(rows []float64, n int) Table {
	return Table{assets: n, sections: s.dense[:0]}.Append(nil, rows)
}

// SolveTable is Solve for assets that may come and go.
func (s *Solver) SolveTable(table Table) Solution {
	s.table.rows = 0
	s.set.forgetRows()
	return s.ExtendTable(table)
}

// ExtendTable is Extend for assets that may come and go.
func (s *Solver) ExtendTable(table Table) Solution {
	n := table.assets
	known := s.table.rows
	cold := table.assets != s.table.assets
	s.table = table
	if cold || !s.Limits.Contains(s.weights) {
		s.resize(n)
		s.start()
		known = 0
	}
	if known == 0 {
		s.newton.rows, s.screen = 0, nil
	}
	s.set.gather(s)
	s.differentiate(known)

	tolerance := s.tolerance()
	if s.Limits != nil {
		return s.solveWithin(tolerance)
	}
	gap := s.certify()
	for stalls := 0; gap > tolerance && stalls < 3; {
		grew := s.set.revise(s.slopes, tolerance)
		s.set.gather(s)
		s.newton.maximize(&s.set, s.gradient, s.Ridge, tolerance)
		s.differentiate(0)
		before := gap
		gap = s.certify()
		if !grew && !(gap < before/2) || s.newton.stuck {
			stalls++ // what remains is rounding
		}
	}
	s.set.scatter(s.weights)
	if s.Ridge == 0 {
		s.splitAmongDuplicates(s.weights)
	}
	return Solution{s.weights, gap}
}

// LogWealth returns Σ log(row·weights) for the last solution, faster than the function of that name.
func (s *Solver) LogWealth() (logWealth float64) {
	if f := s.screen; f != nil && len(f.inverses) == s.count() {
		if _, least, most := vec.Range(f.inverses); least > 1e-300 && most < 1e300 {
			return -vec.LogProduct(f.inverses)
		}
	}
	for from := 0; from < s.count(); from += block {
		logWealth += vec.LogProduct(s.set.gains(s.set.weights, from))
	}
	return logWealth
}

// Gradient returns the gradient of the log wealth at the last solution, less a constant. It is valid until the next
// call.
func (s *Solver) Gradient() []float64 {
	if s.screen != nil {
		s.differentiateInto(s.gradient, 0)
	}
	return s.gradient
}

func (s *Solver) count() int { return s.table.rows }

// tolerance returns the gap at which the search stops.
func (s *Solver) tolerance() float64 { return min(1e-14*max(float64(s.count()), s.Ridge), 1e-10) }

func (s *Solver) resize(n int) {
	s.gradient, s.slopes = vec.Resize(s.gradient, n), vec.Resize(s.slopes, n)
	s.partial = vec.Resize(s.partial, n)
	s.scratch = vec.Resize(s.scratch, n)
	s.weights = vec.Resize(s.weights, n)
}

// start spreads the weight over the assets whose gradient at equal weights is highest.
func (s *Solver) start() {
	s.Limits.Center(s.weights)
	clear(s.gradient)
	for from := 0; from < s.count(); from += block {
		gains := s.set.buffer[:min(block, s.count()-from)]
		s.table.dots(gains, s.scratch, s.weights, from)
		s.accumulate(s.gradient, from, gains)
	}
	if s.Limits != nil {
		s.startWithin()
	} else {
		s.set.restart(s.gradient)
	}
}

// differentiate brings the gradient up to date, given that it holds for the first known rows.
func (s *Solver) differentiate(known int) {
	if s.screens(known) {
		s.screenGradient(known)
	} else {
		s.differentiateInto(s.gradient, known)
	}
}

func (s *Solver) differentiateInto(gradient []float64, known int) {
	if known == 0 {
		clear(gradient)
	}
	for from := known / block * block; from < s.count(); from += block {
		first := max(from, known)
		s.accumulate(gradient, first, s.set.gains(s.set.weights, from)[first-from:])
	}
}

var ones = func() (all [block]float64) {
	vec.Fill(all[:], 1)
	return all
}()

func invert(gains []float64) {
	for ; len(gains) > block; gains = gains[block:] {
		invert(gains[:block])
	}
	vec.Quotient(gains, ones[:], gains, tinyGain)
}

// accumulate adds row/gain - 1 to the gradient for a block of rows. Subtracting the 1 in each block, and not at the
// end, keeps the sum and its rounding error small. It overwrites gains.
func (s *Solver) accumulate(gradient []float64, from int, gains []float64) {
	invert(gains)
	vec.Fill(s.partial, -float64(len(gains)))
	s.table.combine(s.partial, s.scratch, gains, from)
	vec.AddScaled(gradient, gradient, s.partial, 1, 0)
}

// certify sets the slopes, and returns the largest. The objective is concave, so its tangent plane,
// which is highest at a vertex, bounds what is left to gain.
func (s *Solver) certify() (gap float64) {
	copy(s.slopes, s.gradient)
	var own float64
	for j, i := range s.set.assets {
		if weight := s.set.weights[j]; weight > 0 {
			s.slopes[i] -= s.Ridge * weight
			own += weight * s.slopes[i]
		}
	}
	for i := range s.slopes {
		s.slopes[i] -= own
	}
	_, _, gap = vec.Range(s.slopes)
	return max(gap, 0)
}

// splitAmongDuplicates splits weight equally among columns that agree, so that the answer is unique.
func (s *Solver) splitAmongDuplicates(weights []float64) {
	// Such columns have the same slope, and the same first relative.
	near, least := 1e-10*float64(s.count()), math.Inf(1)
	for i, weight := range weights {
		if weight != 0 && s.slopes[i] < least {
			least = s.slopes[i]
		}
	}
	open, firsts := s.set.scratch[:0], s.partial
	clear(firsts)
	for i, slope := range s.slopes {
		if slope >= least-near {
			open = append(open, i)
			s.table.column(firsts[i:][:min(s.count(), 1)], i, 0)
		}
	}
	s.set.scratch = open
	for len(open) > 1 {
		held := slices.IndexFunc(open, func(i int) bool { return weights[i] != 0 })
		if held < 0 {
			return
		}
		open[0], open[held] = open[held], open[0]
		i, count, joint := open[0], 1, weights[open[0]]
		for k := 1; k < len(open); k++ { // its duplicates move to the front
			if j := open[k]; agree(firsts[i], firsts[j]) && math.Abs(s.slopes[j]-s.slopes[i]) <= near && s.sameColumn(i, j) {
				open[count], open[k] = j, open[count]
				count, joint = count+1, joint+weights[j]
			}
		}
		for _, j := range open[:count] {
			weights[j] = joint / float64(count)
		}
		open = open[count:]
	}
}

func (s *Solver) sameColumn(i, j int) bool {
	var first, second [16]float64
	for from := 0; from < s.count(); from += len(first) {
		size := min(len(first), s.count()-from)
		s.table.column(first[:size], i, from)
		s.table.column(second[:size], j, from)
		if !slices.EqualFunc(first[:size], second[:size], agree) {
			return false
		}
	}
	return true
}

func agree(a, b float64) bool { return math.Abs(a-b) <= 1e-12*max(a, b) }
