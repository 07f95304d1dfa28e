package strategies

import "example.com/backtest/engine"

const consistent = "the best growth rate, in the limit, on any stationary ergodic market"

func bk() Definition {
	return Definition{
		Name: "bk", Family: patterns, Summary: "the log-optimal portfolio of the periods that followed patterns within a radius",
		Paper: "Györfi, Lugosi and Udina 2006", Guarantee: consistent + ", given ever more experts", Cost: "window levels n t",
		Parameters: []Parameter{patternWindow(), patternLevels(), Number("c", 1, 0, huge, "the widest radius; level l has c/l")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			window, limits := s.Integer("window"), make([]float64, s.Integer("levels"))
			for level := range limits {
				radius := s.Number("c")/float64(len(limits)-level) + matchMargin
				limits[level] = radius * radius
			}
			return newMatcher(u, newDistance(window), within(limits), 1, window, len(limits), true), nil
		},
	}
}
