package forecast

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// Median forecasts the geometric median of the last prices. That depends on each asset's scale,
// and as in the authors' program every price is 1 at the end of period 1.
func Median(u *engine.Universe, window int) Func {
	var (
		prices, f []float64
		median    geometricMedian
	)
	u.TrackRows(&prices, window, 1)
	u.TrackValues(&f, 1)
	return func(p *engine.Period) []float64 {
		n := len(f)
		copy(prices, prices[n:])
		last := prices[len(prices)-n:]
		if p.Number > 1 {
			for i, x := range p.Relatives {
				last[i] = numeric.Bounded(last[i] * x)
			}
		}
		if p.Number <= window {
			return p.Relatives
		}
		median.find(f, prices)
		vec.Quotient(f, f, last, 0)
		return f
	}
}

// geometricMedian finds the point with the least sum of distances to a few others. It works in the
// space that they span, which has fewer dimensions than there are points.
type geometricMedian struct {
	count, dim int
	basis      []float64 // dim orthonormal vectors
	points     []float64 // count points in that basis, with a stride of count

	at, trial, descent, unit, hessian []float64
}

// find writes the median of the rows.
func (m *geometricMedian) find(dst, rows []float64) {
	n := len(dst)
	origin := rows[len(rows)-n:]
	m.span(rows, origin)
	if !m.startAtPoints(1e-12 * math.Sqrt(vec.Dot(origin, origin))) {
		m.newton()
	}
	copy(dst, origin)
	vec.Combine(dst, m.at, m.basis, n)
}

// span runs Gram-Schmidt on the rows less the origin.
func (m *geometricMedian) span(rows, origin []float64) {
	n := len(origin)
	m.count, m.dim = len(rows)/n, 0
	m.basis, m.points = vec.Resize(m.basis, len(rows)), vec.Resize(m.points, m.count*m.count)
	clear(m.points)
	for p := range m.count - 1 {
		rest, point := m.basis[m.dim*n:][:n], m.points[p*m.count:]
		vec.AddScaled(rest, rows[p*n:], origin, -1, 0)
		whole := vec.Dot(rest, rest)
		for range 2 { // the second round removes the first's rounding
			for d := range m.dim {
				along := vec.Dot(rest, m.basis[d*n:])
				vec.AddScaled(rest, rest, m.basis[d*n:], -along, 0)
				point[d] += along
			}
		}
		if left := vec.Dot(rest, rest); left > 1e-28*whole {
			point[m.dim] = math.Sqrt(left)
			vec.Scale(rest, rest, 1/point[m.dim])
			m.dim++
		}
	}
	m.at, m.trial = vec.Resize(m.at, m.dim), vec.Resize(m.trial, m.dim)
	m.descent, m.unit = vec.Resize(m.descent, m.dim), vec.Resize(m.unit, m.dim)
	m.hessian = vec.Resize(m.hessian, m.dim*m.dim)
}

func (m *geometricMedian) point(p int) []float64 { return m.points[p*m.count:][:m.dim] }

// toward returns the distance from x to a point, and leaves the difference in unit.
func (m *geometricMedian) toward(x []float64, p int) float64 {
	var squares float64
	for d, v := range m.point(p) {
		m.unit[d] = v - x[d]
		squares += m.unit[d] * m.unit[d]
	}
	return math.Sqrt(squares)
}

// evaluate sums the distances from x, and sets descent to the sum of the unit vectors toward the points
// that are further than near. It also returns how many are not, and the others' Σ 1/distance.
func (m *geometricMedian) evaluate(x []float64, near float64) (total, coincident, inverses float64) {
	clear(m.descent)
	for p := range m.count {
		distance := m.toward(x, p)
		total += distance
		if distance <= near {
			coincident++
			continue
		}
		inverse := 1 / distance
		inverses += inverse
		for d, v := range m.unit {
			m.descent[d] += v * inverse
		}
	}
	return total, coincident, inverses
}

// startAtPoints sets at to the mean of the points that are medians, if any are. Otherwise it sets it to
// a place that is better than all of them, from which no descent can run into their kinks.
func (m *geometricMedian) startAtPoints(near float64) (found bool) {
	clear(m.at)
	medians, least := 0.0, math.Inf(1)
	for p := range m.count {
		total, coincident, inverses := m.evaluate(m.point(p), near)
		strength := math.Sqrt(vec.Dot(m.descent, m.descent))
		if strength <= coincident+1e-12 {
			vec.AddScaled(m.at, m.at, m.point(p), 1, 0)
			medians++
		} else if total < least { // the step of Vardi and Zhang 2000
			least = total
			vec.AddScaled(m.trial, m.point(p), m.descent, (1-coincident/strength)/inverses, 0)
		}
	}
	if medians == 0 {
		copy(m.at, m.trial)
		return false
	}
	vec.Scale(m.at, m.at, 1/medians)
	return true
}

func (m *geometricMedian) newton() {
	total, _, _ := m.evaluate(m.at, 0)
	for range 100 {
		step, nearest, ok := m.newtonStep()
		if !ok {
			return
		}
		length := math.Sqrt(vec.Dot(step, step))
		vec.AddScaled(m.trial, m.at, step, 1, 0)
		for ; ; length /= 2 {
			if length < 1e-9*nearest { // the error that remains is of the order of its square
				copy(m.at, m.trial)
				return
			}
			if next, _, _ := m.evaluate(m.trial, 0); next <= total*(1+1e-15) {
				total = next
				break
			}
			vec.AddScaled(m.trial, m.trial, m.at, 1, 0)
			vec.Scale(m.trial, m.trial, 0.5)
		}
		copy(m.at, m.trial)
	}
}

// newtonStep turns descent, which must be that of at, into the step. It also returns the distance to
// the nearest point.
func (m *geometricMedian) newtonStep() (step []float64, nearest float64, ok bool) {
	clear(m.hessian)
	nearest = math.Inf(1)
	for p := range m.count {
		distance := m.toward(m.at, p)
		nearest = min(nearest, distance)
		inverse := 1 / distance
		cube := inverse * inverse * inverse
		for d, v := range m.unit {
			row := m.hessian[d*m.dim:][:m.dim]
			row[d] += inverse
			for e := d; e < m.dim; e++ {
				row[e] -= cube * v * m.unit[e]
			}
		}
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: m.dim, Stride: m.dim, Data: m.hessian})
	if !ok || nearest == 0 {
		return nil, 0, false
	}
	direction := blas64.Vector{N: m.dim, Inc: 1, Data: m.descent}
	blas64.Trsv(blas.Trans, factor, direction)
	blas64.Trsv(blas.NoTrans, factor, direction)
	return m.descent, nearest, vec.Dot(m.descent, m.descent) < math.MaxFloat64
}
