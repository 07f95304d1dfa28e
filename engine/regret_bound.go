package engine

import "math"

// This file decides whether a theorem covers a simulation, and says why not.

// A Guaranteed strategy has a theorem behind it.
type Guaranteed interface {
	// RegretBound limits the log wealth by which the best constant-rebalanced portfolio has beaten
	// the strategy's targets so far. It is +Inf if the theorem does not cover those periods.
	RegretBound() float64
}

// A Tracking strategy has a theorem against best-switching.
type Tracking interface {
	// SwitchingBound is like [Guaranteed.RegretBound], for a number of switches.
	SwitchingBound(switches int) float64
}

// A Scoped strategy says how far its theorem reaches.
type Scoped interface {
	Scope() Scope
}

// A Scope is the reach of a strategy's theorem.
type Scope struct {
	// Listings reports that the bound holds as assets come and go.
	Listings bool
	// Obstacle is why there is no bound, whenever the strategy itself has none.
	Obstacle Obstacle
}

// An Obstacle is one reason why an outcome has no bound on its regret.
type Obstacle struct {
	Source Source
	// Reason is a clause in lower case that may follow several labels. Remedy says what removes it, and is empty if nothing does.
	Reason, Remedy string
}

func (o Obstacle) String() string {
	if o.Remedy == "" {
		return o.Reason
	}
	return o.Reason + "; " + o.Remedy
}

// A Source is where an [Obstacle] lies.
type Source int

// The strategy has no theorem; or it has one, but not with these settings; or the run's rules or data are outside it.
const (
	InStrategy Source = iota
	InSettings
	InRun
)

func (s Source) String() string { return [...]string{"strategy", "settings", "run"}[s] }

var (
	noTheorem    = Obstacle{InStrategy, "no theorem applies", ""}
	outOfScope   = Obstacle{InSettings, "the theorem does not cover these settings on these data", ""}
	paysFees     = Obstacle{InRun, "the theorems are about regret before fees", "run without --fee and --fees"}
	hasImpact    = Obstacle{InRun, "the theorems are about regret before market impact", "run without --impact"}
	isHeldBack   = Obstacle{InRun, "trades may stop short of their targets", "run without --band and --max-turnover"}
	isScaled     = Obstacle{InRun, "a target had to be moved within the limits", "run without --max-weight and --limits"}
	isDelayed    = Obstacle{InRun, "targets are traded late", "run without --delay"}
	isScheduled  = Obstacle{InRun, "not every target is traded", "run without --rebalance"}
	scoredLate   = Obstacle{InRun, "the first periods are not scored", "use --from in place of --score-from"}
	paysToBorrow = Obstacle{
		InRun, "the theorems are about regret before the costs of borrowing",
		"run without --borrow-fee and --margin-spread",
	}
	longOnlyTheorem = Obstacle{InRun, "the theorem is about long-only portfolios", "run without --long and --short"}
	targetRuined    = Obstacle{InRun, "a target lost everything in one period, which gives no gradient", "lower --long and --short"}
	hasHalts        = Obstacle{
		InRun, "an asset without a price could not be traded",
		"treat each gap as a delisting with --delist-after 1, or --exclude such assets",
	}
	hasListings = Obstacle{
		InRun, "assets list or delist, which only the bound of ogd allows for",
		"choose --assets, --from and --to so that none does",
	}
)

// obstacles returns all that keeps the account from following the strategy as its theorem assumes. The final
// regret is after costs. The anytime one is before them, against fixed weights that are not held to the limits again as assets list.
func (p *simulation) obstacles(scope Scope, final bool) (all []Obstacle) {
	rules, t, periods := p.sim.rules, p.sim.timeline, p.sim.market.Periods()
	add := func(present bool, o Obstacle) {
		if present {
			all = append(all, o)
		}
	}
	add(final && rules.HasFees(), paysFees)
	add(final && rules.Impact > 0, hasImpact)
	add(p.sim.uses.Has(BorrowingCosts), paysToBorrow)
	add(rules.Delay > 0, isDelayed)
	add(rules.Schedule != Schedule{}, isScheduled)
	add(rules.ScoreFrom > 0, scoredLate)
	add(rules.limitsTrades(), isHeldBack)
	add(p.account.Scaled, isScaled)
	add(t.HasHalts(), hasHalts)
	allowsListings := scope.Listings && (final || p.sim.limits == nil)
	add(t.First.End < periods && !allowsListings, hasListings)
	return all
}

// bound returns the strategy's bound on the final or the anytime regret so far, or else NaN and the reasons.
func (p *simulation) bound(final bool) (float64, []Obstacle) {
	guaranteed, ok := p.strategy.(Guaranteed)
	scope := Scope{Obstacle: noTheorem}
	if scoped, says := p.strategy.(Scoped); says {
		scope = scoped.Scope()
	} else if ok {
		scope.Obstacle = outOfScope
	}
	if !ok || scope.Obstacle == noTheorem { // no change to the run would give it a bound
		return math.NaN(), []Obstacle{scope.Obstacle}
	}
	return p.covered(guaranteed.RegretBound(), scope, final)
}

// switchingBound is bound against the best path with some switches.
func (p *simulation) switchingBound(switches int) (float64, []Obstacle) {
	tracking, ok := p.strategy.(Tracking)
	if !ok || switches == 0 {
		return math.NaN(), nil
	}
	return p.covered(tracking.SwitchingBound(switches), Scope{Obstacle: outOfScope}, true)
}

func (p *simulation) covered(bound float64, scope Scope, final bool) (float64, []Obstacle) {
	var obstacles []Obstacle
	if !(bound < math.Inf(1)) {
		obstacles = append(obstacles, scope.Obstacle)
	}
	obstacles = append(obstacles, p.obstacles(scope, final)...)
	if obstacles != nil {
		return math.NaN(), obstacles
	}
	return bound, nil
}
