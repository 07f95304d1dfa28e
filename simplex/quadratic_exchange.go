package simplex

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/internal/vec"
)

// approach moves a feasible x toward the minimum by exchanges between two coordinates of a block, as in Platt's sequential
// minimal optimisation. An exchange keeps x feasible, stops exactly on corners, and cancels most of the market's common factor.
// Each takes the pair whose slopes differ most (Keerthi et al. 2001), so that few rows of H are ever needed.
func (q *Quadratic) approach(x []float64, h Hessian) {
	w := &q.warm
	q.findBlocks()
	// Once the face has stayed the same for about as long as a step of Newton's takes, those steps do the rest.
	patience, unchanged := 4+q.assets/10, 0
	for range 16 * len(x) {
		block := floats.MaxIdx(w.gains)
		if !(w.gains[block] > 0) || unchanged > patience {
			return
		}
		i, j, gain := q.steepestPair(block)
		w.gains[block] = gain
		if !(gain > 0) {
			continue
		}
		wereFree := q.prices.isSmooth(i) && q.prices.isSmooth(j)
		metGroup := q.exchange(x, h, i, j, gain)
		unchanged++
		if !wereFree || !q.prices.isSmooth(i) || !q.prices.isSmooth(j) {
			unchanged = 0
		}
		if metGroup {
			q.findBlocks()
		}
	}
}

// findBlocks tags each coordinate with its block, and makes every block's gain unknown.
func (q *Quadratic) findBlocks() {
	w, l := &q.warm, q.Limits
	count := len(l.Groups)
	w.blockOf, w.spans, w.gains = vec.Resize(w.blockOf, count+1), vec.Resize(w.spans, count+1), vec.Resize(w.gains, count+1)
	for k := count; k >= 0; k-- {
		w.blockOf[k], w.spans[k], w.gains[k] = k, run{}, 0
		if k < count && l.Groups[k].Min+Slack < w.sums[k] && w.sums[k] < l.Groups[k].Max-Slack {
			w.blockOf[k] = w.blockOf[l.enclosing(k)]
		}
	}
	w.tags = vec.Resize(w.tags, len(l.Min))
	for _, r := range q.blocks.runs {
		block := w.blockOf[r.group]
		if w.spans[block].to == 0 {
			w.spans[block].from = r.from
		}
		w.spans[block].to, w.gains[block] = r.to, math.Inf(1)
		for i := r.from; i < r.to; i++ {
			w.tags[i] = vec.Tag(block, i)
		}
	}
}

// steepestPair returns the coordinates of a block that it is best to raise and to lower, and the gain for each unit.
func (q *Quadratic) steepestPair(block int) (i, j int, gain float64) {
	p, span := &q.prices, q.warm.spans[block]
	rising, falling := math.Inf(1), math.Inf(1)
	for from := span.from; from < span.to; { // the long parts, the short ones, and each part of cash
		asset := q.asset(from)
		count := min(span.to-from, max(q.assets-asset, 1))
		up, down := vec.Steepest(q.gradient[asset:][:count], p.up[from:], p.down[from:], q.warm.tags[from:], vec.Tag(block, 0))
		rising, falling = min(rising, up), min(falling, down)
		from += count
	}
	i, j = vec.IndexOf(rising), vec.IndexOf(falling)
	return i, j, (q.gradient[q.asset(j)] - p.down[j]) - (q.gradient[q.asset(i)] + p.up[i])
}

// exchange raises coordinate i and lowers j by as much, as far as that gains. It reports whether a group has met a bound.
func (q *Quadratic) exchange(x []float64, h Hessian, i, j int, gain float64) (metGroup bool) {
	a, b := q.asset(i), q.asset(j)
	rowA, rowB := q.row(h, i), q.row(h, j)
	curvature := max(element(rowA, a)+element(rowB, b)-2*element(rowA, b), 0)
	top, bottom, room := q.piece(i, x[i], true).high, q.piece(j, x[j], false).low, q.room(i, j, 0, true)
	length := min(gain/curvature, top-x[i], x[j]-bottom, room)
	if q.hasImpact() {
		length = q.shorten(length, curvature, x, []int{i, j}, []float64{1, -1})
	}
	if length < top-x[i] {
		top = x[i] + length
	}
	if length < x[j]-bottom {
		bottom = x[j] - length
	}
	addRows(q.gradient, rowA, rowB, top-x[i], bottom-x[j])
	q.move(x, i, top)
	q.move(x, j, bottom)
	return room-length <= Slack
}
