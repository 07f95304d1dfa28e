package strategies

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A step moves the target b in place, given a forecast f of the next relatives.
type step func(b, f []float64)

// reactive is a strategy made of a forecast and a step.
type reactive struct {
	engine.Portfolio
	forecast forecast
	step     step
}

func react(u *engine.Universe, f forecast, s step) (engine.Strategy, error) {
	r := &reactive{forecast: f, step: s}
	r.Init(u)
	return r, nil
}

func (s *reactive) Observe(p *engine.Period) {
	if f := s.forecast(p); f != nil {
		s.step(s.Weights, f)
	}
}

// flatSpread is the |f - mean|² up to which a vector counts as flat. Testing for exactly zero would
// scale rounding noise up into a full-size trade.
const flatSpread = 1e-20

// measure returns b·f, f's mean, and |f - mean|². It reports false if f is flat or too large to square.
func measure(b, f []float64) (expected, mean, spread float64, usable bool) {
	expected, sum, squares := vec.Moments(b, f, f[0]) // near the mean, so that little cancels
	offset := sum / float64(len(f))
	spread = squares - sum*offset
	return expected, f[0] + offset, spread, spread > flatSpread && spread < math.MaxFloat64
}

// chase makes the least move for which b·f would reach eps, and projects.
func chase(eps float64) step {
	return func(b, f []float64) {
		if expected, mean, spread, usable := measure(b, f); usable && expected < eps {
			simplex.Step(b, b, f, (eps-expected)/spread, mean)
		}
	}
}

// stride moves the distance eps along the centred forecast, and projects.
func stride(eps float64) step {
	return func(b, f []float64) {
		if _, mean, spread, usable := measure(b, f); usable {
			simplex.Step(b, b, f, eps/math.Sqrt(spread), mean)
		}
	}
}

// drift moves b to the weights that it has after a period, unless it lost everything.
func drift(b, x []float64) {
	if gain := vec.Dot(b, x); gain > 1e-300 {
		vec.Product(b, b, x, 1/gain)
	}
}

// bounded keeps a relative where dividing by it, or taking its logarithm, is safe.
func bounded(x float64) float64 {
	const limit = 1e50
	if x < 1/limit {
		return 1 / limit
	}
	if x > limit {
		return limit
	}
	return x
}

func returnTarget(standard float64) Parameter {
	return Number("eps", standard, 0, huge, "the forecast growth that a step aims at")
}

func strideLength(standard float64) Parameter {
	return Number("eps", standard, 0, huge, "the length of a step")
}
