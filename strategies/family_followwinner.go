package strategies

import (
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/forecast"
	"example.com/backtest/strategies/step"
)

func followWinner() []Definition {
	return family("follow-the-winner", []Definition{{
		Name: "sp", Summary: "switching portfolios: each holding passes a share to all the others",
		Paper: "Singer 1997", Cost: "n",
		Parameters: []Parameter{Number("gamma", 0.25, 0, 1, "the probability of a switch in each period")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			gamma := s.Number("gamma")
			return step.FollowOnSimplex(u, forecast.Last, func(b *step.Portfolio, x []float64) {
				if len(x) == 1 {
					return
				}
				b.Drift()
				received := gamma / float64(len(x)-1)
				for i, h := range b.Weights {
					b.Weights[i] = (1-gamma)*h + received*max(1-h, 0)
				}
			}), nil
		},
	}, {
		Name: "m0", Summary: "weights each asset by the number of periods that it has won",
		Paper: "Borodin, El-Yaniv and Gogan 2000", Cost: "n",
		Parameters: []Parameter{Number("beta", 0.5, 0, huge, "the wins that every asset starts with")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			var wins []float64
			u.TrackValues(&wins, s.Number("beta"))
			return step.FollowOnSimplex(u, forecast.Last, func(b *step.Portfolio, x []float64) {
				_, _, top := vec.Range(x)
				wins[slices.IndexFunc(x, func(r float64) bool { return r >= top-1e-12 })]++
				total := vec.Sum(wins)
				vec.Scale(b.Weights, wins, 1/total)
			}), nil
		},
	}, {
		Name: "olu", Summary: "online lazy updates: a gradient step that skips the small moves",
		Paper: "Das, Johnson and Banerjee 2013", Cost: "n",
		Parameters: []Parameter{
			Number("eta", 0.1, 0, huge, "the weight of the last return"),
			Number("alpha", 0.001, 0, huge, "the price of each unit moved"),
			Positive("beta", 2, "the price of the squared distance moved, times two"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return step.FollowOnSimplex(u, forecast.Last, step.Lazy(u, s.Number("eta"), s.Number("alpha"), s.Number("beta"))), nil
		},
	}})
}
