package data

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Signal gives assets a score at each close. Higher is better.
type Signal struct {
	Name string
	// Scores has a series for each of the market's assets, with NaN where the asset has no score. It stores only the
	// rows from an asset's first score to its last.
	Scores []Series
	// Rows holds, for each close, the row of Scores that is known there, or -1. If it is nil, row t is known at close t.
	Rows []int
	// MarketWide reports that every asset has the same score, as with a volatility index.
	MarketWide bool
}

// Gather writes some assets' scores as they are known at a close.
func (s *Signal) Gather(dst []float64, at int, assets []int32) {
	row := at
	if s.Rows != nil {
		row = s.Rows[at]
	}
	for i, asset := range assets {
		dst[i] = s.Scores[asset].At(row)
	}
}

// Signal returns the market's signal of a name, or nil.
func (m *Market) Signal(name string) *Signal {
	i := slices.IndexFunc(m.Signals, func(s Signal) bool { return s.Name == name })
	if i < 0 {
		return nil
	}
	return &m.Signals[i]
}

// SignalNames returns the name of each signal.
func SignalNames(signals []Signal) (names []string) {
	for _, s := range signals {
		names = append(names, s.Name)
	}
	return names
}

// shares returns, for each row, the share of the assets that have a score, among those that are between their first and their
// last. It is NaN where there are none of those.
func (s *Signal) shares(rows int) []float64 {
	scored, between := make([]float64, rows), make([]float64, rows)
	for _, series := range s.Scores {
		for i, score := range series.Values {
			between[series.First+i]++
			if !math.IsNaN(score) {
				scored[series.First+i]++
			}
		}
	}
	floats.Div(scored, between)
	return scored
}

// holdRows makes each row hold as a whole, from the close at which it is known until the next row is.
func (s *Signal) holdRows(known []int, periods int) {
	s.Rows = make([]int, periods+1)
	next := 0
	for at := range s.Rows {
		for next < len(known) && known[next] <= at {
			next++
		}
		s.Rows[at] = next - 1
	}
}

// holdValues makes each value hold by itself, from the close at which its row is known to that at which it expires,
// unless a newer value replaces it.
func (s *Signal) holdValues(known, expires []int, periods int) {
	for asset, byRow := range s.Scores {
		if byRow.Values == nil {
			continue
		}
		first, end := known[byRow.First], min(expires[byRow.First+len(byRow.Values)-1], periods)+1
		byClose := Series{First: first, Values: slices.Repeat([]float64{math.NaN()}, max(end-first, 0))}
		for i, score := range slices.Backward(byRow.Values) {
			if math.IsNaN(score) {
				continue
			}
			row := byRow.First + i
			for at := known[row]; at < min(end, expires[row]+1); at++ {
				byClose.Values[at-first] = score
			}
			end = min(end, known[row])
		}
		s.Scores[asset] = byClose
	}
}
