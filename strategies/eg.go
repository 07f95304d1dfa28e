package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func eg() Definition {
	return Definition{
		Name: "eg", Family: noRegret, Summary: "exponentiated gradient: b ∝ b exp(eta x / x·b)",
		Paper: "Helmbold, Schapire, Singer and Warmuth 1998", Guarantee: "regret at most log n / eta + O(eta T)", Cost: "n",
		Parameters: []Parameter{learningRate()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return descend(u, oco.NewEntropic(portfolios(u), oco.Constant(s.Number("eta"))))
		},
	}
}

func learningRate() Parameter { return Number("eta", 0.05, 0, huge, "the learning rate") }
