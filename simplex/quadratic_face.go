package simplex

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/internal/vec"
)

// This file keeps the free coordinates of a [Quadratic], with their factor, and its gradient.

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
	q.factor.Grow(column, variance+q.Constant+bend)
	q.face, q.pieces, q.bends = append(q.face, i), append(q.pieces, q.piece(i, x[i], upward)), append(q.bends, bend)
}

// refactor factorises H on the face afresh, with the present curvature of market impact.
func (q *Quadratic) refactor(x []float64, h Hessian) {
	q.factor.Reset(len(q.face))
	q.bends, q.onAssets = q.bends[:0], q.onAssets[:0]
	for _, i := range q.face {
		q.onAssets = append(q.onAssets, q.asset(i))
	}
	for j, i := range q.face {
		row, cells := q.row(h, i), q.factor.FromDiagonal(j)
		for k, asset := range q.onAssets[j:][:len(cells)] {
			cells[k] = element(row, asset) + q.Constant
		}
		q.bends = append(q.bends, q.impactCurvature(i, x[i], 0, 0))
		cells[0] += q.bends[j]
		q.factor.Eliminate(j)
	}
}

// addRows adds a x + b y to dst. Either may be nil, as the row of cash is.
func addRows(dst, x, y []float64, a, b float64) {
	if x != nil && y != nil {
		vec.AddPair(dst[:len(x)], x, y, a, b)
		return
	}
	vec.AddMultiple(dst[:len(x)], a, x)
	vec.AddMultiple(dst[:len(y)], b, y)
}

func (q *Quadratic) addRow(dst []float64, weight float64, h Hessian, i int) {
	if weight != 0 {
		row := q.row(h, i)
		vec.AddMultiple(dst[:len(row)], weight, row)
	}
}

func (q *Quadratic) free(c constraint, gain float64, x []float64, h Hessian) {
	if c.group {
		q.blocks.held[c.index] = notHeld
		return
	}
	q.enter(c.index, !c.upper, gain, x, h)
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
	q.addRow(q.offset, x[c.index]-q.anchor[c.index], h, c.index)
	q.anchor[c.index] = x[c.index]
	if q.Limits != nil {
		q.price(x, c.index)
	}
	q.factor.Remove(j)
	q.slopes = slices.Delete(q.slopes, j, j+1)
	q.face, q.pieces, q.bends = slices.Delete(q.face, j, j+1), slices.Delete(q.pieces, j, j+1), slices.Delete(q.bends, j, j+1)
}

// multiply works out the offset and the gradient afresh.
func (q *Quadratic) multiply(x []float64, h Hessian, linear []float64) {
	q.gradient = append(append(q.gradient[:0], linear[:q.assets]...), 0)
	q.anchor = append(q.anchor[:0], x...)
	for _, i := range q.face {
		q.anchor[i] = 0
	}
	if q.Limits != nil {
		q.addProduct(q.anchor, h)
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
	vec.AddMultiple(q.gradient[:q.assets], 1, q.step)
}

func (q *Quadratic) differentiate(x []float64, h Hessian) {
	q.gradient = append(q.gradient[:0], q.offset...)
	face := q.face
	for ; len(face) >= 2; face = face[2:] {
		i, j := face[0], face[1]
		addRows(q.gradient, q.row(h, i), q.row(h, j), x[i]-q.anchor[i], x[j]-q.anchor[j])
	}
	for _, i := range face {
		q.addRow(q.gradient, x[i]-q.anchor[i], h, i)
	}
	q.measureSlopes(x)
}

func (q *Quadratic) measureSlopes(x []float64) {
	q.slopes = vec.Resize(q.slopes, len(q.face))
	for j, i := range q.face {
		q.slopes[j] = q.slope(i, x[i], x[i] == q.pieces[j].low)
	}
}
