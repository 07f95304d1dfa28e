package rolling

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A signedSet is the long-short portfolios of the eligible assets.
type signedSet struct {
	simplex.Split
	whole simplex.Signed // of all the listed assets
	// cashMean is the mean relative of CASH over the window, where the rule may choose it. Otherwise the net exposure is
	// fixed, and any number serves.
	cashMean float64
}

// center sets weights to the projection of equal ones that add up to Long - Short.
func (s *signedSet) center(weights []float64) {
	vec.Fill(weights, (s.whole.Long-s.whole.Short)/float64(len(weights)))
	if !s.Contains(weights) {
		s.Project(weights)
	}
}

// chooseSigned sets the target to signed weights of the eligible assets. Cash is what they leave.
func (s *allocator) chooseSigned(choose chooser, set simplex.Signed, c *engine.Close) error {
	n, cash, past := len(s.target), s.universe.Cash(), c.Past(s.window)
	set.AnyNet = set.AnyNet && s.rule.mayHoldCash
	s.signed.whole, s.signed.cashMean = set, 1
	if set.AnyNet && cash >= 0 {
		s.signed.cashMean = meanOfColumn(past, n, cash)
	}
	in := sample{relatives: past, cohort: s.cohort, end: c.Number, budget: 1, signed: &s.signed}
	if len(s.eligible) < n {
		return s.chooseAmongEligible(choose, in)
	}
	s.signed.Reset(set, n)
	return choose(s.target, in)
}
