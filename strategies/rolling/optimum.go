package rolling

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// optimum combines two solvers into a rule: a quick one for the simplex, and a slower one for limits. The quick answer
// is used if it is within the limits. The quick solver is skipped while a limit binds.
func optimum(unlimited, limited Rule) Rule {
	binding := false
	return Rule{measuresRisk: true, keepsLimits: true, choose: func(weights []float64, s sample) error {
		if s.limits == nil || !binding {
			err := unlimited.choose(weights, s)
			if err != nil || s.limits.Contains(weights) {
				return err
			}
		}
		err := limited.choose(weights, s)
		binding = s.limits.Binds(weights)
		return err
	}}
}

// MinVariance minimises b'Cb on the feasible set, for the [Covariance] C with that shrinkage.
func MinVariance(shrink float64) Rule {
	rule := MeanVariance(shrink, math.Inf(1))
	rule.mayHoldCash = false
	return rule
}

// MeanVariance maximises b·m - aversion b'Cb / 2 on the feasible set, for the mean m and the [Covariance] C of one
// period's returns. It may hold CASH.
func MeanVariance(shrink, aversion float64) Rule {
	q := &quadratic{Covariance: Covariance{Shrink: shrink}}
	q.maySlide = true
	setLinear := func(s sample) {
		_, _, top := vec.Range(q.returns.Means)
		q.linear = vec.Resize(q.linear, len(q.returns.Means))
		clear(q.linear)
		vec.AddScaled(q.linear, q.linear, q.returns.Means, -float64(q.periods()-1)/(aversion*s.budget), top)
	}
	rule := optimum(onCovariance(&q.Covariance, func(weights []float64, s sample) error {
		setLinear(s)
		return q.minimize(weights, nil)
	}), onCovariance(&q.Covariance, func(weights []float64, s sample) error {
		setLinear(s)
		return q.minimize(weights, s.limits)
	}))
	rule.mayHoldCash = true
	rule.signed = func(weights []float64, s sample) error {
		if !q.estimate(s, len(weights)) {
			return equalWeights(weights, s)
		}
		q.linear = vec.Resize(q.linear, len(weights))
		clear(q.linear)
		vec.AddScaled(q.linear, q.linear, q.returns.Means, -float64(q.periods()-1)/aversion, s.signed.cashMean)
		return q.minimizeSigned(weights, &s.signed.Split)
	}
	return rule
}

// MaxDiversification maximises b·s / sqrt(b'Cb) on the feasible set, for the volatilities s. On the simplex, that is
// the least variance under the correlations.
func MaxDiversification(shrink float64) Rule {
	d := &diversifier{quadratic: quadratic{Covariance: Covariance{Shrink: shrink}}}
	return optimum(onCorrelation(&d.Covariance, func(z []float64) error {
		d.linear = vec.Resize(d.linear, len(z))
		clear(d.linear)
		return d.minimize(z, nil)
	}), onCovariance(&d.Covariance, d.maximizeWithin))
}

// A diversifier maximises b·s / sqrt(b'Cb) within limits. The answer also minimises b'Cb/2 - price b·s, at the price
// that equals its own b'Cb / b·s. Along those minima, price b·s - b'Cb is piecewise linear in the price, with one
// root.
type diversifier struct {
	quadratic
	volatilities []float64
}

// maximizeWithin finds that root by the secant method, which is exact once two prices lie on its piece of the line.
func (d *diversifier) maximizeWithin(b []float64, s sample) error {
	d.volatilities, d.linear = vec.Resize(d.volatilities, len(b)), vec.Resize(d.linear, len(b))
	for i, variance := range d.variances {
		d.volatilities[i] = math.Sqrt(variance)
	}
	_, _, high := vec.Range(d.volatilities) // b'Cb is at most (b·s)²
	low, price := 0.0, d.squares(b)/vec.Dot(b, d.volatilities)
	var lastPrice, lastExcess float64
	for round := range 200 {
		vec.Scale(d.linear, d.volatilities, -price)
		if err := d.minimize(b, s.limits); err != nil {
			return err
		}
		mean, squares := vec.Dot(b, d.volatilities), d.squares(b)
		excess := price*mean - squares
		if math.Abs(excess) <= 1e-13*squares || high-low <= 1e-13*high {
			return nil
		}
		if excess < 0 {
			low = price
		} else {
			high = price
		}
		next := squares / mean
		if round > 0 {
			next = price - excess*(price-lastPrice)/(excess-lastExcess)
		}
		if !(low < next && next <= high) || round > 10 && round%2 == 0 {
			next = (low + high) / 2
		}
		lastPrice, lastExcess, price = price, excess, next
	}
	return simplex.ErrNoConvergence
}
