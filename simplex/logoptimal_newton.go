package simplex

import (
	"math"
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
	// The lower triangle of Σ excess excess' for some assets over the first rows, as last measured.
	products []float64
	assets   []int
	rows     int
	// stuck reports that the last call found no step to take.
	stuck bool
	// fellShort reports that the last model was not solved to the end.
	fellShort bool
}

// nearby is the relative change in the gains below which the Hessian is reused, since the Hessian changes by about as
// much.
const nearby = 0.01

// maximize takes the gradient at the set's weights, by asset. If the set has only gained rows since the
// last call, the first step then needs to read just those.
func (m *newton) maximize(set *workingSet, gradient []float64, ridge, tolerance float64) {
	x, count := set.weights, float64(set.rows)
	m.stuck = true
	moved := math.Inf(1) // the norm of the relative changes in the gains since the products were measured
	for step := range 100 + 2*len(x) {
		known := 0
		if step == 0 && m.rows < set.rows && slices.Equal(m.assets, set.assets) {
			known = m.rows
		}
		if moved < nearby {
			m.measureGradient(set)
		} else {
			m.measure(set, known)
			moved = 0
		}
		if known > 0 {
			for j, i := range set.assets {
				m.gradient[j] = gradient[i]
			}
		}
		m.model(x, ridge, count)
		if !m.quadratic.Limits.isSigned() && m.findVertex(x, ridge) > 10*count {
			// Some row's gain is nearly zero. Newton's steps would only double it each time. A step toward a signed
			// vertex could take another row's gain below zero.
			share := 1 / (2 * count)
			vec.Scale(x, x, 1-share)
			vec.AddScaled(x, x, m.target, share, 0)
			m.stuck, moved = false, math.Inf(1)
			continue
		}
		curvature := m.solveModel(x)
		length := 1.0
		// The curvature is the sum of the squared relative changes in the gains, so below 0.25 no gain can halve.
		if curvature > 0.25 {
			length = m.safeLength(set)
		}
		m.stuck = m.stuck && slices.Equal(x, m.target)
		for j := range x {
			x[j] = (1-length)*x[j] + length*m.target[j]
		}
		// After a full step, the remaining slopes are about (a typical return) × norm × moved, where moved says how
		// stale the Hessian is. That is only an estimate, and the caller checks the certificate.
		norm := math.Sqrt(max(curvature, 0))
		moved += norm
		if known > 0 {
			moved = math.Inf(1)
		} else if norm*moved <= 30*tolerance {
			return
		}
		if step == 0 && length == 1 && moved >= nearby && m.quadratic.Limits == nil {
			// The first step nearly always settles which assets are held.
			set.drop(func(j int) bool { return !(set.weights[j] > 0) })
			x = set.weights
			if len(x) == 1 {
				x[0] = 1
				return
			}
		}
	}
	m.stuck = true
}

// findVertex sets target to the vertex at which the tangent plane is highest, and returns a lower bound on the
// slope of the log wealth toward it.
func (m *newton) findVertex(x []float64, ridge float64) float64 {
	m.target = vec.Resize(m.target, len(x))
	if l := m.quadratic.Limits; l != nil {
		vec.Scale(m.linear, m.gradient, -1)
		l.Cheapest(m.target, m.linear)
		return rise(m.gradient, x, m.target) - ridge
	}
	_, _, steepest := vec.Range(m.gradient)
	for j, slope := range m.gradient {
		if slope == steepest {
			clear(m.target)
			m.target[j] = 1
			break
		}
	}
	return steepest
}

// measure sums the gradient of the log wealth, and adds to products, over all but the known rows.
func (m *newton) measure(set *workingSet, known int) {
	k := len(set.assets)
	padded := (k + 3) &^ 3 // Dots takes four rows in the time of one
	m.gradient, m.linear = vec.Resize(m.gradient, k), vec.Resize(m.linear, padded)
	m.excess, m.products = vec.Resize(m.excess, padded*block), vec.Resize(m.products, k*k)
	m.assets, m.rows = append(m.assets[:0], set.assets...), set.rows
	clear(m.gradient)
	if known == 0 {
		clear(m.products)
	}
	for from := known / block * block; from < set.rows; from += block {
		skipped := max(known-from, 0)
		inverses := set.gains(set.weights, from)[skipped:]
		invert(inverses)
		size := len(inverses)
		for j := range k {
			m.gradient[j] += vec.Excess(m.excess[j*block:][:size], set.column(j, from)[skipped:], inverses)
		}
		for j := range k {
			vec.Dots(m.linear[:j&^3+4], m.excess[j*block:][:size], m.excess, block)
			vec.AddMultiple(m.products[j*k:][:j+1], 1, m.linear)
		}
	}
	m.linear = m.linear[:k]
}

// measureGradient is measure without the products.
func (m *newton) measureGradient(set *workingSet) {
	clear(m.gradient)
	for from := 0; from < set.rows; from += block {
		set.addGradient(m.gradient, m.linear, from)
	}
}

// model adds the ridge to the gradient, and sets the Hessian.
func (m *newton) model(x []float64, ridge, count float64) {
	k := len(x)
	vec.AddMultiple(m.gradient, -ridge, x)
	m.hessian = Square{k, vec.Resize(m.hessian.Cells, k*k)}
	// The Hessian is singular in the direction of the weights. Adding a constant to every element makes it regular,
	// and does not move the maximum on the simplex.
	var constant float64
	for j := range k {
		constant += m.products[j*k+j] / float64(k)
	}
	if m.quadratic.Limits != nil {
		// An asset that may not be bought can have a huge diagonal, which must not swamp the others. The equations of
		// groups need a matrix that is regular in every direction.
		constant = min(constant, count)
		ridge += 1e-12 * constant
	}
	for j := range k {
		for i, product := range m.products[j*k:][:j+1] {
			m.hessian.Cells[j*k+i], m.hessian.Cells[i*k+j] = product+constant, product+constant
		}
		m.hessian.Cells[j*k+j] += ridge
	}
}

// solveModel sets target to the model's maximum, and returns the curvature d'Hd of the step d to it.
func (m *newton) solveModel(x []float64) (curvature float64) {
	for j := range x {
		m.linear[j] = -m.gradient[j] - vec.Inner(m.hessian.Row(j), x)
	}
	m.target = append(m.target[:0], x...)
	m.quadratic.Reset()
	m.fellShort = m.quadratic.Minimize(m.target, &m.hessian, m.linear) != nil
	step := m.linear
	vec.AddScaled(step, m.target, x, -1, 0)
	for j, d := range step {
		curvature += d * vec.Inner(m.hessian.Row(j), step)
	}
	return curvature
}

// safeLength returns how much of the step to take so that no row's gain falls by more than half.
// Within that range the model is close enough for the step to be an ascent.
func (m *newton) safeLength(set *workingSet) float64 {
	worst := -0.5
	for from := 0; from < set.rows; from += block {
		changes := m.excess[:copy(m.excess, set.gains(m.linear, from))]
		vec.Quotient(changes, changes, set.gains(set.weights, from), tinyGain)
		_, least, _ := vec.Range(changes)
		worst = min(worst, least)
	}
	return -0.5 / worst
}
