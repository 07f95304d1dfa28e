package strategies

import (
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A matcher is an ensemble of experts that each look for the past periods whose preceding window was
// like the latest one, and hold the log-optimal portfolio of those periods. There is an expert for each
// window and each level of strictness. A window's levels pick nested sets, so it solves them in turn
// as one growing problem.
type matcher struct {
	ensemble
	universe *engine.Universe
	likeness likeness
	choose   chooser
	levels   int
	searches []search
	// base is the expert that picks every period, if there is one. It comes last.
	base *simplex.Solver
	// top, if not 0, is how many of the richest experts are mixed.
	top            int
	shares, sorted []float64

	past []float64
	task func(int)
}

// A likeness compares windows of periods.
type likeness interface {
	// observe takes all the periods so far. fresh says that the assets have changed.
	observe(past []float64, n int, fresh bool)
	// score writes, for each period after the first window, how unlike the latest window the one
	// before it was.
	score(dst []float64, window int)
}

// A chooser orders the periods, counted from 0, so that each level's picks are a prefix, and writes
// the prefixes' lengths, strictest level first.
type chooser func(s *search)

// A search is the work for one window.
type search struct {
	window     int
	unlikeness []float64 // by period; +Inf for those with no window before them
	order      []candidate
	counts     []int
	rows       []float64
	solver     simplex.Solver
}

func patternWindow() Parameter {
	return Integer("window", 5, 1, 100, "the periods in the longest pattern")
}

func patternLevels() Parameter { return Integer("levels", 10, 1, 100, "the levels of strictness") }

// newMatcher has experts for the windows from shortest to longest.
func newMatcher(u *engine.Universe, l likeness, choose chooser, shortest, longest, levels int, withBase bool) *matcher {
	m := &matcher{universe: u, likeness: l, choose: choose, levels: levels}
	for window := longest; window >= shortest; window-- { // short windows pick most, and are started first
		m.searches = append(m.searches, search{window: window, counts: make([]int, levels)})
	}
	experts := len(m.searches) * levels
	if withBase {
		m.base = &simplex.Solver{}
		experts++
	}
	m.ensemble, m.task = newEnsemble(experts, u.Size()), m.moveExperts
	m.track(u)
	u.OnChange(func() { m.past = nil })
	return m
}

func (m *matcher) Observe(p *engine.Period) {
	m.credit(p.Relatives)
	fresh, n := m.past == nil, len(p.Relatives)
	m.past = p.Past(p.Number)
	m.likeness.observe(m.past, n, fresh)
	if m.base != nil {
		if fresh {
			m.base.Reset()
		}
		if p.Number > 1 {
			copy(m.portfolios[len(m.portfolios)-1], m.base.Extend(m.past, n).Weights)
		}
	}
	m.universe.Parallel(len(m.searches), m.task)
	mix(m.Weights, m.richest(), m.portfolios)
}

func (m *matcher) moveExperts(index int) {
	s, n := &m.searches[index], len(m.Weights)
	periods := len(m.past) / n
	if periods <= s.window+1 {
		return
	}
	s.unlikeness = vec.Resize(s.unlikeness, periods)
	vec.Fill(s.unlikeness[:s.window], math.Inf(1))
	m.likeness.score(s.unlikeness[s.window:], s.window)
	m.choose(s)

	s.rows = vec.Resize(s.rows, s.counts[m.levels-1]*n)
	for j, c := range s.order[:s.counts[m.levels-1]] {
		copy(s.rows[j*n:], m.past[c.index*n:][:n])
	}
	solve := s.solver.Solve
	for level, count := range s.counts {
		portfolio := m.portfolios[index*m.levels+level]
		switch {
		case count == 0:
			simplex.Center(portfolio)
		case level > 0 && count == s.counts[level-1]:
			copy(portfolio, m.portfolios[index*m.levels+level-1])
		default:
			copy(portfolio, solve(s.rows[:count*n], n).Weights)
			solve = s.solver.Extend
		}
	}
}

// richest returns the stakes of the top experts, and of those that tie with the last of them.
func (m *matcher) richest() []float64 {
	if m.top == 0 {
		return m.stakes
	}
	m.sorted = append(m.sorted[:0], m.stakes...)
	slices.Sort(m.sorted)
	least := m.sorted[max(len(m.sorted)-m.top, 0)] * (1 - 1e-9)
	m.shares = append(m.shares[:0], m.stakes...)
	for e, stake := range m.shares {
		if stake < least {
			m.shares[e] = 0
		}
	}
	return m.shares
}
