package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

func rmr() Definition {
	return Definition{
		Name: "rmr", Family: meanReversion, Summary: "bets that prices return to their geometric median",
		Paper: "Huang, Zhou, Li, Hoi and Zhou 2013", Cost: "window² n + window³",
		Parameters: []Parameter{Integer("window", 5, 1, 1000, "how many prices the median is taken of"), returnTarget(5)},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return react(u, medianPrice(u, s.Integer("window")), chase(s.Number("eps")))
		},
	}
}

// medianPrice forecasts the geometric median of the last prices. That depends on each asset's scale,
// and as in the authors' program every price is 1 at the end of period 1.
func medianPrice(u *engine.Universe, window int) forecast {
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
				last[i] = bounded(last[i] * x)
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
