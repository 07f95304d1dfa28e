package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// mostViolated returns the constraint whose multiplier is furthest on the wrong side of zero, if any is, and by how much.
func (q *Quadratic) mostViolated(x []float64, h Hessian, linear []float64) (worst constraint, most float64) {
	if q.Limits == nil {
		return q.steepestOutside(), 0
	}
	b := &q.blocks
	var terms float64 // the size of what cancels in an element of H x
	row := q.row(h, slices.Min(q.face))
	q.step = vec.Resize(q.step, len(row))
	for from := 0; from+q.assets <= len(x) && from <= q.assets; from += q.assets {
		vec.Product(q.step, row, x[from:], 1)
		positive, negative := vec.Sides(q.step)
		terms += (positive + negative) / 2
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
	for _, r := range b.runs {
		level := b.levels[b.ofGroup(r.group)]
		for i := r.from; i < r.to; i++ {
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
