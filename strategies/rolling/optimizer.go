package rolling

import (
	"fmt"
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/ranks"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies/signal"
)

// An Optimizer is the strategy that maximises at each decision, over the feasible set and for the weights h that are held,
//
//	mu·w - Aversion w'Cw/2 - (the cost of trading w - h) / Horizon - (the borrow fee and margin spread of w for one period)
//
// C is the [Covariance] of one period's returns. Assets without a full window are not held, and halted positions stay.
type Optimizer struct {
	Aversion, Horizon float64
	Window            int
	Shrink            float64
	// mu is IC times each asset's volatility times the centred rank of its score (Grinold 1994), or with ScoresAreReturns the
	// score itself. It is 0 for an asset without a score.
	IC               float64
	ScoresAreReturns bool
}

// Start returns the strategy for a signal.
func (o Optimizer) Start(feed *signal.Feed, scores signal.Func) engine.Strategy {
	s := &optimizing{Optimizer: o, feed: feed, scores: scores, assets: newAllocator(feed.Universe, o.Window, Rule{measuresRisk: true})}
	s.covariance.Shrink, s.covariance.maySlide = o.Shrink, true
	feed.Universe.OnChange(func() { s.epoch++ })
	return s
}

type optimizing struct {
	Optimizer
	feed   *signal.Feed
	scores signal.Func
	// assets says which are eligible, and holds the target.
	assets     *allocator
	epoch      int
	covariance Covariance

	ranker        ranks.Ranker
	linear, fixed []float64
	costs         simplex.Costs
	// A long-only run has the quadratic and its limits, and any other the split set.
	quadratic simplex.Quadratic
	limits    simplex.Limits
	split     simplex.Split
	// setFor is the cohort that the limits were made for, or 0 if they hold halted positions.
	setFor int
}

// Traits declares that the strategy may hold cash, since the limits may keep the eligible assets from taking all the wealth.
func (*optimizing) Traits() engine.Traits {
	return engine.Traits{HoldsCash: true, NoStartingWeights: true}
}

func (s *optimizing) Observe(p *engine.Period) {
	s.feed.Observe(p)
	s.assets.Observe(p)
}

func (s *optimizing) Target(c *engine.Close) ([]float64, error) {
	s.feed.Update(c)
	if !c.Decides || c.Number < s.Window {
		return nil, nil
	}
	u, n := s.feed.Universe, s.feed.Universe.Size()
	hasCash := u.Cash() >= 0
	s.assets.findEligible(c, s.assets.riskyCount())
	scores := s.scores(c)
	s.ranker.Sort(scores)
	if len(s.assets.eligible) == 0 || s.ranker.Len() == 0 || !s.ScoresAreReturns && s.ranker.Runs() < 2 {
		return nil, nil
	}
	window := sample{relatives: c.Past(s.Window), cohort: s.epoch, end: c.Number, judged: s.assets.eligible, hasCash: hasCash}
	if !s.covariance.estimate(window, n) { // no asset has moved, so there is no risk to weigh
		return nil, nil
	}
	// The objective is multiplied by this, since the covariance holds sums of products and not their means.
	multiple := float64(s.Window-1) / s.Aversion
	s.setForecast(scores, multiple)
	terms := c.Costs()
	s.costs.Held, s.costs.Trading, s.costs.Multiple = terms.Held, terms.Trading, multiple/s.Horizon
	target := s.assets.target
	copy(target, terms.Held)
	s.setLimits(c.Halted(), terms.Held)
	var err error
	if u.Signed() != nil {
		s.costs.Borrowing = vec.Resize(s.costs.Borrowing, n+1)
		vec.Scale(s.costs.Borrowing, terms.Borrowing, multiple)
		err = s.split.Minimize(target, &s.covariance, s.covariance.scale(), s.linear, &s.costs)
	} else {
		q := &s.quadratic
		q.Reset()
		q.Limits, q.Costs, q.Constant = &s.limits, &s.costs, s.covariance.scale()
		err = q.Minimize(target, &s.covariance, s.linear)
		if sum := vec.Sum(target); sum > 1+simplex.Slack { // halted holdings leave no room for the minimums, which the engine judges
			vec.Scale(target, target, 1/sum)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w; try less extreme values of gamma, horizon or shrink", err)
	}
	return target, nil
}

// setForecast sets the linear term, which is -mu times a multiple.
func (s *optimizing) setForecast(scores []float64, multiple float64) {
	s.linear = vec.Resize(s.linear, len(scores))
	if s.ScoresAreReturns {
		clear(s.linear)
		for _, i := range s.ranker.Order {
			s.linear[i] = -multiple * min(max(scores[i], -vec.Ceiling), vec.Ceiling)
		}
		return
	}
	s.ranker.Center(s.linear, 0)
	factor := -multiple * s.IC / math.Sqrt(float64(s.Window-1))
	for i, squares := range s.covariance.variances {
		s.linear[i] *= factor * math.Sqrt(squares)
	}
}

// setLimits fixes the halted assets at their holdings, and those that are not eligible at the least that the limits allow.
func (s *optimizing) setLimits(halted []int32, held []float64) {
	if s.setFor == s.assets.cohort && len(halted) == 0 {
		return
	}
	u, n := s.feed.Universe, len(held)
	s.fixed = vec.Resize(s.fixed, n)
	clear(s.fixed)
	fix := s.split.Fix
	if set := u.Signed(); set != nil {
		s.split.Restrict(*set, s.fixed, s.assets.eligible)
		s.split.Reset(*set, n)
	} else {
		s.limits = u.Limits().Bounds(n)
		s.limits.Restrict(s.fixed, s.assets.eligible)
		fix = func(i int, weight float64) { s.limits.Min[i], s.limits.Max[i] = weight, weight }
	}
	for _, i := range s.assets.eligible {
		s.fixed[i] = math.NaN()
	}
	if cash := u.Cash(); cash >= 0 && u.Signed() == nil {
		s.fixed[cash] = math.NaN()
	}
	s.setFor = s.assets.cohort
	for _, i := range halted {
		s.fixed[i], s.setFor = held[i], 0
	}
	for i, weight := range s.fixed {
		if !math.IsNaN(weight) {
			fix(i, weight)
		}
	}
}
