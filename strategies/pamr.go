package strategies

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/simplex"
)

func pamr() Definition {
	return Definition{
		Name: "pamr", Family: meanReversion, Summary: "passive-aggressive: moves away from the last period's winners",
		Paper: "Li, Zhao, Hoi and Gopalkrishnan 2012", Cost: "n",
		Parameters: []Parameter{
			sensitivity(),
			Integer("variant", 0, 0, 2, "0 steps in full, 1 at most c, 2 damped by c"),
			Positive("c", 500, "the aggressiveness of variants 1 and 2"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			longest, damping := math.Inf(1), 0.0
			switch s.Integer("variant") {
			case 1:
				longest = s.Number("c")
			case 2:
				damping = 1 / (2 * s.Number("c"))
			}
			return react(u, lastRelatives, retreat(s.Number("eps"), longest, damping))
		},
	}
}

func sensitivity() Parameter {
	return Number("eps", 0.5, 0, huge, "the growth above which the last portfolio counts as a mistake")
}

// retreat makes the least move for which b·x would have been at most eps, and projects.
func retreat(eps, longest, damping float64) step {
	return func(b, x []float64) {
		if gain, mean, spread, usable := measure(b, x); usable && gain > eps {
			simplex.Step(b, b, x, -min(longest, (gain-eps)/(spread+damping)), mean)
		}
	}
}
