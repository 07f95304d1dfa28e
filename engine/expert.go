package engine

import (
	"io"

	"example.com/backtest/internal/vec"
)

// A trader is a strategy with its account.
type trader struct {
	strategy  Strategy
	scheduler *orderScheduler
	account   *account
	view      Close
}

func newTrader(u *Universe, entry Entry, delay int) (*trader, error) {
	strategy, err := entry.New(u)
	if err != nil {
		return nil, err
	}
	t := &trader{strategy: strategy, scheduler: newOrderScheduler(u, delay), account: newAccount(u, u.sim.fees)}
	u.accounts = append(u.accounts, t.account)
	t.view = Close{universe: u, account: t.account}
	return t, nil
}

// ask returns the strategy's target at the latest close, unchecked.
func (t *trader) ask() ([]float64, error) {
	t.view.Number, t.view.InCash = t.view.universe.now, t.account.inCash
	return t.strategy.Target(&t.view)
}

func (t *trader) close() error {
	if closer, ok := t.strategy.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// An Expert is a strategy that another strategy consults. It keeps an account on paper, which pays the
// run's fees and trades at once at every close. It opens afresh when the run's own does.
type Expert struct{ trader *trader }

// NewExpert starts a strategy as an expert on this universe.
func (u *Universe) NewExpert(entry Entry) (*Expert, error) {
	t, err := newTrader(u, entry, 0)
	return &Expert{t}, err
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
	if target != nil {
		return target, nil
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

// Observe shows the expert a period, and returns the factor by which its wealth grew after fees.
func (e *Expert) Observe(p *Period) (growth float64) {
	t, u := e.trader, p.universe
	growth = t.account.advance(&t.scheduler.order, move{p.Relatives, u.now >= u.sim.underflowFrom}, nil)
	t.strategy.Observe(p)
	if t.account.ruined {
		return 0
	}
	return growth
}

// Close closes the expert's strategy, if that is an [io.Closer].
func (e *Expert) Close() error { return e.trader.close() }
