package simplex

import (
	"slices"

	"example.com/backtest/internal/vec"
)

// newton maximises the log wealth over a working set. Each step maximises the second-order model
// over the simplex, so one step can add and drop several assets.
type newton struct {
	gradient, linear, target []float64
	excess                   []float64 // a block of relative/gain - 1 for each asset
	hessian                  Square    // negated
	quadratic                Quadratic
	// stuck reports that the last call found no step to take.
	stuck bool
}

func (m *newton) maximize(set *workingSet, ridge, tolerance float64) {
	x, count := set.weights, float64(set.rows)
	m.stuck = true
	for range 100 + 2*len(x) {
		m.model(set, ridge)
		if _, _, steepest := vec.Range(m.gradient); steepest > 10*count {
			// Some row's gain is nearly zero. Newton's steps would only double it each time.
			share := 1 / (2 * count)
			vec.Scale(x, x, 1-share)
			x[slices.Index(m.gradient, steepest)] += share
			m.stuck = false
			continue
		}
		curvature := m.solveModel(x)
		length := 1.0
		if curvature > 0.25 { // below that no gain can halve, since each change squared is a term of it
			length = m.safeLength(set)
		}
		m.stuck = m.stuck && slices.Equal(x, m.target)
		for j := range x {
			x[j] = (1-length)*x[j] + length*m.target[j]
		}
		// The slopes left after a full step are about its curvature times a return. The caller checks.
		if curvature <= 30*tolerance {
			return
		}
	}
	m.stuck = true
}

// model sets the gradient and the Hessian at the set's weights.
func (m *newton) model(set *workingSet, ridge float64) {
	k, count := len(set.assets), set.rows
	m.gradient, m.linear = vec.Resize(m.gradient, k), vec.Resize(m.linear, k)
	m.excess = vec.Resize(m.excess, k*block)
	m.hessian = Square{k, vec.Resize(m.hessian.Cells, k*k)}
	clear(m.hessian.Cells)
	vec.Scale(m.gradient, set.weights, -ridge)
	for from := 0; from < count; from += block {
		to := min(from+block, count)
		inverses := set.gains(set.weights, from, to)
		invert(inverses)
		for j := range k {
			excess := m.excess[j*block:][:to-from]
			m.gradient[j] += vec.Excess(excess, set.column(j)[from:], inverses)
			products := m.linear[:j+1]
			vec.Dots(products, excess, m.excess, block)
			addScaled(m.hessian.Row(j)[:j+1], 1, products)
		}
	}
	// The Hessian is singular along the weights themselves. A constant added to every cell mends
	// that, and changes nothing on the simplex.
	var constant float64
	for j := range k {
		constant += m.hessian.Cells[j*k+j] / float64(k)
	}
	for j := range k {
		for i := range j + 1 {
			m.hessian.Cells[j*k+i] += constant
			m.hessian.Cells[i*k+j] = m.hessian.Cells[j*k+i]
		}
		m.hessian.Cells[j*k+j] += ridge
	}
}

// solveModel sets target to the model's maximum, and returns the curvature d'Hd of the step d to it.
func (m *newton) solveModel(x []float64) (curvature float64) {
	for j := range x {
		m.linear[j] = -m.gradient[j] - dot(m.hessian.Row(j), x)
	}
	m.target = append(m.target[:0], x...)
	m.quadratic.Reset()
	m.quadratic.Minimize(m.target, &m.hessian, m.linear)
	step := m.linear
	vec.AddScaled(step, m.target, x, -1, 0)
	for j, d := range step {
		curvature += d * dot(m.hessian.Row(j), step)
	}
	return curvature
}

// safeLength returns how much of the step to take so that no row's gain falls by more than half.
// Within that range the model is close enough for the step to be an ascent.
func (m *newton) safeLength(set *workingSet) float64 {
	count, worst := set.rows, -0.5
	for from := 0; from < count; from += block {
		to := min(from+block, count)
		changes := m.excess[:to-from]
		copy(changes, set.gains(m.linear, from, to))
		vec.Quotient(changes, changes, set.gains(set.weights, from, to), tinyGain)
		_, least, _ := vec.Range(changes)
		worst = min(worst, least)
	}
	return -0.5 / worst
}
