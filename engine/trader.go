package engine

import "io"

// A trader is a strategy with its account. Runs, experts and [Simulator.Next] all take one through a period by
// decide, advance and observe.
type trader struct {
	strategy Strategy
	*router
	view        Close
	opensFrom   int // the first close whose target the account, or its late scenario, may open on
	mayHoldCash bool
	rounded     []float64 // nil unless the strategy is a user's, and limits or absences may scale its weights

	// What the strategy named at the latest close, and what the account made of that close's order.
	named   target
	planned *order
}

func newTrader(u *Universe, entry Entry, t *timetable) (*trader, error) {
	strategy, err := entry.New(u)
	if err != nil {
		return nil, err
	}
	traits := TraitsOf(strategy)
	r := newRouter(u, t, traits)
	played := &trader{strategy: strategy, router: r, view: Close{universe: u, router: r}, mayHoldCash: traits.HoldsCash || u.sim.cashColumn >= 0}
	played.opensFrom = t.opening
	if t != u.sim.prompt {
		played.opensFrom -= t.delay + 1
	}
	if entry.IsOwn && (u.limits != nil || len(u.sim.absences) > 0) {
		u.TrackValues(&played.rounded, 0)
	}
	return played, nil
}

// look brings the strategy's view up to the latest close.
func (t *trader) look() *Close {
	u, c := t.universe, &t.view
	c.Number, c.InCash = u.now-u.origin, t.account.inCash
	c.Opens = t.opensFrom <= u.now && u.now <= t.timetable.opening || c.Number == 0
	c.Decides = u.sim.decisions[u.now] || c.Number == 0
	return c
}

// decide asks the strategy for its target at a close, and plans the account's trade.
func (t *trader) decide(c *Close) error {
	weights, err := t.strategy.Target(c)
	if err != nil {
		return err
	}
	return t.plan(weights)
}

func (t *trader) plan(weights []float64) (err error) {
	t.named, err = newTarget(weights, t.universe.Size(), t.mayHoldCash)
	if err != nil {
		return err
	}
	if t.rounded != nil && weights != nil {
		t.named = t.named.withoutRounding(t.rounded)
	}
	t.planned = t.account.plan(t.route(t.named))
	return nil
}

func (t *trader) close() error {
	if closer, ok := t.strategy.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
