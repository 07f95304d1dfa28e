// Package rolling chooses weights afresh at each decision from a window of the past.
package rolling

import (
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A Rule turns a window of the past into weights.
type Rule struct {
	choose chooser
	// measuresRisk leaves out the assets that had a price at fewer than half of the window's closes.
	measuresRisk bool
	// mayHoldCash shows the rule the asset CASH.
	mayHoldCash bool
	// keepsLimits shows the rule the limits on weights. The engine scales any other rule's target.
	keepsLimits bool
	// signed, unless it is nil, takes the place of choose in a run with short sales or leverage.
	signed chooser
}

// A chooser replaces the last weights of the sample's assets, which may be all zero, by weights that sum to 1, or
// else that are in its signed set.
type chooser func(weights []float64, s sample) error

// A sample is what a rule is told of the assets that it may hold.
type sample struct {
	// relatives has a row for each period of the window.
	relatives []float64
	// cohort is a number that changes whenever the assets do, and end is the close at which the window ends.
	cohort, end int
	// judged lists the assets whose mean variance the covariance is shrunk toward. If it is nil, those are all but CASH.
	judged []int
	// hasCash reports that the last asset is CASH.
	hasCash bool
	// budget is the share of the wealth that these assets hold. The weights and the limits, which may be nil, are shares of that.
	budget float64
	limits *simplex.Limits
	// signed is the feasible set of a rule that names signed weights, and otherwise nil. Its assets never include CASH.
	signed *signedSet
}

// Allocate returns the strategy that applies a rule to the assets listed at each close that decides. An asset that
// listed within the window is left out until it has a full one. While no asset can be judged, the weights are equal.
func Allocate(u *engine.Universe, window int, rule Rule) engine.Strategy {
	return newAllocator(u, window, rule)
}

func newAllocator(u *engine.Universe, window int, rule Rule) *allocator {
	s := &allocator{universe: u, window: window, rule: rule}
	u.TrackValues(&s.target, 0)
	u.TrackAges(&s.ages)
	u.OnChange(func() { s.cohort++ })
	return s
}

type allocator struct {
	universe     *engine.Universe
	window       int
	rule         Rule
	target, ages []float64

	cohort                 int // for the sample
	eligible, wereEligible []int
	past, weights          []float64 // of the eligible assets
	signed                 signedSet
}

// Traits declares that the strategy may hold cash, since the limits may keep the eligible assets from taking all the
// wealth.
func (*allocator) Traits() engine.Traits { return engine.Traits{HoldsCash: true} }

func (s *allocator) Observe(*engine.Period) {
	for i := range s.ages {
		s.ages[i]++
	}
}

func (s *allocator) Target(c *engine.Close) ([]float64, error) {
	if !c.Decides {
		return nil, nil
	}
	risky, cash := s.riskyCount(), s.universe.Cash()
	s.findEligible(c, risky)
	choose, set := s.rule.choose, s.universe.Signed()
	if set != nil && s.rule.signed != nil {
		choose = s.rule.signed
	} else {
		set = nil
	}
	if c.Number == 0 || len(s.eligible) == 0 {
		s.eligible, choose = s.eligible[:0], equalWeights
		for i := range risky {
			s.eligible = append(s.eligible, i)
		}
	}
	if set != nil {
		return s.target, s.chooseSigned(choose, *set, c)
	}
	in := sample{relatives: c.Past(s.window), cohort: s.cohort, end: c.Number, budget: 1}
	in.hasCash = cash >= 0 && (s.rule.mayHoldCash || risky == 0)
	if in.hasCash {
		s.eligible = append(s.eligible, cash)
	}
	if s.rule.keepsLimits {
		in.limits = s.universe.Limits()
	}
	if len(s.eligible) == len(s.target) {
		return s.target, choose(s.target, in)
	}
	return s.target, s.chooseAmongEligible(choose, in)
}

// riskyCount returns the number of assets but CASH, which is the last.
func (s *allocator) riskyCount() int {
	if cash := s.universe.Cash(); cash >= 0 {
		return cash
	}
	return len(s.target)
}

func equalWeights(weights []float64, s sample) error {
	if s.signed != nil {
		s.signed.center(weights)
	} else {
		s.limits.Center(weights)
	}
	return nil
}

// chooseAmongEligible narrows a sample of all the assets. Those left out get nothing, or the least that the limits allow.
func (s *allocator) chooseAmongEligible(choose chooser, in sample) error {
	n := len(s.target)
	s.past = pickColumns(s.past, in.relatives, n, s.eligible)
	s.weights = pickColumns(s.weights, s.target, n, s.eligible)
	in.relatives = s.past
	clear(s.target)
	if in.signed != nil {
		in.signed.Restrict(in.signed.whole, s.target, s.eligible)
	} else if in.limits != nil {
		in.limits, in.budget = in.limits.Restrict(s.target, s.eligible)
	}
	if in.budget == 0 || len(s.eligible) == 0 {
		return nil
	}
	err := choose(s.weights, in)
	for j, i := range s.eligible {
		s.target[i] = in.budget * s.weights[j]
	}
	return err
}

// findEligible lists those of the first count assets that the rule can judge.
func (s *allocator) findEligible(c *engine.Close, count int) {
	periods := min(s.window, c.Number)
	var priced []int
	if s.rule.measuresRisk {
		priced = c.Priced(periods)
	}
	s.eligible = s.eligible[:0]
	for i, age := range s.ages[:count] {
		if int(age) >= periods && (priced == nil || 2*priced[i] >= periods) {
			s.eligible = append(s.eligible, i)
		}
	}
	if !slices.Equal(s.eligible, s.wereEligible) {
		s.cohort, s.wereEligible = s.cohort+1, append(s.wereEligible[:0], s.eligible...)
	}
}

// pickColumns returns, in dst, some ascending columns of rows of n values. It copies adjacent columns together.
func pickColumns(dst, rows []float64, n int, columns []int) []float64 {
	count, width := len(rows)/n, len(columns)
	dst = vec.Resize(dst, count*width)
	for from := 0; from < width; {
		to := from + 1
		for to < width && columns[to] == columns[to-1]+1 {
			to++
		}
		for t := range count {
			copy(dst[t*width+from:t*width+to], rows[t*n+columns[from]:])
		}
		from = to
	}
	return dst
}

func meanOfColumn(rows []float64, n, column int) float64 {
	var sum float64
	for at := column; at < len(rows); at += n {
		sum += rows[at]
	}
	return sum / float64(len(rows)/n)
}
