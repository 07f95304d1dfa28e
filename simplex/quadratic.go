package simplex

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/internal/vec"
)

// A Hessian is a symmetric positive semidefinite matrix. Only the rows of coordinates that get
// weight are asked for, so it may compute them on demand.
type Hessian interface {
	Row(i int) []float64
}

// A Multiplier is a [Hessian] that can multiply a vector faster than by computing the rows that the product needs.
type Multiplier interface {
	// Times sets dst to H x. dst may be x.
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

// Quadratic minimises x'Hx/2 + linear·x, plus any [Costs], over the simplex or within limits, exactly, by the primal
// active-set method (Nocedal and Wright 2006, section 16.5). Each coordinate is either free or fixed on a bound, and each
// group is either free or held on one. The method goes to the minimum on that face, fixing whatever meets a bound on the
// way, and then frees what has a multiplier of the wrong sign.
//
// It remembers the face of its last answer with that face's factorisation, so a problem that differs
// by a rank-one term costs quadratic time in the size of the face. The zero value is ready to use.
type Quadratic struct {
	// Limits, unless it is nil, takes the place of the simplex. If they cannot hold all the wealth, x holds as much as they can.
	Limits *Limits
	// Costs may be nil. They need Limits.
	Costs *Costs
	// Constant is added to every element of H where it is factorised. That does not move the minimum, since the coordinates
	// keep their sum, but it makes H positive definite although cash has no variance.
	Constant float64

	// isSplit says that the coordinates are the parts of a [Split], and that H and the linear term are by asset.
	isSplit bool
	assets  int        // the size of H
	face    []int      // the free coordinates
	pieces  []interval // on which each of them moves
	bends   []float64  // the curvature of each one's market impact, as the factor has it
	factor  factor     // of H on them
	blocks  blocks
	warm    warmStart
	prices  prices
	// gradient is H x + linear by asset, and then 0 for cash. offset is the same without the free coordinates' part.
	offset, gradient      []float64
	slopes, step, normals []float64 // on the face
}

// A constraint is a bound on a coordinate, or else on a group.
type constraint struct {
	index        int
	group, upper bool
}

var noConstraint = constraint{index: -1}

// Reset forgets the last answer. Call it when H, x or the limits have changed other than through this type.
func (q *Quadratic) Reset() {
	q.face, q.pieces, q.bends, q.factor.diagonal = q.face[:0], q.pieces[:0], q.bends[:0], q.factor.diagonal[:0]
}

// Update records that H has gained v v' since the last call of Minimize.
func (q *Quadratic) Update(v []float64) {
	q.factor.update(0, 1, q.onFace(v))
}

// Minimize moves x to the minimum. On the simplex, x must be one of its points. Under limits it may be anywhere.
func (q *Quadratic) Minimize(x []float64, h Hessian, linear []float64) error {
	q.assets = len(x)
	if q.isSplit {
		q.assets = len(x)/2 - 1
	}
	if len(q.face) == 0 {
		q.start(x, h, linear)
	} else {
		q.multiply(x, h, linear)
	}
	if len(q.face) == 0 { // the limits fix every coordinate
		return nil
	}
	err := q.search(x, h, linear)
	if err == nil && !q.hasImpact() && q.slopesDiffer(linear, 1e-13) {
		err = q.search(x, h, linear)
	}
	if q.Limits == nil {
		q.normalize(x)
	} else {
		q.Limits.snap(x)
	}
	return err
}

// slopesDiffer reports whether the slopes differ within a block of the face by more than a share of their size, as they do
// after a long step with an ill-conditioned H.
func (q *Quadratic) slopesDiffer(linear []float64, share float64) bool {
	leaderOf, _ := q.blocks.findLeaders(q.face)
	for j, i := range q.face {
		if math.Abs(q.slopes[j]-q.slopes[leaderOf[j]]) > share*(math.Abs(q.slopes[j])+math.Abs(element(linear, q.asset(i)))) {
			return true
		}
	}
	return false
}

// search takes Newton steps, and changes the face between them. Without market impact one whole step reaches the minimum on a
// face. With it, the face has settled only when its slopes agree, or a step from a fresh factor goes nowhere.
func (q *Quadratic) search(x []float64, h Hessian, linear []float64) error {
	freed, settled, isFresh := noConstraint, !q.hasImpact(), false
	for range 20*len(x) + 500 {
		met, moved := q.descend(x, h)
		if math.IsNaN(moved) && q.Costs != nil {
			return ErrNoConvergence
		}
		if met != noConstraint && met == freed && settled { // it was freed on rounding noise
			q.measureSlopes(x)
			return nil
		}
		if met == noConstraint || q.hasImpact() || q.Costs == nil {
			q.differentiate(x, h)
		}
		const nowhere = 100 * leastTrade
		settled = !q.hasImpact() || met == noConstraint && (isFresh && moved < nowhere || !q.slopesDiffer(linear, 1e-15))
		isStuck := met != noConstraint && met == freed
		freed, isFresh = noConstraint, false
		if met != noConstraint && !isStuck {
			continue
		}
		var gain float64
		if !isStuck {
			freed, gain = q.mostViolated(x, h, linear)
		}
		switch {
		case freed != noConstraint:
			q.free(freed, gain, x, h)
		case settled:
			return nil
		default:
			q.refactor(x, h)
			isFresh = true
		}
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

// start frees every group, and the coordinates that are on no bound. At a vertex it frees the largest that can move.
func (q *Quadratic) start(x []float64, h Hessian, linear []float64) {
	q.blocks.reset(q.Limits)
	// Parts that are not by asset must be feasible already, since an exchange has to know which of them go together.
	startsWarm := q.Limits != nil && (q.isSplit || !q.Limits.isSigned())
	if startsWarm {
		q.gradient = append(append(q.gradient[:0], linear[:q.assets]...), 0)
		q.addProduct(x, h)
		q.repair(x, h)
		q.approach(x, h)
	}
	if q.Limits != nil && !startsWarm {
		q.Limits.snap(x)
		q.priceAll(x)
	}
	largest := -1
	for i, weight := range x {
		if q.isInside(i, weight) {
			q.enter(i, true, 0, x, h)
		}
		if (q.Limits == nil || q.Limits.Min[i] < q.Limits.Max[i]) && (largest < 0 || math.Abs(weight) > math.Abs(x[largest])) {
			largest = i
		}
	}
	if len(q.face) == 0 && largest >= 0 {
		q.enter(largest, q.Limits == nil || x[largest] < q.Limits.Max[largest], 0, x, h)
	}
	if !startsWarm {
		q.multiply(x, h, linear)
		return
	}
	q.offset = append(q.offset[:0], q.gradient...)
	for _, i := range q.face {
		q.addRow(q.offset, -x[i], h, i)
	}
	q.measureSlopes(x)
}

// onFace returns the element of a row for each free coordinate.
func (q *Quadratic) onFace(row []float64) []float64 {
	q.step = vec.Resize(q.step, len(q.face))
	for j, i := range q.face {
		q.step[j] = element(row, q.asset(i))
	}
	return q.step
}

// enter frees a coordinate to move up or down, by which it gains at some rate.
func (q *Quadratic) enter(i int, upward bool, gain float64, x []float64, h Hessian) {
	row := q.row(h, i)
	column, variance := q.onFace(row), element(row, q.asset(i))
	if q.Constant != 0 {
		floats.AddConst(q.Constant, column)
	}
	bend := q.impactCurvature(i, x[i], gain, variance)
	q.factor.grow(column, variance+q.Constant+bend)
	q.face, q.pieces, q.bends = append(q.face, i), append(q.pieces, q.piece(i, x[i], upward)), append(q.bends, bend)
}

// refactor brings the curvature of market impact up to date.
func (q *Quadratic) refactor(x []float64, h Hessian) {
	face, pieces := q.face, q.pieces
	q.Reset()
	for j, i := range face { // enter writes each element over itself
		q.enter(i, x[i] == pieces[j].low, 0, x, h)
	}
}

func (q *Quadratic) addRow(dst []float64, weight float64, h Hessian, i int) {
	if weight != 0 {
		row := q.row(h, i)
		addScaled(dst[:len(row)], weight, row)
	}
}

func (q *Quadratic) free(c constraint, gain float64, x []float64, h Hessian) {
	if c.group {
		q.blocks.held[c.index] = notHeld
		return
	}
	q.enter(c.index, !c.upper, gain, x, h)
	q.addRow(q.offset, -x[c.index], h, c.index)
	q.slopes = append(q.slopes, q.slope(c.index, x[c.index], !c.upper))
}

func (q *Quadratic) fix(c constraint, x []float64, h Hessian) {
	if c.group {
		q.blocks.hold(c)
		return
	}
	j := slices.Index(q.face, c.index)
	x[c.index] = q.pieces[j].low
	if c.upper {
		x[c.index] = q.pieces[j].high
	}
	q.addRow(q.offset, x[c.index], h, c.index)
	if q.Limits != nil {
		q.price(x, c.index)
	}
	q.factor.remove(j)
	q.slopes = slices.Delete(q.slopes, j, j+1)
	q.face, q.pieces, q.bends = slices.Delete(q.face, j, j+1), slices.Delete(q.pieces, j, j+1), slices.Delete(q.bends, j, j+1)
}

// multiply works out the offset and the gradient afresh.
func (q *Quadratic) multiply(x []float64, h Hessian, linear []float64) {
	q.gradient = append(append(q.gradient[:0], linear[:q.assets]...), 0)
	if q.Limits != nil {
		q.offset = append(q.offset[:0], x...)
		for _, i := range q.face {
			q.offset[i] = 0
		}
		q.addProduct(q.offset, h)
	}
	q.offset = append(q.offset[:0], q.gradient...)
	q.differentiate(x, h)
}

// addProduct adds H x to the gradient.
func (q *Quadratic) addProduct(x []float64, h Hessian) {
	m, multiplies := h.(Multiplier)
	if !multiplies {
		for i, weight := range x {
			q.addRow(q.gradient, weight, h, i)
		}
		return
	}
	q.step = append(q.step[:0], x[:q.assets]...)
	if q.isSplit {
		join(q.step, x)
	}
	m.Times(q.step, q.step)
	addScaled(q.gradient[:q.assets], 1, q.step)
}

func (q *Quadratic) differentiate(x []float64, h Hessian) {
	q.gradient = append(q.gradient[:0], q.offset...)
	for _, i := range q.face {
		q.addRow(q.gradient, x[i], h, i)
	}
	q.measureSlopes(x)
}

func (q *Quadratic) measureSlopes(x []float64) {
	q.slopes = vec.Resize(q.slopes, len(q.face))
	for j, i := range q.face {
		q.slopes[j] = q.slope(i, x[i], x[i] == q.pieces[j].low)
	}
}

// descend steps toward the minimum on the face, and returns the largest change of a coordinate, or NaN if the step overflows.
// If it meets a constraint first, it stops there, fixes it and returns it.
func (q *Quadratic) descend(x []float64, h Hessian) (met constraint, moved float64) {
	step := q.newtonStep()
	length, met := 1.0, noConstraint
	for j, i := range q.face {
		if !(math.Abs(step[j]) < math.MaxFloat64) {
			return noConstraint, math.NaN()
		}
		if next, p := x[i]+length*step[j], q.pieces[j]; next < p.low {
			length, met = (p.low-x[i])/step[j], constraint{index: i}
		} else if next > p.high {
			length, met = (p.high-x[i])/step[j], constraint{index: i, upper: true}
		}
	}
	if len(q.blocks.groups) > 0 {
		if shorter, group := q.blocks.firstMet(x, q.face, step); shorter < length {
			length, met = shorter, group
		}
	}
	if q.hasImpact() && length > 0 {
		curvature := -dot(step, q.slopes) // that of the factor, from which impact's is taken out
		for j, bend := range q.bends {
			curvature -= bend * step[j] * step[j]
		}
		if shorter := q.shorten(length, max(curvature, 0), x, q.face, step); shorter < length {
			length, met = shorter, noConstraint
		}
	}
	for j, i := range q.face {
		x[i] = min(max(x[i]+length*step[j], q.pieces[j].low), q.pieces[j].high)
		moved = max(moved, math.Abs(length*step[j]))
		q.slopes[j] *= 1 - length // which is right but for a constant in each block, and without market impact
	}
	if met != noConstraint {
		q.fix(met, x, h)
	}
	return met, moved
}

// newtonStep returns the step to the minimum on the plane of the face, on which each block keeps its sum. With H =
// U'DU the step is -U⁻¹D⁻¹r. Here r is U⁻ᵀ gradient, made orthogonal by Gram-Schmidt to U⁻ᵀ e for each block's
// indicator vector e, under the inner product that D⁻¹ defines.
func (q *Quadratic) newtonStep() []float64 {
	q.step = append(q.step[:0], q.slopes...)
	step, k := q.step, len(q.face)
	leaderOf, leaders := q.blocks.findLeaders(q.face)
	for j, leader := range leaderOf { // a constant added to a block's gradient changes nothing, and costs digits
		step[j] -= q.slopes[leader]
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

// mostViolated returns the constraint whose multiplier is furthest on the wrong side of zero, if any is, and by how much.
func (q *Quadratic) mostViolated(x []float64, h Hessian, linear []float64) (worst constraint, most float64) {
	if q.Limits == nil {
		return q.steepestOutside(), 0
	}
	b := &q.blocks
	var terms float64 // the size of what cancels in an element of H x
	row := q.row(h, slices.Min(q.face))
	for from := 0; from+q.assets <= len(x) && from <= q.assets; from += q.assets {
		for i, cell := range row {
			terms += math.Abs(cell * x[from+i])
		}
	}
	terms += q.Constant
	b.resetLevels()
	for j, i := range q.face {
		b.includeSlope(i, q.slopes[j], 1e-14*(math.Abs(q.slopes[j])+math.Abs(element(linear, q.asset(i))))+2e-15*terms)
	}
	most, worst = b.mostViolated()
	// An asset that is long and short at once would make H singular. While no group is at fault, opening its second part
	// gains no more than closing its first. So groups come first, and the parts that are open have priority.
	if q.Limits.isSigned() && worst != noConstraint {
		return worst, most
	}
	for _, i := range q.face {
		q.price(x, i)
	}
	up, down := q.margins()
	for _, i := range q.face {
		up[i], down[i] = math.Inf(1), math.Inf(1)
	}
	consider := func(c constraint, gain float64) {
		if x[c.index] != 0 && q.Limits.isSigned() {
			gain *= 2
		}
		if gain > most && q.isWorthTrading(c.index, x[c.index], gain) {
			most, worst = gain, c
		}
	}
	for from, to := 0, 0; from < len(x); from = to {
		to = b.runEnds[from]
		level := b.levels[b.of(from)]
		for i := from; i < to; i++ {
			if up[i] < level.low {
				consider(constraint{index: i}, level.low-up[i])
			} else if down[i] < -level.high {
				consider(constraint{index: i, upper: true}, -level.high-down[i])
			}
		}
	}
	return worst, most
}

// steepestOutside is mostViolated on the simplex, where that is the bound of the least element of the gradient.
func (q *Quadratic) steepestOutside() constraint {
	level := math.Inf(1)
	for _, i := range q.face {
		level = min(level, q.gradient[i])
	}
	_, least, _ := vec.Range(q.gradient[:q.assets])
	if !(least < level-1e-15*math.Abs(level)) {
		return noConstraint
	}
	return constraint{index: slices.Index(q.gradient, least)}
}
