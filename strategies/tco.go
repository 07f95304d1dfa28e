package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

func tco() Definition {
	return Definition{
		Name: "tco", Family: meanReversion, Summary: "mean reversion that skips the trades too small to pay their fee",
		Paper: "Li, Wang, Huang and Hoi 2018", Cost: "window n",
		Parameters: []Parameter{
			Integer("variant", 1, 1, 2, "1 forecasts the last price but one, 2 the moving average"),
			priceWindow(),
			Number("eta", 10, 0, huge, "the length of a step"),
			Number("lam", 0, 0, huge, "the size of trade that is skipped; if not given, ten times each asset's fee").optional(),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			t := &thrifty{variant: s.Integer("variant"), window: s.Integer("window"), eta: s.Number("eta"), times: 10}
			t.Init(u)
			u.TrackValues(&t.forecast, 1)
			if s.Given("lam") {
				u.TrackValues(&t.thresholds, 1)
				t.times = s.Number("lam")
			} else {
				u.TrackFees(&t.thresholds)
			}
			return t, nil
		},
	}
}

type thrifty struct {
	engine.Portfolio
	variant, window      int
	eta, times           float64
	forecast, thresholds []float64
}

func (s *thrifty) Observe(p *engine.Period) {
	h, f := s.Weights, s.forecast
	if s.variant == 1 {
		for i, x := range p.Relatives {
			f[i] = 1 / bounded(x)
		}
	} else {
		prices := min(s.window, p.Number+1)
		vec.MeanPrice(f, p.Past(prices-1), 1/float64(prices))
	}
	drift(h, p.Relatives)
	expected, mean, _, _ := measure(h, f)
	scale := s.eta / bounded(expected)
	for i := range h {
		h[i] += shrink(scale*(f[i]-mean), s.times*s.thresholds[i])
	}
	simplex.Project(h)
}

// shrink moves x toward zero by at most the threshold.
func shrink(x, threshold float64) float64 { return x - min(max(x, -threshold), threshold) }
