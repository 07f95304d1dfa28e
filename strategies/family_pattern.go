package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/strategies/pattern"
)

const (
	cornPaper  = "Li, Hoi and Gopalkrishnan 2011"
	consistent = "the best growth rate, in the limit, on any stationary ergodic market"
	// matchMargin keeps rounding from deciding a match that is exactly on its limit.
	matchMargin = 1e-12
)

func patterns() []Definition {
	return family("pattern-matching", []Definition{{
		Name: "corn", Summary: "the log-optimal portfolio of the periods that followed correlated patterns",
		Paper: cornPaper, Cost: "n t", Needs: cornNeeds, Parameters: []Parameter{patternWindow(), leastCorrelation()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return pattern.Match(u, correlated(s.Integer("window"), s.Integer("window"), s.Number("rho"))), nil
		},
	}, {
		Name: "corn-u", Summary: "buys and holds corn with every window",
		Paper: cornPaper, Cost: "window n t", Needs: cornUniformNeeds, Parameters: []Parameter{patternWindow(), leastCorrelation()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return pattern.Match(u, correlated(1, s.Integer("window"), s.Number("rho"))), nil
		},
	}, {
		Name: "corn-k", Summary: "mixes the richest few of corn with every window and threshold",
		Paper: cornPaper, Cost: "window levels n t", Needs: cornTopNeeds,
		Parameters: []Parameter{patternWindow(), patternLevels(), Integer("top", 5, 1, 10000, "how many experts are mixed")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			rhos := make([]float64, s.Integer("levels"))
			for level := range rhos {
				rhos[level] = float64(len(rhos)-1-level) / float64(len(rhos))
			}
			experts := correlated(1, s.Integer("window"), rhos...)
			experts.Top = s.Integer("top")
			return pattern.Match(u, experts), nil
		},
	}, {
		Name: "bk", Summary: "the log-optimal portfolio of the periods that followed patterns within a radius",
		Paper: "Györfi, Lugosi and Udina 2006", Guarantee: consistent + ", given ever more experts",
		Cost: "window levels n t", Needs: kernelNeeds,
		Parameters: []Parameter{patternWindow(), patternLevels(), Number("c", 1, 0, huge, "the widest radius; level l has c/l")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			window := s.Integer("window")
			limits := make([]float64, s.Integer("levels"))
			for level := range limits {
				radius := s.Number("c")/float64(len(limits)-level) + matchMargin
				limits[level] = radius * radius
			}
			return pattern.Match(u, nearby(window, pattern.Within(limits))), nil
		},
	}, {
		Name: "bnn", Summary: "the log-optimal portfolio of the periods that followed the nearest patterns",
		Paper: "Györfi, Udina and Walk 2008", Guarantee: consistent + ", given ever more experts",
		Cost: "window levels n t", Needs: nearestNeeds,
		Parameters: []Parameter{patternWindow(), patternLevels()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return pattern.Match(u, nearby(s.Integer("window"), pattern.Nearest(s.Integer("levels")))), nil
		},
	}})
}

// correlated has experts for each of some descending correlations.
func correlated(shortest, longest int, rhos ...float64) pattern.Experts {
	limits := make([]float64, len(rhos))
	for level, rho := range rhos {
		limits[level] = matchMargin - rho
	}
	return pattern.Experts{Shortest: shortest, Longest: longest, Similarity: pattern.Correlation(longest), Selector: pattern.Within(limits)}
}

// nearby has experts that select by distance, and one that takes every period.
func nearby(longest int, selector pattern.Selector) pattern.Experts {
	return pattern.Experts{Shortest: 1, Longest: longest, Similarity: pattern.Distance(longest), Selector: selector, Base: true}
}

func patternWindow() Parameter {
	return Integer("window", 5, 1, 100, "the periods in the longest pattern")
}

func patternLevels() Parameter { return Integer("levels", 10, 1, 100, "the levels of strictness") }

func leastCorrelation() Parameter {
	return Number("rho", 0.1, -1, 1, "the least correlation of a match")
}
