package chart

import (
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/reports"
)

// A Priority says when a strategy is drawn.
type Priority string

// The priorities. A page starts without the strategies that are Never drawn, and the reader can switch them on.
const (
	ByRank      Priority = ""
	UnlessNoisy Priority = "unlessNoisy"
	Always      Priority = "always"
	Never       Priority = "never"
)

// Choose sets the priorities of the strategies.
func (s *Set) Choose(d reports.Drawing) {
	for i := range s.Strategies {
		strategy := &s.Strategies[i]
		isIt := func(label string) bool { return text.Printable(label) == strategy.Label }
		switch {
		case slices.ContainsFunc(d.Always, isIt):
			strategy.Priority = Always
		case d.Only:
			strategy.Priority = Never
		case slices.ContainsFunc(d.Named, isIt):
			strategy.Priority = UnlessNoisy
		}
	}
}
