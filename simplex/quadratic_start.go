package simplex

import (
	"math"
	"slices"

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

// A warmStart is the storage for repair and approach.
type warmStart struct {
	sums []float64 // of each group, and then of all the coordinates
	// blockOf holds each coordinate's innermost group that is on a bound, or the number of groups.
	blockOf         []int
	least           []margin // by block
	buyers, sellers candidates
}

// A margin is what the objective grows by for each unit that a coordinate rises, or falls.
type margin struct{ rising, falling float64 }

// candidates are the coordinates that gain by moving one way, from the best on within each block.
type candidates struct {
	coordinates []int
	costs       []float64 // of moving each by a unit
	ranker      ranks.Ranker
	byBlock     [][]int
}

func (c *candidates) reset() { c.coordinates, c.costs = c.coordinates[:0], c.costs[:0] }

func (c *candidates) add(i int, cost float64) {
	c.coordinates, c.costs = append(c.coordinates, i), append(c.costs, cost)
}

// addUnder adds those of a run of coordinates whose cost is under a limit. It takes the sign of their difference, since a
// branch would often be mispredicted.
func (c *candidates) addUnder(limit float64, costs []float64, r run) {
	count, room := len(c.costs), len(c.costs)+r.to-r.from
	coordinates, own := slices.Grow(c.coordinates, r.to-r.from)[:room], slices.Grow(c.costs, r.to-r.from)[:room]
	for i := r.from; i < r.to; i++ {
		coordinates[count], own[count] = i, costs[i]
		count += int(math.Float64bits(costs[i]-limit) >> 63)
	}
	c.coordinates, c.costs = coordinates[:count], own[:count]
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
		upward, c := shortfall > 0, &q.warm.buyers
		margins, falling := q.margins()
		if !upward {
			margins = falling
		}
		c.reset()
		for j := range count {
			if i := member(j); margins[i] < math.MaxFloat64 && (mayOpen || x[i] != 0) {
				c.add(i, margins[i])
			}
		}
		c.ranker.Sort(c.costs)
		for _, j := range c.ranker.Order {
			i, left := c.coordinates[j], math.Abs(min(max(q.warm.sums[k], least), most)-q.warm.sums[k])
			if left <= rounding {
				return
			}
			length := min(left, q.room(i, -1, k, upward))
			q.move(x, i, min(max(x[i]+math.Copysign(length, shortfall), q.Limits.Min[i]), q.Limits.Max[i]))
		}
	}
}

// approach moves a feasible x toward the minimum by sweeps of exchanges between two coordinates, as in Platt's sequential
// minimal optimisation. An exchange keeps x feasible, stops exactly on corners, and cancels most of the market's common factor.
func (q *Quadratic) approach(x []float64, h Hessian) {
	const sweeps = 24
	w := &q.warm
	for range sweeps {
		q.findCandidates()
		changes := 0
		for block, buyers := range w.buyers.byBlock {
			sellers := w.sellers.byBlock[block]
			for len(buyers) > 0 && len(sellers) > 0 {
				i, j := buyers[0], sellers[0]
				if q.prices.rising[i]+q.prices.falling[j] >= 0 { // as they were when the sweep began
					break
				}
				wereFree := q.prices.isSmooth(i) && q.prices.isSmooth(j)
				buyerStops, sellerStops := q.exchange(x, h, i, j)
				if buyerStops || sellerStops || !wereFree {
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
		if changes <= 2 { // the face has all but settled, and Newton's step does the rest
			return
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

// findCandidates lists, for each block, the buyers from the lowest slope up and the sellers from the highest down.
func (q *Quadratic) findCandidates() {
	w, l := &q.warm, q.Limits
	count := len(l.Groups)
	w.blockOf, w.least = vec.Resize(w.blockOf, count+1), vec.Resize(w.least, count+1)
	for k := count; k >= 0; k-- {
		w.blockOf[k], w.least[k] = k, margin{math.Inf(1), math.Inf(1)}
		if k < count && l.Groups[k].Min+Slack < w.sums[k] && w.sums[k] < l.Groups[k].Max-Slack {
			w.blockOf[k] = w.blockOf[l.enclosing(k)]
		}
	}
	up, down := q.margins()
	groupOf := q.blocks.groupOf[:len(up)]
	for _, r := range q.blocks.runs {
		least := &w.least[w.blockOf[r.group]]
		_, rising, _ := vec.Range(up[r.from:r.to])
		_, falling, _ := vec.Range(down[r.from:r.to])
		least.rising, least.falling = min(least.rising, rising), min(least.falling, falling)
	}
	w.buyers.reset()
	w.sellers.reset()
	for _, r := range q.blocks.runs {
		least := w.least[w.blockOf[r.group]]
		w.buyers.addUnder(-least.falling, up, r)
		w.sellers.addUnder(-least.rising, down, r)
	}
	for _, c := range []*candidates{&w.buyers, &w.sellers} {
		c.ranker.Sort(c.costs)
		c.byBlock = vec.Resize(c.byBlock, count+1)
		for k := range c.byBlock {
			c.byBlock[k] = c.byBlock[k][:0]
		}
		for _, j := range c.ranker.Order {
			block := w.blockOf[groupOf[c.coordinates[j]]]
			c.byBlock[block] = append(c.byBlock[block], c.coordinates[j])
		}
	}
}

// exchange raises coordinate i and lowers j by as much, as far as that gains. It reports which of them cannot gain by going on.
func (q *Quadratic) exchange(x []float64, h Hessian, i, j int) (buyerStops, sellerStops bool) {
	a, b := q.asset(i), q.asset(j)
	rise, fall := q.gradient[a]+q.prices.up[i], q.prices.down[j]-q.gradient[b]
	gain := -rise - fall
	if !(gain > 0) {
		return math.IsInf(rise, 1), math.IsInf(fall, 1)
	}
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
