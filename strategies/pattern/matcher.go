// Package pattern is pattern matching. An expert picks the past periods whose preceding window was like the
// latest one, and holds the log-optimal portfolio of those periods, within the limits.
package pattern

import (
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies/internal/numeric"
	"example.com/backtest/strategies/mixer"
)

// Experts describes an expert for each window from Shortest to Longest and each level of the Selector.
type Experts struct {
	Shortest, Longest int
	Similarity        Similarity
	Selector          Selector
	// Base adds an expert that picks every period.
	Base bool
	// Top, if not 0, is how many of the richest experts are mixed.
	Top int
}

// Match returns the strategy that mixes the experts by their wealth.
func Match(u *engine.Universe, experts Experts) engine.Strategy {
	m, levels := &matcher{Experts: experts, universe: u}, experts.Selector.levels
	for window := m.Longest; window >= m.Shortest; window-- { // short windows pick the most periods, so their searches are started first
		m.searches = append(m.searches, search{window: window, counts: make([]int, levels)})
	}
	count := len(m.searches) * levels
	if m.Base {
		count++ // it comes last
	}
	m.Ensemble = mixer.NewEnsemble(count, u.Size())
	m.task = m.moveExperts
	m.Track(u)
	m.restart()
	u.OnChange(m.restart)
	return m
}

// restart forgets what was worked out for other assets, and projects the portfolios that are outside the limits.
func (m *matcher) restart() {
	limits := m.universe.Limits()
	m.past, m.base.Limits = nil, limits
	if limits == nil {
		return
	}
	for i := range m.searches {
		m.searches[i].solver.Limits = limits.Copy() // the searches run in parallel
	}
	copy(m.Weights, limits.Nearest(m.Weights))
	for _, portfolio := range m.Portfolios {
		copy(portfolio, limits.Nearest(portfolio))
	}
}

type matcher struct {
	mixer.Ensemble
	Experts
	universe                *engine.Universe
	searches                []search
	base                    simplex.Solver
	topShares, sorted, past []float64
	task                    func(int)
}

// A search is the work for one window. Its levels pick nested sets, so it solves them as one growing problem.
type search struct {
	window        int
	dissimilarity []float64 // by period; +Inf for those with no window before them
	picks, counts []int
	// Scratch for the selectors.
	remaining []int
	order     []numeric.Candidate
	solver    simplex.Solver
}

func (m *matcher) Observe(p *engine.Period) {
	m.Credit(p.Relatives)
	fresh, n := m.past == nil, len(p.Relatives)
	m.past = p.Past(p.Number)
	m.Similarity.Observe(m.past, n, fresh)
	if m.Base {
		if fresh {
			m.base.Reset()
		}
		if p.Number > 1 {
			copy(m.Portfolios[len(m.Portfolios)-1], m.base.Extend(m.past, n).Weights)
		}
	}
	m.universe.Parallel(len(m.searches), m.task)
	mixer.Mix(m.Weights, m.richest(), m.Portfolios)
}

func (m *matcher) moveExperts(index int) {
	s := &m.searches[index]
	n, levels := len(m.Weights), m.Selector.levels
	periods := len(m.past) / n
	if periods <= s.window+1 {
		return
	}
	s.dissimilarity = vec.Resize(s.dissimilarity, periods)
	vec.Fill(s.dissimilarity[:s.window], math.Inf(1))
	m.Similarity.Score(s.dissimilarity[s.window:], s.window)
	m.Selector.choose(s)

	solve := s.solver.SolveTable
	for level, count := range s.counts {
		portfolio := m.Portfolios[index*levels+level]
		switch {
		case count == 0:
			s.solver.Limits.Center(portfolio)
		case level > 0 && count == s.counts[level-1]:
			copy(portfolio, m.Portfolios[index*levels+level-1])
		default:
			copy(portfolio, solve(simplex.Pick(m.past, n, s.picks[:count])).Weights)
			solve = s.solver.ExtendTable
		}
	}
}

// richest returns the shares of the top experts, and of those that tie with the last of them.
func (m *matcher) richest() []float64 {
	if m.Top == 0 {
		return m.Shares
	}
	m.sorted = append(m.sorted[:0], m.Shares...)
	slices.Sort(m.sorted)
	least := m.sorted[max(len(m.sorted)-m.Top, 0)] * (1 - 1e-9)
	m.topShares = append(m.topShares[:0], m.Shares...)
	for e, share := range m.topShares {
		if share < least {
			m.topShares[e] = 0
		}
	}
	return m.topShares
}
