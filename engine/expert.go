package engine

import "example.com/backtest/internal/vec"

// An Expert is a strategy that another strategy consults. It keeps an account on paper, which pays the
// run's costs, keeps its limits on weights, and trades at once at every close. It opens afresh when the run's own does.
type Expert struct {
	trader *trader
	order  *order
}

// NewExpert starts a strategy as an expert on this universe.
func (u *Universe) NewExpert(entry Entry) (*Expert, error) {
	t, err := newTrader(u, entry, 0)
	if err != nil {
		return nil, err
	}
	if m := t.account.mandate; m != nil {
		m.band, m.maxTurnover = 0, 0
	}
	return &Expert{trader: t}, nil
}

// Target returns the expert's target, or its holdings if it would not trade, or nil if it has none.
// Call it at every close.
func (e *Expert) Target(c *Close) ([]float64, error) {
	target, err := e.trader.ask()
	if err != nil {
		return nil, err
	}
	total, err := c.universe.checkTarget(target)
	if err != nil {
		return nil, err
	}
	e.trader.scheduler.route(target, total, true)
	e.order = e.trader.account.plan(&e.trader.scheduler.order)
	if target != nil {
		return e.trader.scheduler.project(target), nil
	}
	held := e.trader.view.Held()
	if total = sum(held); total < negligible {
		return nil, nil
	}
	vec.Scale(held, held, 1/total) // the proceeds of a delisting are not among them
	return held, nil
}

// Trades reports whether the last Target was the expert's own, and not its holdings.
func (e *Expert) Trades() bool { return e.trader.scheduler.order.target != nil }

// Observe shows the expert a period, and returns the factor by which its wealth grew after costs.
func (e *Expert) Observe(p *Period) (growth float64) {
	t, u := e.trader, p.universe
	growth = t.account.advance(e.order, move{p.Relatives, u.now >= u.sim.underflowFrom}, nil)
	t.strategy.Observe(p)
	if t.account.ruined {
		return 0
	}
	return growth
}

// Close closes the expert's strategy, if that is an [io.Closer].
func (e *Expert) Close() error { return e.trader.close() }
