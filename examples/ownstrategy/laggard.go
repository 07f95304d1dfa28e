package main

import (
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/strategies"
)

// laggard declares the strategy: its name, its parameter and how to start it.
func laggard() strategies.Definition {
	return strategies.Definition{
		Name: "laggard", Summary: "moves a share of the wealth to the last period's worst asset", Cost: "n",
		Parameters: []strategies.Parameter{strategies.Number("share", 0.1, 0, 1, "the share moved each period")},
		New: func(u *engine.Universe, s strategies.Settings) (engine.Strategy, error) {
			l := &toLaggard{share: s.Number("share")}
			l.Init(u) // equal weights, resized for us when assets list and delist
			return l, nil
		},
	}
}

type toLaggard struct {
	engine.Portfolio
	share float64
}

// Observe sees a period that has ended, and sets the weights for the next.
func (l *toLaggard) Observe(p *engine.Period) {
	for i := range l.Weights {
		l.Weights[i] *= 1 - l.share
	}
	l.Weights[slices.Index(p.Relatives, slices.Min(p.Relatives))] += l.share
}
