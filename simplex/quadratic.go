package simplex

import (
	"errors"
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// A Hessian is a symmetric positive semidefinite matrix. Only the rows of coordinates that get
// weight are asked for, so it may compute them on demand.
type Hessian interface {
	Row(i int) []float64
}

// A Multiplier is a [Hessian] that can multiply a vector faster than by computing the rows that the product needs.
type Multiplier interface {
	// Times sets dst to H x, give or take the same number in every element. dst may be x.
	Times(dst, x []float64)
}

// Square is a [Hessian] stored whole, row by row.
type Square struct {
	Size  int
	Cells []float64
}

// Row returns row i.
func (s *Square) Row(i int) []float64 { return s.Cells[i*s.Size : (i+1)*s.Size] }

// ErrNoConvergence means that a search ran out of steps. Its last point is feasible, but may not be the optimum.
var ErrNoConvergence = errors.New("the search for the optimal weights did not converge")

// Quadratic minimises x'Hx/2 + linear·x over the simplex, or within limits, exactly, by the primal active-set method
// (Nocedal and Wright 2006, section 16.5). Each coordinate is either free or fixed on a bound, and each group is either
// free or held on one. The method goes to the minimum on that face, fixing whatever meets a bound on the way, and then
// frees what has a multiplier of the wrong sign.
//
// It remembers the face of its last answer with that face's factorisation, so a problem that differs
// by a rank-one term costs quadratic time in the size of the face. The zero value is ready to use.
type Quadratic struct {
	// Limits, unless it is nil, takes the place of the simplex. It must not be empty.
	Limits *Limits

	face   []int  // the free coordinates
	factor factor // of H on them
	blocks blocks
	// offset is the gradient without the free coordinates' part. On the simplex that is the linear term.
	offset, gradient []float64
	step, normals    []float64
}

// A constraint is a bound on a coordinate, or else on a group.
type constraint struct {
	index        int
	group, upper bool
}

var noConstraint = constraint{index: -1}

// Reset forgets the last answer. Call it when H, x or the limits have changed other than through this type.
func (q *Quadratic) Reset() {
	q.face, q.factor.diagonal = q.face[:0], q.factor.diagonal[:0]
}

// Update records that H has gained v v' since the last call of Minimize.
func (q *Quadratic) Update(v []float64) {
	q.factor.update(0, 1, q.onFace(v))
}

// Minimize moves x to the minimum. On the simplex, x must be one of its points. Under limits, an x that is not
// within them is first moved to the vertex that favours its largest weights.
func (q *Quadratic) Minimize(x []float64, h Hessian, linear []float64) error {
	if len(q.face) == 0 {
		q.start(x, h)
	}
	q.setOffset(x, h, linear)
	err := q.search(x, h, linear)
	if err == nil && q.needsRefinement(linear) {
		err = q.search(x, h, linear)
	}
	if q.Limits == nil {
		q.normalize(x)
	} else {
		q.Limits.snap(x)
	}
	return err
}

// needsRefinement reports whether the gradient differs within a block of the face by more than rounding, as it does
// after a long step with an ill-conditioned H.
func (q *Quadratic) needsRefinement(linear []float64) bool {
	leaderOf, _ := q.blocks.findLeaders(q.face)
	for j, i := range q.face {
		if math.Abs(q.gradient[i]-q.gradient[q.face[leaderOf[j]]]) > 1e-13*(math.Abs(q.gradient[i])+math.Abs(linear[i])) {
			return true
		}
	}
	return false
}

func (q *Quadratic) search(x []float64, h Hessian, linear []float64) error {
	q.differentiate(x, h)
	freed := noConstraint
	for range 20*len(x) + 100 {
		met := q.descend(x, h)
		if met != noConstraint && met == freed { // it was freed on rounding noise
			return nil
		}
		q.differentiate(x, h)
		freed = noConstraint
		if met != noConstraint {
			continue
		}
		freed = q.mostViolated(x, h, linear)
		if freed == noConstraint {
			return nil
		}
		q.free(freed, x, h)
	}
	return ErrNoConvergence
}

func (q *Quadratic) normalize(x []float64) {
	var sum float64
	for _, i := range q.face {
		sum += x[i]
	}
	for _, i := range q.face {
		x[i] /= sum
	}
}

func (q *Quadratic) bounds(i int) (lower, upper float64) {
	if q.Limits == nil {
		return 0, math.Inf(1)
	}
	return q.Limits.Min[i], q.Limits.Max[i]
}

// start frees every group, and the coordinates that are on no bound. At a vertex it frees the largest.
func (q *Quadratic) start(x []float64, h Hessian) {
	if q.Limits != nil {
		q.Limits.admit(x)
	}
	q.blocks.reset(q.Limits)
	for i, weight := range x {
		if lower, upper := q.bounds(i); lower < weight && weight < upper {
			q.enter(i, h)
		}
	}
	if len(q.face) == 0 {
		q.enter(slices.Index(x, slices.Max(x)), h)
	}
}

func (q *Quadratic) onFace(v []float64) []float64 {
	q.step = vec.Resize(q.step, len(q.face))
	for j, i := range q.face {
		q.step[j] = v[i]
	}
	return q.step
}

func (q *Quadratic) enter(i int, h Hessian) {
	row := h.Row(i)
	q.factor.grow(q.onFace(row), row[i])
	q.face = append(q.face, i)
}

func (q *Quadratic) free(c constraint, x []float64, h Hessian) {
	if c.group {
		q.blocks.held[c.index] = notHeld
		return
	}
	q.enter(c.index, h)
	if weight := x[c.index]; weight != 0 {
		addScaled(q.offset, -weight, h.Row(c.index))
	}
}

func (q *Quadratic) fix(c constraint, x []float64, h Hessian) {
	if c.group {
		q.blocks.hold(c)
		return
	}
	weight, upper := q.bounds(c.index)
	if c.upper {
		weight = upper
	}
	x[c.index] = weight
	if weight != 0 {
		addScaled(q.offset, weight, h.Row(c.index))
	}
	j := slices.Index(q.face, c.index)
	q.factor.remove(j)
	q.face = slices.Delete(q.face, j, j+1)
}

func (q *Quadratic) setOffset(x []float64, h Hessian, linear []float64) {
	q.offset = append(q.offset[:0], linear...)
	if q.Limits == nil {
		return
	}
	q.gradient = append(q.gradient[:0], x...)
	fixed := q.gradient
	for _, i := range q.face {
		fixed[i] = 0
	}
	if m, ok := h.(Multiplier); ok {
		m.Times(fixed, fixed)
		addScaled(q.offset, 1, fixed)
		return
	}
	for i, weight := range fixed {
		if weight != 0 {
			addScaled(q.offset, weight, h.Row(i))
		}
	}
}

func (q *Quadratic) differentiate(x []float64, h Hessian) {
	q.gradient = append(q.gradient[:0], q.offset...)
	for _, i := range q.face {
		addScaled(q.gradient, x[i], h.Row(i))
	}
}

// descend steps toward the minimum on the face. If it meets a constraint first, it stops there, fixes it and returns it.
func (q *Quadratic) descend(x []float64, h Hessian) (met constraint) {
	step := q.newtonStep()
	length, met := 1.0, noConstraint
	for j, i := range q.face {
		if !(math.Abs(step[j]) < math.MaxFloat64) {
			return noConstraint
		}
		lower, upper := q.bounds(i)
		if next := x[i] + length*step[j]; next < lower {
			length, met = (lower-x[i])/step[j], constraint{index: i}
		} else if next > upper {
			length, met = (upper-x[i])/step[j], constraint{index: i, upper: true}
		}
	}
	if len(q.blocks.groups) > 0 {
		if shorter, group := q.blocks.firstMet(x, q.face, step); shorter < length {
			length, met = shorter, group
		}
	}
	for j, i := range q.face {
		lower, upper := q.bounds(i)
		x[i] = min(max(x[i]+length*step[j], lower), upper)
	}
	if met != noConstraint {
		q.fix(met, x, h)
	}
	return met
}

// newtonStep returns the step to the minimum on the plane of the face, on which each block keeps its sum. With H =
// U'DU the step is -U⁻¹D⁻¹r. Here r is U⁻ᵀ gradient, made orthogonal by Gram-Schmidt to U⁻ᵀ e for each block's
// indicator vector e, under the inner product that D⁻¹ defines.
func (q *Quadratic) newtonStep() []float64 {
	step, k := q.onFace(q.gradient), len(q.face)
	leaderOf, leaders := q.blocks.findLeaders(q.face)
	for j, leader := range leaderOf { // a constant added to a block's gradient changes nothing, and costs digits
		step[j] -= q.gradient[q.face[leader]]
	}
	q.factor.forward(step)
	q.normals = vec.Resize(q.normals, len(leaders)*k)
	for b, leader := range leaders {
		normal := q.normals[b*k:][:k]
		for j, own := range leaderOf {
			normal[j] = 0
			if own == leader {
				normal[j] = 1
			}
		}
		q.factor.forward(normal)
		for earlier := range b {
			q.factor.reject(normal, q.normals[earlier*k:][:k])
		}
		q.factor.reject(step, normal)
	}
	for j, d := range q.factor.diagonal {
		step[j] /= -d
	}
	q.factor.backward(step)
	// Rounding must not carry x off the plane, however ill-conditioned H is.
	for j, leader := range leaderOf {
		if j == leader {
			step[j] = 0
		} else {
			step[leader] -= step[j]
		}
	}
	return step
}

// mostViolated returns the constraint whose multiplier is furthest on the wrong side of zero, if any is.
func (q *Quadratic) mostViolated(x []float64, h Hessian, linear []float64) constraint {
	if q.Limits == nil {
		return q.steepestOutside()
	}
	b := &q.blocks
	var terms float64 // the size of what cancels in an element of H x
	for i, cell := range h.Row(q.face[0])[:len(x)] {
		terms += math.Abs(cell * x[i])
	}
	b.measureLevels(q.face, q.gradient, linear, terms)
	most, worst := b.mostViolated()
	// An asset that is long and short at once would make H singular. While no group is at fault, opening its second part
	// gains no more than closing its first. So groups come first, and the parts that are open have priority.
	priority := 1.0
	if q.Limits.isSigned() {
		if worst != noConstraint {
			return worst
		}
		priority = 2
	}
	for i, slope := range q.gradient {
		level, lower, upper := b.levels[b.of(i)], q.Limits.Min[i], q.Limits.Max[i]
		upward, downward := level.low-slope, slope-level.high
		if x[i] != 0 {
			upward, downward = priority*upward, priority*downward
		}
		if upward > most && x[i] < upper {
			most, worst = upward, constraint{index: i}
		} else if downward > most && x[i] > lower {
			most, worst = downward, constraint{index: i, upper: true}
		}
	}
	return worst
}

// steepestOutside is mostViolated on the simplex, where that is the bound of the least element of the gradient.
func (q *Quadratic) steepestOutside() constraint {
	level := math.Inf(1)
	for _, i := range q.face {
		level = min(level, q.gradient[i])
	}
	_, least, _ := vec.Range(q.gradient)
	if !(least < level-1e-15*math.Abs(level)) {
		return noConstraint
	}
	return constraint{index: slices.Index(q.gradient, least)}
}
