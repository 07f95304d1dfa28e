package strategies

import (
	"math"

	"example.com/backtest/engine"
)

func wmamr() Definition {
	return Definition{
		Name: "wmamr", Family: meanReversion, Summary: "pamr on the mean of the last relatives",
		Paper: "Gao and Zhang 2013", Cost: "window n",
		Parameters: []Parameter{Integer("window", 5, 1, longestWindow, "how many relatives are averaged"), sensitivity()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			var means columnMeans
			window := s.Integer("window")
			return react(u, func(p *engine.Period) []float64 {
				return means.of(p.Past(window), len(p.Relatives))
			}, retreat(s.Number("eps"), math.Inf(1), 0))
		},
	}
}
