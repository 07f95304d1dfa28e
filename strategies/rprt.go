package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/simplex"
)

func rprt() Definition {
	return Definition{
		Name: "rprt", Family: trend, Summary: "an exponential average that reweights each asset by its last relative",
		Paper: "Lai, Yang, Fang and Wu 2018", Cost: "window n",
		Parameters: []Parameter{priceWindow(), returnTarget(50), Number("theta", 0.8, 0, huge, "the weight of the last relative")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			r := &reweighted{eps: s.Number("eps"), theta: s.Number("theta"), average: movingAverage(u, s.Integer("window"))}
			r.Init(u)
			u.TrackValues(&r.forecast, 1)
			u.TrackValues(&r.direction, 0)
			return r, nil
		},
	}
}

type reweighted struct {
	engine.Portfolio
	eps, theta          float64
	average             forecast
	forecast, direction []float64
}

func (s *reweighted) Observe(p *engine.Period) {
	b, f := s.Weights, s.forecast
	for i, x := range p.Relatives {
		x = bounded(x)
		g := s.theta * x / (s.theta*x + f[i])
		f[i] = bounded(g + (1-g)*f[i]/x)
	}
	if expected, mean, spread, usable := measure(b, f); usable && expected < s.eps {
		for i, average := range s.average(p) {
			s.direction[i] = bounded(average) * (f[i] - mean)
		}
		simplex.Step(b, b, s.direction, (s.eps-expected)/spread, 0)
	}
}
