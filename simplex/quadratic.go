package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// A Hessian is a symmetric positive semidefinite matrix. Only the rows of coordinates that get
// weight are asked for, so it may compute them on demand.
type Hessian interface {
	Row(i int) []float64
}

// Square is a [Hessian] stored whole, row by row.
type Square struct {
	Size  int
	Cells []float64
}

// Row returns row i.
func (s *Square) Row(i int) []float64 { return s.Cells[i*s.Size : (i+1)*s.Size] }

// Quadratic minimises x'Hx/2 + linear·x over the simplex exactly, by the primal active-set method.
// It remembers the face of its last answer with that face's factorisation, so a problem that differs
// by a rank-one term costs quadratic time in the size of the face. The zero value is ready to use.
type Quadratic struct {
	face                 []int
	factor               factor
	gradient, step, ones []float64
}

// Reset forgets the last answer. Call it when H or x has changed other than through this type.
func (q *Quadratic) Reset() {
	q.face, q.factor.diagonal = q.face[:0], q.factor.diagonal[:0]
}

// Update records that H has gained v v' since the last call of Minimize.
func (q *Quadratic) Update(v []float64) {
	q.factor.update(0, 1, q.onFace(v))
}

// Minimize moves x, a point of the simplex, to the minimum.
func (q *Quadratic) Minimize(x []float64, h Hessian, linear []float64) {
	if len(q.face) == 0 {
		for i, weight := range x {
			if weight > 0 {
				q.enter(i, h)
			}
		}
	}
	q.differentiate(x, h, linear)
	entered := -1
	for range 10*len(x) + 100 {
		left := q.descend(x)
		if left >= 0 && left == entered {
			break // it entered on rounding noise
		}
		q.differentiate(x, h, linear)
		entered = -1
		if left >= 0 {
			continue
		}
		entered = q.steepestOutside()
		if entered < 0 {
			break
		}
		q.enter(entered, h)
	}
	var sum float64
	for _, i := range q.face {
		sum += x[i]
	}
	for _, i := range q.face {
		x[i] /= sum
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

func (q *Quadratic) differentiate(x []float64, h Hessian, linear []float64) {
	q.gradient = append(q.gradient[:0], linear...)
	for _, i := range q.face {
		addScaled(q.gradient, x[i], h.Row(i))
	}
}

// descend steps toward the minimum on the face. If a weight reaches zero first, it stops there and
// returns the coordinate that left the face. Otherwise it returns -1.
func (q *Quadratic) descend(x []float64) (left int) {
	step := q.newtonStep()
	length, blocker := 1.0, -1
	for j, i := range q.face {
		if !(math.Abs(step[j]) < math.MaxFloat64) {
			return -1
		}
		if x[i]+length*step[j] < 0 {
			length, blocker = -x[i]/step[j], j
		}
	}
	for j, i := range q.face {
		x[i] = max(x[i]+length*step[j], 0)
	}
	if blocker < 0 {
		return -1
	}
	left = q.face[blocker]
	x[left] = 0
	q.factor.remove(blocker)
	q.face = slices.Delete(q.face, blocker, blocker+1)
	return left
}

// newtonStep returns the step to the minimum on the plane of the face.
func (q *Quadratic) newtonStep() []float64 {
	step := q.onFace(q.gradient)
	q.ones = vec.Resize(q.ones, len(step))
	level := step[0] // a constant added to the gradient changes nothing, and costs digits
	for j := range step {
		step[j] -= level
		q.ones[j] = 1
	}
	q.factor.forward(step)
	q.factor.forward(q.ones)
	var cross, own float64
	for j, d := range q.factor.diagonal {
		scaled := q.ones[j] / d
		cross += scaled * step[j]
		own += scaled * q.ones[j]
	}
	multiplier := cross / own
	for j, d := range q.factor.diagonal {
		step[j] = (multiplier*q.ones[j] - step[j]) / d
	}
	q.factor.backward(step)
	// Rounding must not carry x off the plane, however ill-conditioned H is.
	step[0] = 0
	for _, v := range step[1:] {
		step[0] -= v
	}
	return step
}

// steepestOutside returns the coordinate off the face that most wants weight, or -1 if none does.
func (q *Quadratic) steepestOutside() int {
	level := math.Inf(1)
	for _, i := range q.face {
		level = min(level, q.gradient[i])
	}
	_, least, _ := vec.Range(q.gradient)
	if !(least < level-1e-15*math.Abs(level)) {
		return -1
	}
	return slices.Index(q.gradient, least)
}
