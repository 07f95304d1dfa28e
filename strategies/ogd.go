package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func ogd() Definition {
	return Definition{
		Name: "ogd", Family: noRegret, Summary: "online gradient descent on -log(x·b)",
		Paper: "Zinkevich 2003", Guarantee: "regret at most 1.5 G D sqrt T", Cost: "n",
		Parameters: scheduleParameters(), Check: checkSchedule,
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return descend(u, oco.NewOGD(portfolios(u), schedule(s)))
		},
	}
}
