package simplex

import (
	"math"

	"example.com/backtest/internal/ranks"
	"example.com/backtest/internal/vec"
)

// This file takes a [Quadratic] with limits from any point to one that is feasible and near the minimum. The active-set
// method changes one constraint at a time, so it is quick only from such a start.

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
			q.face, q.pieces = append(q.face, i), append(q.pieces, q.piece(i, weight, true))
		}
	}
	if len(q.face) == 0 {
		for i, weight := range x {
			if (q.Limits == nil || q.Limits.Min[i] < q.Limits.Max[i]) && (largest < 0 || math.Abs(weight) > math.Abs(x[largest])) {
				largest = i
			}
		}
	}
	q.refactor(x, h)
	if largest >= 0 {
		q.enter(largest, q.Limits == nil || x[largest] < q.Limits.Max[largest], 0, x, h)
	}
	if !startsWarm {
		q.multiply(x, h, linear)
		return
	}
	q.offset, q.anchor = append(q.offset[:0], q.gradient...), append(q.anchor[:0], x...)
	q.measureSlopes(x)
}

// A warmStart is the storage for repair and approach.
type warmStart struct {
	sums []float64 // of each group, and then of all the coordinates

	// The coordinates that may mend a sum, and what moving each by a unit costs.
	candidates []int
	costs      []float64
	ranker     ranks.Ranker

	// Here a block is a group that is on a bound, less the groups within it that are, or else all the other coordinates.
	blockOf []int     // by group
	tags    []float64 // by coordinate, of its block and itself
	spans   []run     // by block, from its first coordinate to its last
	gains   []float64 // by block, of its last exchange, for each unit
}

// room returns how far coordinate i can rise while j falls as much, before a group meets a bound. If j is -1, only i moves,
// either way, and the groups from until on do not count.
func (q *Quadratic) room(i, j, until int, upward bool) float64 {
	room, l, sums := math.Inf(1), q.Limits, q.warm.sums
	own, other := q.blocks.groupOf[i], until
	if j >= 0 {
		other = q.blocks.groupOf[j]
	}
	for own != other { // an enclosing group has a higher number
		k, rises := own, upward
		if own < other {
			own = l.enclosing(own)
		} else {
			k, rises, other = other, !upward, l.enclosing(other)
		}
		if rises {
			room = min(room, l.Groups[k].Max-sums[k])
		} else {
			room = min(room, sums[k]-l.Groups[k].Min)
		}
	}
	return max(room, 0)
}

// move sets a coordinate, and keeps the groups' sums.
func (q *Quadratic) move(x []float64, i int, to float64) {
	for k := q.blocks.groupOf[i]; ; k = q.Limits.enclosing(k) {
		q.warm.sums[k] += to - x[i]
		if k == len(q.Limits.Groups) {
			break
		}
	}
	x[i] = to
	q.price(x, i)
}

// repair makes x feasible by moving few coordinates, so that the others stay on their corners. Each group is mended after
// those within it, and last the sum of all. If the limits leave no way to do that, x is left as near as they allow.
func (q *Quadratic) repair(x []float64, h Hessian) {
	l := q.Limits
	q.offset = append(q.offset[:0], x...)
	vec.Clip(x, x, l.Min, l.Max, 0)
	q.warm.sums = vec.Resize(q.warm.sums, len(l.Groups)+1)
	for k, g := range l.Groups {
		q.warm.sums[k] = g.sum(x)
	}
	q.warm.sums[len(l.Groups)] = vec.Sum(x)
	q.priceAll(x)
	for k, g := range l.Groups {
		q.mend(x, k, g.Min, g.Max, len(g.Assets), func(j int) int { return g.Assets[j] })
	}
	q.mend(x, len(l.Groups), 1, 1, len(x), func(j int) int { return j })
	for i, before := range q.offset {
		q.addRow(q.gradient, x[i]-before, h, i)
	}
}

// mend brings the sum of group k, which has some members, within its bounds.
func (q *Quadratic) mend(x []float64, k int, least, most float64, count int, member func(j int) int) {
	const rounding = 1e-15
	// Positions that are held come first, since their rows of H are at hand. Then come those on which the most is gained.
	for _, mayOpen := range []bool{false, true} {
		shortfall := min(max(q.warm.sums[k], least), most) - q.warm.sums[k]
		if math.Abs(shortfall) <= rounding {
			return
		}
		upward, w := shortfall > 0, &q.warm
		margins, falling := q.margins()
		if !upward {
			margins = falling
		}
		w.candidates, w.costs = w.candidates[:0], w.costs[:0]
		for j := range count {
			if i := member(j); margins[i] < math.MaxFloat64 && (mayOpen || x[i] != 0) {
				w.candidates, w.costs = append(w.candidates, i), append(w.costs, margins[i])
			}
		}
		w.ranker.Sort(w.costs)
		for _, j := range w.ranker.Order {
			i, left := w.candidates[j], math.Abs(min(max(q.warm.sums[k], least), most)-q.warm.sums[k])
			if left <= rounding {
				return
			}
			length := min(left, q.room(i, -1, k, upward))
			q.move(x, i, min(max(x[i]+math.Copysign(length, shortfall), q.Limits.Min[i]), q.Limits.Max[i]))
		}
	}
}

// isInside reports that a coordinate is on no bound or corner.
func (q *Quadratic) isInside(i int, x float64) bool {
	if q.Limits != nil && !q.prices.isSmooth(i) {
		return false
	}
	p := q.piece(i, x, true)
	return p.low < x && x < p.high
}

// element returns an element of a row, or 0 for the row or the column of cash.
func element(row []float64, asset int) float64 {
	if asset < len(row) {
		return row[asset]
	}
	return 0
}
