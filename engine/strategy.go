// Package engine feeds a market to strategies one period at a time and keeps their accounts.
//
// A [Strategy] only proposes weights. It never holds the market or learns how long it is, so it
// cannot look ahead. The engine applies fees, schedules and delays, and follows assets as they list,
// halt and delist. Package hindsight adds the benchmarks that do look ahead, and plays a whole run.
package engine

import "context"

// Rounding is the size under which a weight of a user's is taken for a solver's rounding.
const Rounding = 1e-6

// A Strategy chooses portfolios. The engine calls Target at close 0, and then for each period
// Observe, then resizes the state that the strategy declared to its [Universe] if assets have come or
// gone, then Target. Every slice that passes between them has one element for each listed asset.
//
// A strategy that is also an [io.Closer] is closed when its run ends, for whatever reason.
type Strategy interface {
	// Observe learns from a period that has ended. It must not change or keep the period's slices.
	Observe(p *Period)
	// Target returns weights that are not negative and sum to 1, or nil for no trade. Where strategies may choose
	// cash, they may sum to less. The engine has finished with them by the next call of Observe.
	Target(c *Close) ([]float64, error)
}

// An Entry is a strategy entered in a run.
type Entry struct {
	Label string
	// New returns the strategy in its starting state.
	New func(u *Universe) (Strategy, error)
	// Baseline marks an entry that is only there for comparison, and so does not compete in a verdict.
	Baseline bool
	// Needs, if not nil, estimates the memory that the strategy takes beyond a few vectors.
	Needs func(Size) Needs
	// IsOwn marks a user's strategy. Its weights under [Rounding] count as 0, where a limit or a halt could scale them up.
	IsOwn bool
	// MayFail lets the run go on after an [ErrArithmetic]. The account then trades no more, and the outcome has the failure.
	MayFail bool
	// FirstTarget, if not nil, returns the first close at which it has a target, for [Preview.Opening].
	FirstTarget func(*Preview) int

	// Play takes the place of New for a benchmark that is not an online strategy.
	Play func(context.Context, *Simulator, Recording) (*Outcome, error)
}

// Portfolio is the state that most strategies share. Embedding it provides Target.
type Portfolio struct {
	Weights []float64
}

// Init starts at equal weights, and declares them with [Universe.TrackWeights].
func (p *Portfolio) Init(u *Universe) { u.TrackWeights(&p.Weights) }

// Target returns the weights.
func (p *Portfolio) Target(*Close) ([]float64, error) { return p.Weights, nil }
