package simplex

import (
	"math"

	"example.com/backtest/internal/ranks"
	"example.com/backtest/internal/vec"
)

// This file takes a [Quadratic] with limits from any point to one that is feasible and near the minimum. The active-set
// method changes one constraint at a time, so it is quick only from such a start.

// A warmStart is the storage for that.
type warmStart struct {
	sums []float64 // of each group, and then of all the coordinates
	// blockOf holds each coordinate's innermost group that is on a bound, or the number of groups.
	blockOf         []int
	gains           []interval // by block: the lowest slope upward, and the highest downward
	buyers, sellers candidates
}

// candidates are the coordinates that gain by moving one way, with their slopes, and in order within each block.
type candidates struct {
	slopes  []float64 // by coordinate, or NaN
	ranker  ranks.Ranker
	byBlock [][]int32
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
	for pass := 0; pass < 2; pass++ {
		shortfall := min(max(q.warm.sums[k], least), most) - q.warm.sums[k]
		if math.Abs(shortfall) <= rounding {
			return
		}
		upward, c := shortfall > 0, &q.warm.buyers
		c.slopes = vec.Resize(c.slopes, count)
		for j := range count {
			c.slopes[j] = math.NaN()
			if i := member(j); q.canMove(x, i, upward) && (pass == 1 || x[i] != 0) {
				c.slopes[j] = q.slope(i, x[i], upward) * math.Copysign(1, shortfall)
			}
		}
		c.ranker.Sort(c.slopes)
		for _, j := range c.ranker.Order {
			i, left := member(int(j)), math.Abs(min(max(q.warm.sums[k], least), most)-q.warm.sums[k])
			if left <= rounding {
				return
			}
			length := min(left, q.room(i, -1, k, upward))
			q.move(x, i, min(max(x[i]+math.Copysign(length, shortfall), q.Limits.Min[i]), q.Limits.Max[i]))
		}
	}
}

// canMove reports that a coordinate has room, and would not make its asset long and short at once.
func (q *Quadratic) canMove(x []float64, i int, upward bool) bool {
	if upward && x[i] >= q.Limits.Max[i] || !upward && x[i] <= q.Limits.Min[i] {
		return false
	}
	return x[i] != 0 || !q.isSplit || x[q.otherPart(i)] == 0
}

// approach moves a feasible x toward the minimum by sweeps of exchanges between two coordinates, as in Platt's sequential
// minimal optimisation. An exchange keeps x feasible, stops exactly on corners, and cancels most of the market's common factor.
func (q *Quadratic) approach(x []float64, h Hessian) {
	const sweeps = 8
	w := &q.warm
	for range sweeps {
		q.findCandidates(x)
		changes := 0
		for block, buyers := range w.buyers.byBlock {
			sellers := w.sellers.byBlock[block]
			for len(buyers) > 0 && len(sellers) > 0 {
				i, j := int(buyers[0]), int(sellers[0])
				if w.buyers.slopes[i] >= -w.sellers.slopes[j] {
					break
				}
				before := q.countCorners(x, i, j)
				buyerStops, sellerStops := q.exchange(x, h, i, j)
				if buyerStops || sellerStops || before > 0 {
					changes++
				}
				if buyerStops || !sellerStops {
					buyers = buyers[1:]
				}
				if sellerStops || !buyerStops {
					sellers = sellers[1:]
				}
			}
		}
		if changes == 0 { // the face has settled, and Newton's step does the rest
			return
		}
	}
}

func (q *Quadratic) countCorners(x []float64, coordinates ...int) (count int) {
	for _, i := range coordinates {
		if !q.isInside(i, x[i]) {
			count++
		}
	}
	return count
}

// isInside reports that a coordinate is on no bound or corner.
func (q *Quadratic) isInside(i int, x float64) bool {
	p := q.piece(i, x, true)
	return p.low < x && x < p.high
}

// findCandidates lists, for each block, the buyers from the lowest slope up and the sellers from the highest down.
func (q *Quadratic) findCandidates(x []float64) {
	w, l := &q.warm, q.Limits
	count := len(l.Groups)
	w.blockOf, w.gains = vec.Resize(w.blockOf, count+1), vec.Resize(w.gains, count+1)
	for k := count; k >= 0; k-- {
		w.blockOf[k], w.gains[k] = k, interval{math.Inf(1), math.Inf(-1)}
		if k < count && l.Groups[k].Min+Slack < w.sums[k] && w.sums[k] < l.Groups[k].Max-Slack {
			w.blockOf[k] = w.blockOf[l.enclosing(k)]
		}
	}
	up, down := vec.Resize(w.buyers.slopes, len(x)), vec.Resize(w.sellers.slopes, len(x))
	for i := range x {
		gains := &w.gains[w.blockOf[q.blocks.groupOf[i]]]
		up[i], down[i] = math.NaN(), math.NaN()
		if q.canMove(x, i, true) {
			if up[i] = q.slope(i, x[i], true); up[i] < gains.low {
				gains.low = up[i]
			}
		}
		if q.canMove(x, i, false) {
			if down[i] = -q.slope(i, x[i], false); -down[i] > gains.high {
				gains.high = -down[i]
			}
		}
	}
	for i := range x {
		gains := &w.gains[w.blockOf[q.blocks.groupOf[i]]]
		if up[i] >= gains.high {
			up[i] = math.NaN()
		}
		if -down[i] <= gains.low {
			down[i] = math.NaN()
		}
	}
	w.buyers.slopes, w.sellers.slopes = up, down
	for _, c := range []*candidates{&w.buyers, &w.sellers} {
		c.ranker.Sort(c.slopes)
		c.byBlock = vec.Resize(c.byBlock, count+1)
		for k := range c.byBlock {
			c.byBlock[k] = c.byBlock[k][:0]
		}
		for _, i := range c.ranker.Order {
			block := w.blockOf[q.blocks.groupOf[i]]
			c.byBlock[block] = append(c.byBlock[block], i)
		}
	}
}

// exchange raises coordinate i and lowers j by as much, as far as that gains. It reports which of them cannot gain by going on.
func (q *Quadratic) exchange(x []float64, h Hessian, i, j int) (buyerStops, sellerStops bool) {
	buyerStops, sellerStops = !q.canMove(x, i, true), !q.canMove(x, j, false)
	if buyerStops || sellerStops {
		return buyerStops, sellerStops
	}
	gain := q.slope(j, x[j], false) - q.slope(i, x[i], true)
	if !(gain > 0) {
		return false, false
	}
	a, b := q.asset(i), q.asset(j)
	rowA, rowB := q.row(h, i), q.row(h, j)
	curvature := max(element(rowA, a)+element(rowB, b)-2*element(rowA, b), 0)
	top, bottom := q.piece(i, x[i], true).high, q.piece(j, x[j], false).low
	length := min(gain/curvature, top-x[i], x[j]-bottom, q.room(i, j, 0, true))
	if q.hasImpact() {
		length = q.shorten(length, curvature, x, []int{i, j}, []float64{1, -1})
	}
	buyerStops, sellerStops = length >= top-x[i], length >= x[j]-bottom
	if !buyerStops {
		top = x[i] + length
	}
	if !sellerStops {
		bottom = x[j] - length
	}
	addScaled(q.gradient[:len(rowA)], top-x[i], rowA)
	addScaled(q.gradient[:len(rowB)], bottom-x[j], rowB)
	q.move(x, i, top)
	q.move(x, j, bottom)
	return buyerStops, sellerStops
}

// element returns an element of a row, or 0 for the row or the column of cash.
func element(row []float64, asset int) float64 {
	if asset < len(row) {
		return row[asset]
	}
	return 0
}
