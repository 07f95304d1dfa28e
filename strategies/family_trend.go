package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
	"example.com/backtest/strategies/forecast"
	"example.com/backtest/strategies/rolling"
	"example.com/backtest/strategies/step"
)

func trend() []Definition {
	return family("trend", []Definition{{
		Name: "momentum", Summary: "equal weights in the assets that gained most over a window",
		Paper: "Jegadeesh and Titman 1993", Cost: "window n", Needs: overWindow("window", 0),
		Parameters: []Parameter{
			Integer("window", 60, 1, longestWindow, "the periods over which gains are measured"),
			Integer("k", 3, 1, 1_000_000, "how many assets are held; ties go to the first"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return rolling.Allocate(u, s.Integer("window"), rolling.Momentum(s.Integer("k"))), nil
		},
	}, {
		Name: "ppt", Summary: "bets that prices return to their recent peak",
		Paper: "Lai, Dai, Ren and Huang 2018", Cost: "window n", Needs: overWindow("window", 0),
		Parameters: []Parameter{priceWindow(), stepLength(100)},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return step.Follow(u, forecast.Peak(u, s.Integer("window")), step.FixedLength(s.Number("eps"))), nil
		},
	}, {
		Name: "rprt", Summary: "an exponential average that reweights each asset by its last relative",
		Paper: "Lai, Yang, Fang and Wu 2018", Cost: "window n", Needs: overWindow("window", 0),
		Parameters: []Parameter{priceWindow(), returnTarget(50), Number("theta", 0.8, 0, huge, "the weight of the last relative")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			move := step.Scaled(u, s.Number("eps"), forecast.MovingAverage(u, s.Integer("window")))
			return step.Follow(u, forecast.ReweightedAverage(u, s.Number("theta")), move), nil
		},
	}, {
		Name: "sspo", Summary: "a sparse portfolio of the assets furthest below their peak",
		Paper: "Lai, Yang, Fang and Wu 2018", Cost: "max_iter n", Needs: overWindow("window", 0),
		Parameters: []Parameter{
			priceWindow(),
			Positive("lam", 0.5, "the weight of the sparsity penalty"),
			Positive("gamma", 0.01, "how loosely the sparse copy follows the portfolio"),
			Positive("eta", 0.005, "the dual step"),
			Positive("zeta", 500, "scales the portfolio before it is projected"),
			Number("tol", 1e-4, 0, 1, "stops the iteration; the result depends on it"),
			Integer("max_iter", 10000, 1, 1_000_000, "the most iterations in a period"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return step.Follow(u, forecast.Peak(u, s.Integer("window")), step.Sparse(u, step.ADMM{
				Lambda: s.Number("lam"), Gamma: s.Number("gamma"), Eta: s.Number("eta"), Zeta: s.Number("zeta"),
				Tolerance: s.Number("tol"), Iterations: s.Integer("max_iter"),
			})), nil
		},
	}, {
		Name: "spolc", Summary: "the best worst return of late, less a price on the exposure to the largest factor",
		Paper: "Lai, Tan, Wu and Fang 2020", Cost: "window² n", Needs: overWindow("window", 3),
		Parameters: []Parameter{
			Integer("window", 5, 2, 100, "how many periods it looks at"),
			Number("gamma", 0.025, 0, 1e6, "the price of the exposure"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return step.FollowOnSimplex(u, forecast.Last, step.WorstCase(s.Integer("window"), s.Number("gamma"))), nil
		},
	}, {
		Name: "aictr", Summary: "blends three forecasts around the one with the best worst return of late",
		Paper: "Lai, Dai, Ren and Huang 2018", Cost: "window n", Needs: overWindow("window", 0),
		Parameters: []Parameter{
			priceWindow(), stepLength(1000), smoothing(),
			Positive("sigma2", 0.0025, "how far a forecast's portfolio may be from the leader's and still count"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			window := s.Integer("window")
			blend := forecast.Composite(u, window, s.Number("sigma2"),
				forecast.ExponentialAverage(u, s.Number("alpha")), forecast.MovingAverage(u, window), forecast.Peak(u, window))
			return step.Follow(u, blend, step.FixedLength(s.Number("eps"))), nil
		},
	}, {
		Name: "linear", Cost: "lags n", Needs: overWindow("lags", 1.5),
		Summary:   "learns one linear forecast of every asset's next return from its last ones, and strides toward it",
		Guarantee: "ogd's, on the forecast's loss and not on wealth",
		Parameters: []Parameter{
			Choice("loss", "what a wrong forecast costs; logistic forecasts only the sign", "squared", "absolute", "huber", "logistic"),
			Integer("lags", 5, 1, 1000, "how many past returns it uses"),
			Positive("radius", 1, "the greatest length of the coefficients"),
			stepScale(),
			Positive("delta", 0.02, "the error at which huber turns from squared to absolute"),
			stepLength(1),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			penalties := map[string]oco.Penalty{
				"squared": oco.Squared, "absolute": oco.Absolute, "huber": oco.Huber(s.Number("delta")), "logistic": oco.Logistic,
			}
			descent := oco.NewOGD(oco.Ball{Coordinates: s.Integer("lags"), Radius: s.Number("radius")}, oco.Anytime(s.Number("scale")))
			return step.Follow(u, forecast.Autoregression(u, descent, penalties[s.Text("loss")]), step.FixedLength(s.Number("eps"))), nil
		},
	}})
}

func stepLength(standard float64) Parameter {
	return Number("eps", standard, 0, huge, "the length of a step")
}
