package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func ftrl() Definition {
	return Definition{
		Name: "ftrl", Family: noRegret, Summary: "follow the regularised leader of the linearised losses",
		Paper: "Shalev-Shwartz and Singer 2007", Cost: "n",
		Guarantee:  "regret O(G D sqrt T); with entropy O(G sqrt(T log n))",
		Parameters: append(scheduleParameters(), Choice("regularizer", "entropy gives multiplicative weights", "euclidean", "entropy")),
		Check:      checkSchedule,
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			if s.Text("regularizer") == "entropy" {
				return descend(u, oco.NewEntropic(portfolios(u), schedule(s)))
			}
			return descend(u, oco.NewFTRL(portfolios(u), schedule(s)))
		},
	}
}
