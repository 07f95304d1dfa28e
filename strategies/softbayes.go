package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func softBayes() Definition {
	return Definition{
		Name: "soft-bayes", Family: noRegret, Summary: "moves a shrinking share of the way to the drifted weights",
		Paper: "Orseau, Lattimore and Legg 2017", Guarantee: "regret O(sqrt(n T log n)), whatever the relatives", Cost: "n",
		New: func(u *engine.Universe, _ Settings) (engine.Strategy, error) {
			return descend(u, oco.NewSoftBayes(portfolios(u)))
		},
	}
}
