package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func adagrad() Definition {
	return Definition{
		Name: "adagrad", Family: noRegret, Summary: "gradient descent with a step of its own for each asset",
		Paper: "Duchi, Hazan and Singer 2011", Guarantee: "regret at most sqrt 2 Σ_i sqrt(Σ_t g²)", Cost: "n",
		Parameters: []Parameter{stepScale()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return descend(u, oco.NewAdaGrad(portfolios(u), s.Number("scale")))
		},
	}
}
