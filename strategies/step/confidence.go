package step

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// ConfidenceWeighted keeps a normal distribution N(b, Σ) of portfolios, with Σ diagonal. It makes the least
// change, in relative entropy, for which b·f + phi v <= eps, where v is f'Σf, or its root if stdev is set.
func ConfidenceWeighted(u *engine.Universe, eps, phi float64, stdev bool) Func {
	c := &confidence{eps: eps, phi: phi, stdev: stdev}
	u.TrackScores(&c.variances)
	u.TrackValues(&c.direction, 0)
	vec.Fill(c.variances, 1/float64(u.Size()*u.Size()))
	return c.step
}

type confidence struct {
	eps, phi             float64
	stdev                bool
	variances, direction []float64
}

func (c *confidence) step(b *Portfolio, x []float64) {
	s := c.variances
	gain, _, _, usable := numeric.Measure(b.Weights, x)
	var k float64
	if usable {
		total := vec.Sum(s)
		mean := vec.Dot(s, x) / total
		var v, q float64
		for i, r := range x {
			c.direction[i] = s[i] * (r - mean)
			v += s[i] * r * r
			q += c.direction[i] * (r - mean)
		}
		if length, rate := c.multiplier(c.eps-gain, v, q); length < vec.Ceiling && rate < vec.Ceiling {
			b.Move(c.direction, -length, 0)
			k = rate
		}
	}
	product := vec.NewCompound()
	for i, r := range x {
		s[i] = max(1/(1/s[i]+k*numeric.Bounded(r)*numeric.Bounded(r)), 1e-200)
		product.Times(s[i])
	}
	// The OLPS toolbox guards against a singular covariance in this way, and the published results depend on it.
	if c.stdev && product.Log() <= -52*math.Ln2 {
		for i := range s {
			s[i] += 0x1p-52
		}
	}
	total := vec.Sum(s)
	vec.Scale(s, s, 1/(float64(len(s))*total))
}

// multiplier solves the constraint's quadratic for the length of the step, and returns with it how
// fast the precisions grow.
func (c *confidence) multiplier(e, v, q float64) (length, rate float64) {
	phi := c.phi
	qa, qb, qc := 2*phi*v*q, q+2*phi*v*e, e-phi*v
	if c.stdev {
		qa, qb, qc = q*(q+phi*phi*v), e*(2*q+phi*phi*v), e*e-phi*phi*v
	}
	root := math.Sqrt(max(0, qb*qb-4*qa*qc))
	length = (root - qb) / (2 * qa)
	if qb > 0 {
		length = -2 * qc / (qb + root) // the same root, without the cancellation
	}
	length = max(length, 0)
	if !c.stdev {
		return length, 2 * length * phi
	}
	h := length * phi * v
	return length, length * phi * (h + math.Sqrt(h*h+4*v)) / (2 * v)
}
