package strategies

import "example.com/backtest/engine"

func ppt() Definition {
	return Definition{
		Name: "ppt", Family: trend, Summary: "bets that prices return to their recent peak",
		Paper: "Lai, Dai, Ren and Huang 2018", Cost: "window n",
		Parameters: []Parameter{priceWindow(), strideLength(100)},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return react(u, peakPrice(u, s.Integer("window")), stride(s.Number("eps")))
		},
	}
}
