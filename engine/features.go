package engine

import (
	"slices"

	"example.com/backtest/engine/internal/timeline"
)

// Features is a set of the things that a run may use. A shortcut lists those that it supports, and is taken only if
// the run uses no other. So a new feature turns every shortcut off, until one is shown to be right for it.
type Features uint

// The features.
const (
	Fees Features = 1 << iota
	Impact
	WeightLimits
	// TradeLimits are a band and a cap on turnover.
	TradeLimits
	// Scheduled says that some scored close has no trade.
	Scheduled
	Delayed
	// LateOpening says that accounts open after close 0.
	LateOpening
	// Interest says that cash earns something.
	Interest
	// Leverage says that the exposure is not [LongOnly], and BorrowingCosts that there is a borrow fee or a margin spread too.
	Leverage
	BorrowingCosts
	// Absences says that some asset is at some close halted, not listed or no member.
	Absences
	// Underflow says that prices move so far apart that a share of wealth could leave float64's range.
	Underflow
	// Live says that the simulation ends in a decision for a real account.
	Live
	// NoShortcuts is supported by none. See [Simulator.WithoutShortcuts].
	NoShortcuts
)

// What the engine's own shortcuts support.
const (
	// frictionlessSupports is for holding each target without making an order of it.
	frictionlessSupports = Interest
	// passingSupports is for making an order of each target as it is, after the delay.
	passingSupports = Fees | Delayed | Interest | Underflow
	// feeScenariosSupport is for deriving the wealth at other fees from the main account's trades. A halted holding escapes a
	// trade's fee and so makes the weights differ, and impact depends on the wealth.
	feeScenariosSupport = Fees | WeightLimits | TradeLimits | Scheduled | Delayed | LateOpening | Interest
	// evenWeightsSupport is for doing so between halts and delistings. That takes trades which go all the way to their targets.
	evenWeightsSupport = Fees | WeightLimits | Scheduled | Delayed | LateOpening | Interest | Absences
)

// Has reports whether the set has any of some features.
func (f Features) Has(some Features) bool { return f&some != 0 }

// Within reports that the set has none but the supported features.
func (f Features) Within(supported Features) bool { return f&^supported == 0 }

// Uses returns the features of the simulator's market and rules.
func (s *Simulator) Uses() Features { return s.uses }

// WithoutShortcuts returns a simulator that always takes the general path, for tests to compare the shortcuts with.
func (s Simulator) WithoutShortcuts() *Simulator {
	s.uses |= NoShortcuts
	return &s
}

// findFeatures is the one place that says what the rules and the market use. A test holds it to every field of [Rules].
func (s *Simulator) findFeatures() {
	r := s.rules
	s.uses &= Live | NoShortcuts
	for feature, used := range map[Features]bool{
		Fees:           r.HasFees(),
		Impact:         r.Impact > 0,
		WeightLimits:   s.limits != nil,
		TradeLimits:    r.limitsTrades(),
		Scheduled:      slices.Contains(s.timetable.Trades[r.ScoreFrom:s.market.Periods()], false),
		Delayed:        r.Delay > 0,
		LateOpening:    r.ScoreFrom > 0,
		Interest:       s.cashGrowth != nil,
		Leverage:       r.HasLeverage(),
		BorrowingCosts: r.HasBorrowFees() || r.HasLeverage() && r.MarginSpread > 0,
		Absences:       len(s.absences) > 0,
		Underflow:      s.underflowFrom != timeline.Never,
	} {
		if used {
			s.uses |= feature
		}
	}
}
