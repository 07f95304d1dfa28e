package strategies

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/oco"
	"example.com/backtest/simplex"
)

func ons() Definition {
	return Definition{
		Name: "ons", Family: noRegret, Summary: "online Newton step",
		Paper: "Agarwal, Hazan, Kale and Schapire 2006", Cost: "n²",
		Guarantee: "regret O(n log T) if delta (1 + 1/beta) is over 2 and eta is 0, so not at the usual defaults",
		Parameters: []Parameter{
			Positive("delta", 0.125, "scales the sum of gradients"),
			Positive("beta", 1, "the curvature assumed of the loss"),
			Number("eta", 0, 0, 1, "the share of equal weights mixed in"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			o := &newtonStep{pull: s.Number("delta")*(1+1/s.Number("beta")) - 1, mix: s.Number("eta"), curvature: newGram(u)}
			o.Init(u)
			u.TrackWeights(&o.point)
			u.TrackValues(&o.linear, 0)
			u.OnChange(o.quadratic.Reset)
			return o, nil
		},
	}
}

// newtonStep minimises p'Ap/2 - c·p on the simplex, for g = x / x·b, A = I + Σgg' and
// c = delta (1 + 1/beta) Σg. It works with d = g - 1, which poses the same problem without A's huge
// eigenvalue along the ones, and under which a new asset's blank past matches the portfolio's own.
type newtonStep struct {
	engine.Portfolio
	pull, mix     float64
	point, linear []float64 // p, and -pull Σd
	curvature     *gram     // I + Σdd'
	quadratic     simplex.Quadratic
	loss          oco.Log

	squares, largest float64 // of d, for the bound
}

func (s *newtonStep) Observe(p *engine.Period) {
	s.loss.Payoffs = p.Relatives
	g, _ := s.loss.Gradient(s.Weights)
	d := s.curvature.append()
	vec.Fill(d, -1)
	_, top := vec.AddScaled(d, d, g.Direction, -g.Scale, 0)
	s.squares, s.largest = s.squares+vec.Dot(d, d), max(s.largest, top)
	vec.AddScaled(s.linear, s.linear, d, -s.pull, 0)
	if p.Number == 1 { // a near guess spares dropping most assets one by one
		simplex.Step(s.point, s.point, s.linear, -1, 0)
	}
	s.quadratic.Update(d)
	s.quadratic.Minimize(s.point, s.curvature, s.linear)
	vec.Fill(s.Weights, s.mix/float64(len(d)))
	vec.AddScaled(s.Weights, s.Weights, s.point, 1-s.mix, 0)
}

// RegretBound holds if the parabolas that the strategy minimises have stayed under the losses.
func (s *newtonStep) RegretBound() float64 {
	z, n := max(s.largest, 1e-4), float64(len(s.point))
	if s.mix > 0 || s.loss.Saturated || s.pull*2*(z-math.Log1p(z)) < z*z {
		return math.Inf(1)
	}
	return 1/(2*s.pull) + s.pull*n/2*math.Log1p(s.squares/n)
}
