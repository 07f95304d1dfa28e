package rolling

import (
	"math"
	"slices"

	"example.com/backtest/internal/ldl"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A quadratic minimises b'Cb/2 + linear·b on a feasible set, for C = Z'Z + D.
//
// With few weights off their bounds, the active-set method is quickest. With many, the dual is: it has one variable
// y for each period, and maximises the concave min over b of (b'Db/2 + (Z'y + linear)·b) - |y|²/2, whose
// inner minimum is a projection. Newton's step from y leads to the exact answer on the face of that b.
type quadratic struct {
	Covariance
	linear []float64
	active simplex.Quadratic

	limits                   *simplex.Limits
	signed                   *simplex.Split // takes the place of the limits, unless it is nil
	face, previous           simplex.Face
	y, newton, trial, slopes []float64
	scaled                   []float64
	system                   ldl.Factor
}

// minimize starts from the portfolio b, and replaces it by the minimum. The limits may be nil. Under limits, the
// dual's inner minimum is known only if D is the same for every asset. That holds except with CASH, and then the dual
// is not used.
func (q *quadratic) minimize(b []float64, limits *simplex.Limits) error {
	q.limits = limits
	if (limits == nil || !q.hasCash) && q.solveByDual(b) && limits.IsPortfolio(b) {
		return nil
	}
	q.active.Reset()
	q.active.Limits, q.active.Constant = limits, 0
	if q.hasCash {
		q.active.Constant = q.scale()
	}
	return q.active.Minimize(b, &q.Covariance, q.linear)
}

// minimizeSigned is minimize over a signed set. D must be the same for every asset.
func (q *quadratic) minimizeSigned(b []float64, set *simplex.Split) error {
	q.signed = set
	if !set.Contains(b) {
		set.Project(b)
	}
	if q.solveByDual(b) && set.Contains(b) {
		return nil
	}
	return set.Minimize(b, &q.Covariance, q.scale(), q.linear, nil)
}

// solveByDual reports whether it reached the minimum, unless rounding took b out of the feasible set. It stops once few
// weights are free.
func (q *quadratic) solveByDual(b []float64) (solved bool) {
	if !q.limits.Contains(b) {
		q.limits.Project(b)
	}
	q.findFace(b)
	manyFree := func() bool { return 2*len(q.face.Free) > q.periods() }
	// With little shrinkage the dual is far from smooth, so it is first solved for larger diagonals, each a power of
	// two times the true one.
	for doublings := max(math.Ilogb(0.1/q.Shrink), 0) &^ 1; doublings >= 0 && manyFree(); doublings -= 2 {
		q.recenter()
		factor := math.Ldexp(1, doublings)
		vec.Scale(q.diagonal, q.diagonal, factor)
		solved = q.maximizeDual(b) && doublings == 0
		vec.Scale(q.diagonal, q.diagonal, 1/factor)
	}
	// The dual divides by the diagonal, which loses digits with little shrinkage. The active-set method then finishes
	// the work, if that is cheap.
	exact := q.Shrink >= 1e-3 || len(q.face.Free) > 2*q.periods()+32
	return solved && exact && manyFree()
}

func (q *quadratic) findFace(b []float64) {
	q.face, q.previous = q.previous, q.face
	if q.signed != nil {
		q.signed.FindFace(&q.face, b)
	} else {
		q.face.Find(b, q.limits)
	}
}

// maximizeDual reports false if it stopped short. Then b is a nearer start.
func (q *quadratic) maximizeDual(b []float64) bool {
	periods, value := q.periods(), math.Inf(-1)
	q.y, q.trial = vec.Resize(q.y, periods), vec.Resize(q.trial, periods)
	for range 500 {
		if !q.solveOnFace() {
			return false
		}
		copy(q.trial, q.newton)
		next := q.dual(b, q.trial)
		q.findFace(b)
		if q.face.Equal(&q.previous) {
			return true
		}
		for length := 0.5; !(next > value); length /= 2 {
			if length < 1e-12 {
				return true // only rounding is left
			}
			vec.Scale(q.trial, q.y, 1-length)
			vec.AddScaled(q.trial, q.trial, q.newton, length, 0)
			next = q.dual(b, q.trial)
		}
		q.findFace(b)
		q.y, q.trial, value = q.trial, q.y, next
	}
	return false
}

// dual returns the dual's value at y, and sets b to the inner minimum.
func (q *quadratic) dual(b, y []float64) float64 {
	q.slopes = append(q.slopes[:0], q.linear...)
	vec.Combine(q.slopes, y, q.factors, len(b))
	q.minimizeInner(b)
	value := -vec.Dot(y, y) / 2
	for i, weight := range b {
		value += weight * (weight*q.diagonal[i]/2 + q.slopes[i])
	}
	return value
}

// minimizeInner sets b to the minimum of b'Db/2 + slopes·b. On the simplex that is max(level - slopes, 0) / D, at the
// level that makes it sum to 1. CASH has D = 0, so the level is at most its slope, and there it takes what the others leave.
func (q *quadratic) minimizeInner(b []float64) {
	if q.signed != nil {
		vec.Scale(b, q.slopes, -1/q.diagonal[0])
		q.signed.Project(b)
		return
	}
	if q.hasCash {
		cash, left := len(b)-1, 1.0
		for i := range cash {
			b[i] = max(q.slopes[cash]-q.slopes[i], 0) / q.diagonal[i]
			left -= b[i]
		}
		b[cash] = max(left, 0)
		if left > 0 {
			return
		}
		b = b[:cash]
	}
	_, least, _ := vec.Range(q.slopes[:len(b)])
	for i := range b {
		b[i] = (least - q.slopes[i]) / q.diagonal[i]
	}
	if q.limits == nil {
		simplex.ProjectWeighted(b, q.diagonal)
	} else {
		q.limits.Project(b)
	}
}

// solveOnFace sets newton to the y with (I + A A') y = Z p - A linear / sqrt D on the face. The portfolio p shares
// each block's sum in proportion to 1/D, and A is Z / sqrt D once each block's rows have lost their means under those
// shares. If CASH is free, its 1/D outweighs all the others: the means are 0, and linear counts from CASH's.
func (q *quadratic) solveOnFace() bool {
	periods, n := q.periods(), len(q.diagonal)
	free := q.face.Free
	blocks := q.face.Blocks
	origin := 0.0
	if q.hasCash && slices.Contains(free, n-1) {
		free, blocks, origin = free[:len(free)-1], nil, q.linear[n-1]
	}
	k := len(free)
	q.scaled = vec.Resize(q.scaled, (periods+2)*k)
	q.newton = vec.Resize(q.newton, periods)
	clear(q.newton)
	if len(q.face.Fixed) > 0 {
		vec.Dots(q.newton, q.face.Fixed, q.factors, n)
	}
	if k == 0 {
		return true
	}
	roots, linear := q.scaled[periods*k:][:k], q.scaled[(periods+1)*k:]
	for j, i := range free {
		roots[j] = 1 / math.Sqrt(q.diagonal[i])
		linear[j] = (q.linear[i] - origin) * roots[j]
	}
	for t := range periods {
		row := q.scaled[t*k:][:k]
		for j, i := range free {
			row[j] = q.factors[t*n+i] * roots[j]
		}
	}
	for _, block := range blocks {
		own := roots[block.From:block.To]
		total := vec.Dot(own, own)
		for t := range periods {
			part := q.scaled[t*k:][block.From:block.To]
			mean := vec.Dot(part, own) / total
			vec.AddScaled(part, part, own, -mean, 0)
			q.newton[t] += block.Sum * mean
		}
	}
	q.system.Reset(periods)
	for t := range periods {
		row, cells := q.scaled[t*k:][:k], q.system.FromDiagonal(t)
		q.newton[t] -= vec.Dot(row, linear)
		vec.Dots(cells, row, q.scaled[t*k:], k)
		cells[0]++
		q.system.Eliminate(t)
	}
	q.system.Forward(q.newton)
	q.system.Backward(q.newton)
	return math.Abs(vec.Sum(q.newton)) <= math.MaxFloat64
}
