package strategies

import "example.com/backtest/engine"

func bnn() Definition {
	return Definition{
		Name: "bnn", Family: patterns, Summary: "the log-optimal portfolio of the periods that followed the nearest patterns",
		Paper: "Györfi, Udina and Walk 2008", Guarantee: consistent + ", given ever more experts", Cost: "window levels n t",
		Parameters: []Parameter{patternWindow(), patternLevels()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			window := s.Integer("window")
			return newMatcher(u, newDistance(window), nearest, 1, window, s.Integer("levels"), true), nil
		},
	}
}
