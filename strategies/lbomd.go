package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func lbOMD() Definition {
	return Definition{
		Name: "lb-omd", Family: noRegret, Summary: "mirror descent with the log barrier",
		Paper: "Tsai, Cheng and Li 2023", Guarantee: "regret O(sqrt(n T log T)), whatever the relatives", Cost: "n",
		Parameters: []Parameter{Number("eta", 0, 1/huge, 1, "a constant step, in place of the anytime one").below().optional()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return descend(u, oco.NewLogBarrier(portfolios(u), s.Number("eta")))
		},
	}
}
