package strategies

import "example.com/backtest/engine"

const (
	cornPaper = "Li, Hoi and Gopalkrishnan 2011"
	// matchMargin keeps rounding from deciding a match that is exactly on its limit.
	matchMargin = 1e-12
)

func leastLikeness() Parameter { return Number("rho", 0.1, -1, 1, "the least correlation of a match") }

func corn() Definition {
	return Definition{
		Name: "corn", Family: patterns, Summary: "the log-optimal portfolio of the periods that followed correlated patterns",
		Paper: cornPaper, Cost: "n t", Parameters: []Parameter{patternWindow(), leastLikeness()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return correlated(u, s.Integer("window"), s.Integer("window"), s.Number("rho")), nil
		},
	}
}

func cornU() Definition {
	return Definition{
		Name: "corn-u", Family: patterns, Summary: "buys and holds corn with every window",
		Paper: cornPaper, Cost: "window n t", Parameters: []Parameter{patternWindow(), leastLikeness()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return correlated(u, 1, s.Integer("window"), s.Number("rho")), nil
		},
	}
}

func cornK() Definition {
	return Definition{
		Name: "corn-k", Family: patterns, Summary: "mixes the richest few of corn with every window and threshold",
		Paper: cornPaper, Cost: "window levels n t",
		Parameters: []Parameter{patternWindow(), patternLevels(), Integer("top", 5, 1, 10000, "how many experts are mixed")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			rhos := make([]float64, s.Integer("levels"))
			for level := range rhos {
				rhos[level] = float64(len(rhos)-1-level) / float64(len(rhos))
			}
			m := correlated(u, 1, s.Integer("window"), rhos...)
			m.top = s.Integer("top")
			return m, nil
		},
	}
}

// correlated has experts for each of some descending correlations.
func correlated(u *engine.Universe, shortest, longest int, rhos ...float64) *matcher {
	limits := make([]float64, len(rhos))
	for level, rho := range rhos {
		limits[level] = matchMargin - rho
	}
	return newMatcher(u, newCorrelation(longest), within(limits), shortest, longest, len(limits), false)
}
