package rolling

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// onCovariance returns the rule that estimates c and then moves the last weights, or else holds equal ones.
func onCovariance(c *Covariance, move func(weights []float64, s sample) error) Rule {
	return Rule{measuresRisk: true, choose: func(weights []float64, s sample) error {
		if !c.estimate(s, len(weights)) {
			return equalWeights(weights, s)
		}
		normalize(weights)
		return move(weights, s)
	}}
}

// onCorrelation is onCovariance for a move of z ∝ b s, under the correlations, where s holds the volatilities.
func onCorrelation(c *Covariance, move func(z []float64) error) Rule {
	var inverses []float64
	return onCovariance(c, func(weights []float64, _ sample) error {
		inverses = c.standardize(inverses)
		vec.Quotient(weights, weights, inverses, 0)
		normalize(weights)
		err := move(weights)
		vec.Product(weights, weights, inverses, 1)
		normalize(weights)
		return err
	})
}

// RiskParity makes b_i (Cb)_i the same for every asset.
func RiskParity(shrink float64) Rule {
	p := &parity{Covariance: Covariance{Shrink: shrink}}
	return onCorrelation(&p.Covariance, func(z []float64) error {
		p.solve(z)
		return nil
	})
}

// parity minimises z'Cz/2 - Σ log z, where z_i (Cz)_i = 1 (Spinu 2013), by damped Newton steps z ← z (1 + step).
type parity struct {
	Covariance
	residual, step, direction, turn, image []float64
	// risks is Cz, and change is C (z step). Conjugate gradients give that on their way, which saves a product in each step.
	risks, change []float64
}

func (p *parity) solve(z []float64) {
	for _, v := range []*[]float64{&p.residual, &p.step, &p.direction, &p.turn, &p.image, &p.risks, &p.change} {
		*v = vec.Resize(*v, len(z))
	}
	if _, least, _ := vec.Range(z); least == 0 { // a new asset
		simplex.Center(z)
	}
	p.Times(p.risks, z)
	scale := math.Sqrt(float64(len(z)) / vec.Dot(z, p.risks))
	vec.Scale(z, z, scale)
	vec.Scale(p.risks, p.risks, scale)
	for range 200 {
		vec.Excess(p.residual, z, p.risks)
		vec.Scale(p.residual, p.residual, -1)
		p.newtonStep(z)
		_, least, most := vec.Range(p.step)
		damping := 1 / (1 + max(-least, 0))
		vec.Product(p.step, p.step, z, damping)
		vec.AddScaled(z, z, p.step, 1, 0)
		if !(max(most, -least) > 1e-8) { // what is left is about its square
			return
		}
		if max(most, -least) < 0.5 {
			vec.AddScaled(p.risks, p.risks, p.change, damping, 0)
		} else { // the sum could cancel
			p.Times(p.risks, z)
		}
	}
}

// newtonStep solves (I + diag(z) C diag(z)) step = residual by conjugate gradients, the more exactly the
// smaller the residual is.
func (p *parity) newtonStep(z []float64) {
	clear(p.step)
	clear(p.change)
	copy(p.direction, p.residual)
	squares := vec.Dot(p.residual, p.residual)
	enough := max(squares*min(squares/float64(len(z)), 0.01), 1e-26)
	for i := 0; i < 4*p.periods()+20 && squares > enough; i++ {
		vec.Product(p.image, p.direction, z, 1)
		p.Times(p.turn, p.image)
		vec.Product(p.image, p.turn, z, 1)
		vec.AddScaled(p.image, p.image, p.direction, 1, 0)
		length := squares / vec.Dot(p.direction, p.image)
		vec.AddScaled(p.step, p.step, p.direction, length, 0)
		vec.AddScaled(p.change, p.change, p.turn, length, 0)
		vec.AddScaled(p.residual, p.residual, p.image, -length, 0)
		next := vec.Dot(p.residual, p.residual)
		vec.AddScaled(p.direction, p.residual, p.direction, next/squares, 0)
		squares = next
	}
}
