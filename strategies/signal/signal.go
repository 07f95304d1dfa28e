// Package signal scores the listed assets at each close, and turns scores into portfolios. A higher score is better.
//
// In the formulas z(S) is the centred rank of the signal S among the m tradable assets that have a score:
// sqrt(12) (rank - (m+1)/2) / m, where ties share their mean rank.
package signal

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/ranks"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// A Func returns each listed asset's score at a close. The score is NaN for an asset that has none or cannot be traded.
// The result lasts until the next call, and the caller may change it.
type Func func(c *engine.Close) []float64

// A Feed makes signals for one strategy, and keeps them up to date. The strategy embeds it, which provides Observe, and
// calls [Feed.Update] at every close before it asks for any scores.
type Feed struct {
	// Universe is the strategy's.
	Universe *engine.Universe
	// Learnt holds the weights of the signal that [Feed.Learn] made last, as of its latest scores, or nil.
	Learnt []float64

	onPeriod []func(*engine.Period)
	onClose  []func(*engine.Close)
}

// Observe shows the signals a period that has ended.
func (f *Feed) Observe(p *engine.Period) {
	for _, observe := range f.onPeriod {
		observe(p)
	}
}

// Update brings the signals up to a close.
func (f *Feed) Update(c *engine.Close) {
	for _, update := range f.onClose {
		update(c)
	}
}

// dropUntradable takes away the scores of halted assets and of CASH.
func (f *Feed) dropUntradable(scores []float64, c *engine.Close) []float64 {
	for _, i := range c.Halted() {
		scores[i] = math.NaN()
	}
	if cash := f.Universe.Cash(); cash >= 0 {
		scores[cash] = math.NaN()
	}
	return scores
}

// Given returns one of the signals that the user gave to the run.
func (f *Feed) Given(name string) Func {
	var scores []float64
	return func(c *engine.Close) []float64 {
		scores = append(scores[:0], c.Signal(name)...)
		return f.dropUntradable(scores, c)
	}
}

// Negated returns a signal with its sign changed.
func Negated(s Func) Func {
	return func(c *engine.Close) []float64 {
		scores := s(c)
		vec.Scale(scores, scores, -1)
		return scores
	}
}

// Neutral returns a signal less its mean over each asset's group. The assets without a group count as one.
func (f *Feed) Neutral(s Func) (Func, error) {
	var groups []float64
	count := f.Universe.TrackGroups(&groups)
	if count == 0 {
		return nil, ErrNoGroups
	}
	sums, sizes := make([]float64, count+1), make([]float64, count+1)
	return func(c *engine.Close) []float64 {
		scores := s(c)
		clear(sums)
		clear(sizes)
		for i, score := range scores {
			if !math.IsNaN(score) {
				sums[int(groups[i])] += score
				sizes[int(groups[i])]++
			}
		}
		_, least, most := vec.Range(scores)
		for i, group := range groups {
			scores[i] -= sums[int(group)] / sizes[int(group)]
		}
		return dropRounding(scores, max(-least, most))
	}, nil
}

// dropRounding sets to 0 the scores that are only the rounding of numbers of some size. If all were, they would be ranked.
func dropRounding(scores []float64, size float64) []float64 {
	vec.Trim(scores, scores, size*ranks.Tolerance/16)
	return scores
}

// A table holds z of several signals at one close.
type table struct {
	signals []Func
	ranker  ranks.Ranker
	// z has a row for each signal, with 0 for a missing score. none is 0 for an asset with some score, and else NaN.
	z, none []float64
}

func (t *table) fill(c *engine.Close, n int) {
	t.z, t.none = vec.Resize(t.z, len(t.signals)*n), vec.Resize(t.none, n)
	vec.Fill(t.none, math.NaN())
	for k, signal := range t.signals {
		t.ranker.Sort(signal(c))
		t.ranker.Center(t.row(k), 0)
		for _, i := range t.ranker.Order {
			t.none[i] = 0
		}
	}
}

func (t *table) row(k int) []float64 { return t.z[k*len(t.none):][:len(t.none)] }

// combine returns, in dst, the sum of the rows times their weights.
func (t *table) combine(dst, weights []float64) []float64 {
	dst = append(dst[:0], t.none...)
	vec.Combine(dst, weights, t.z, len(dst))
	size := 0.0
	for _, weight := range weights {
		size += math.Abs(weight)
	}
	return dropRounding(dst, size)
}

// Blend returns the mean of some signals' z, where a missing one counts as 0. An asset has no score if all are missing.
func (f *Feed) Blend(signals ...Func) Func {
	t, weights := table{signals: signals}, make([]float64, len(signals))
	vec.Fill(weights, 1/float64(len(signals)))
	var scores []float64
	return func(c *engine.Close) []float64 {
		t.fill(c, f.Universe.Size())
		scores = t.combine(scores, weights)
		return scores
	}
}

// ErrNoGroups is the error of [Feed.Neutral] in a run without groups.
var ErrNoGroups = option.Errorf("neutral needs each asset's group; give {Groups} with a file of asset,group rows")
