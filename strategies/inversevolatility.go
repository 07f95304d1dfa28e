package strategies

import "example.com/backtest/engine"

func inverseVolatility() Definition {
	return Definition{
		Name: "inverse-volatility", Family: baseline, Cost: "window n",
		Summary:    "weights in proportion to one over volatility, and none where there is no volatility",
		Parameters: []Parameter{riskWindow()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			var returns centered
			return newSeasoned(u, s.Integer("window"), func(weights, past []float64) {
				returns.set(past, len(weights))
				for i, squares := range returns.squares {
					weights[i] = inverseLength(squares)
				}
				normalize(weights)
			})
		},
	}
}

func riskWindow() Parameter {
	return Integer("window", 60, 2, longestWindow, "the periods over which risk is measured")
}
