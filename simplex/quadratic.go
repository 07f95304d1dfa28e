package simplex

import (
	"errors"
	"math"

	"example.com/backtest/internal/ldl"
	"example.com/backtest/internal/vec"
)

// A Hessian is a symmetric positive semidefinite matrix. Only the rows of coordinates that get
// weight are asked for, so it may compute them on demand. A row must last while others are asked for.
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
	factor  ldl.Factor // of H on them
	blocks  blocks
	warm    warmStart
	prices  prices
	// gradient is H x + linear by asset, and then 0 for cash. offset is the same at the point anchor, which differs
	// from x only on the face.
	gradient, offset, anchor []float64
	onAssets                 []int     // the asset of each free coordinate, while they are factorised
	slopes, step, normals    []float64 // on the face
}

// A constraint is a bound on a coordinate, or else on a group.
type constraint struct {
	index        int
	group, upper bool
}

var noConstraint = constraint{index: -1}

// Reset forgets the last answer. Call it when H, x or the limits have changed other than through this type.
func (q *Quadratic) Reset() {
	q.face, q.pieces, q.bends = q.face[:0], q.pieces[:0], q.bends[:0]
	q.factor.Reset(0)
}

// Update records that H has gained v v' since the last call of Minimize.
func (q *Quadratic) Update(v []float64) {
	q.factor.Update(q.onFace(v))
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
	var lastMoved float64 // by a step from a fresh factor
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
		// A new trade starts with tiny steps that grow fast, and Newton's shrink fast. Small steps that do neither are rounding.
		stalls := moved < 5e-8 && moved < 1.25*lastMoved && lastMoved < 1.25*moved
		wentNowhere := isFresh && (moved < 100*leastTrade || stalls)
		if isFresh {
			lastMoved = moved
		}
		settled = !q.hasImpact() || met == noConstraint && (wentNowhere || !q.slopesDiffer(linear, 1e-15))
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
		curvature := -vec.Inner(step, q.slopes) // that of the factor, from which impact's is taken out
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
	q.step = vec.Resize(q.step, len(q.face))
	step, k := q.step, len(q.face)
	leaderOf, leaders := q.blocks.findLeaders(q.face)
	for j, leader := range leaderOf { // a constant added to a block's gradient changes nothing, and costs digits
		step[j] = q.slopes[leader] - q.slopes[j]
	}
	q.factor.Forward(step)
	q.normals = vec.Resize(q.normals, len(leaders)*k)
	for b, leader := range leaders {
		normal := q.normals[b*k:][:k]
		for j, own := range leaderOf {
			normal[j] = 0
			if own == leader {
				normal[j] = 1
			}
		}
		q.factor.Forward(normal)
		for earlier := range b {
			q.factor.Reject(normal, q.normals[earlier*k:][:k])
		}
		q.factor.Reject(step, normal)
	}
	q.factor.Backward(step)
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
