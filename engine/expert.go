package engine

import "example.com/backtest/internal/vec"

// An Expert is a strategy that another strategy consults. It keeps an account on paper, which trades on the run's
// schedule, without delay, pays the run's costs and keeps its limits on weights. It opens afresh when the run's own does.
type Expert struct {
	trader   *trader
	isSleeve bool
	// opensAccount reports that the latest target is one that the real account may open on after a delay.
	opensAccount bool
	weights      []float64
}

// NewExpert starts a strategy as an expert on this universe.
func (u *Universe) NewExpert(entry Entry) (*Expert, error) {
	t, err := newTrader(u, entry, u.sim.prompt)
	if err != nil {
		return nil, err
	}
	if m := t.account.mandate; m != nil {
		m.band, m.maxTurnover = 0, 0
	}
	return &Expert{trader: t}, nil
}

// NewSleeve starts an expert that stands for a part of the wealth left to a strategy. It keeps the band and the cap on
// turnover too, and its target is always what it holds after its trade.
func (u *Universe) NewSleeve(entry Entry) (*Expert, error) {
	t, err := newTrader(u, entry, u.sim.prompt)
	return &Expert{trader: t, isSleeve: true}, err
}

// Target returns the expert's newest target within the limits, or else its holdings. What the weights leave is
// cash. They are nil if it has lost everything and names no target. Call it at every close.
func (e *Expert) Target(c *Close) ([]float64, error) {
	e.opensAccount = c.Opens && c.universe.now < c.router.timetable.opening
	if err := e.trader.decide(e.trader.look()); err != nil {
		return nil, err
	}
	return e.portfolio(), nil
}

func (e *Expert) portfolio() []float64 {
	t, a := e.trader, e.trader.account
	newest := t.decided
	if newest.weights == nil {
		newest = t.named
	}
	if newest.weights == nil {
		newest = t.pending.get()
	}
	e.weights = vec.Resize(e.weights, t.universe.Size())
	switch whole := newest.sum + newest.cash; {
	case e.isSleeve && !e.opensAccount || !(whole > negligible):
		if a.ruined {
			return nil
		}
		a.weightsAfter(e.weights, t.planned)
	case t.universe.limits != nil:
		copy(e.weights, newest.weights)
		vec.Scale(e.weights, e.weights, 1/whole)
		t.universe.scaleWithin(t.universe.limits, e.weights, newest.cash/whole)
	case isWhole(whole):
		return newest.weights
	default:
		vec.Scale(e.weights, newest.weights, 1/whole)
	}
	return e.weights
}

// Trades reports whether the expert trades at the latest close, or the real account may open on its target.
func (e *Expert) Trades() bool {
	t := e.trader
	return t.planned.weights != nil || e.opensAccount && (!t.account.inCash || t.named.weights != nil)
}

// InCash reports that the expert has neither bought anything nor has a trade at the latest close.
func (e *Expert) InCash() bool {
	return e.trader.account.inCash && !e.Trades() && e.trader.named.weights == nil
}

// Observe shows the expert a period, and returns the factor by which its wealth grew after costs.
func (e *Expert) Observe(p *Period) (growth float64) {
	t := e.trader
	growth = t.account.advance(t.planned, p.universe.sim.move(p.universe.now-1, p.Relatives), nil)
	t.strategy.Observe(p)
	if t.account.ruined {
		return 0
	}
	return growth
}

// Close closes the expert's strategy, if that is an [io.Closer].
func (e *Expert) Close() error { return e.trader.close() }
