package strategies

import (
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

func m0() Definition {
	return Definition{
		Name: "m0", Family: followWinner, Summary: "weights each asset by the number of periods that it has won",
		Paper: "Borodin, El-Yaniv and Gogan 2000", Cost: "n",
		Parameters: []Parameter{Number("beta", 0.5, 0, huge, "the wins that every asset starts with")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			var wins []float64
			u.TrackValues(&wins, s.Number("beta"))
			return react(u, lastRelatives, func(b, x []float64) {
				_, _, top := vec.Range(x)
				wins[slices.IndexFunc(x, func(r float64) bool { return r >= top-1e-12 })]++
				total, _, _ := vec.Range(wins)
				vec.Scale(b, wins, 1/total)
			})
		},
	}
}
