package engine

import (
	"fmt"
	"io"
	"math"

	"example.com/backtest/internal/vec"
)

// A trader is a strategy with its account.
type trader struct {
	strategy Strategy
	desk     *desk
	book     *book
	view     Close
}

func newTrader(u *Universe, entry Entry, delay int) (*trader, error) {
	strategy, err := entry.New(u)
	if err != nil {
		return nil, err
	}
	t := &trader{strategy: strategy, desk: newDesk(u, delay), book: newBook(u, u.sim.fees)}
	t.view = Close{universe: u, book: t.book}
	return t, nil
}

// decide returns the strategy's target at a close, and its sum.
func (t *trader) decide(now int) (target []float64, sum float64, err error) {
	t.view.Number, t.view.InCash = now, t.book.inCash
	if target, err = t.strategy.Target(&t.view); target == nil || err != nil {
		return nil, 0, err
	}
	sum, least, _ := vec.Range(target)
	if n := t.view.universe.Size(); len(target) != n {
		return nil, 0, fmt.Errorf("%d weights for %d assets", len(target), n)
	}
	if !(math.Abs(sum-1) <= 1e-9 && least >= 0) {
		return nil, 0, fmt.Errorf("weights sum to %g and the least is %g; they must sum to 1 and none may be negative", sum, least)
	}
	return target, sum, nil
}

func (t *trader) close() error {
	if closer, ok := t.strategy.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// An Expert is a strategy that another strategy consults. It keeps an account on paper, which pays the
// run's fees and trades at once at every close.
type Expert struct {
	trader *trader
	order  *order
}

// Hire starts a strategy as an expert on this universe.
func (u *Universe) Hire(entry Entry) (*Expert, error) {
	t, err := newTrader(u, entry, 0)
	return &Expert{trader: t}, err
}

// Target returns the expert's target, or its holdings if it would not trade, or nil if it has none.
// Call it at every close.
func (e *Expert) Target(c *Close) ([]float64, error) {
	target, sum, err := e.trader.decide(c.Number)
	e.order = e.trader.desk.route(c.Number, target, sum, true)
	if target != nil || err != nil {
		return target, err
	}
	held := e.trader.view.Held()
	if sum, _, _ = vec.Range(held); sum < negligible {
		return nil, nil
	}
	vec.Scale(held, held, 1/sum) // the proceeds of a delisting are not among them
	return held, nil
}

// Observe shows the expert a period, and returns the factor by which its wealth grew after fees.
func (e *Expert) Observe(p *Period) (growth float64) {
	book := e.trader.book
	growth = book.advance(e.order, p.Relatives, p.Number >= p.universe.sim.wildFrom, nil)
	e.trader.strategy.Observe(p)
	if book.ruined {
		return 0
	}
	return growth
}

// Close closes the expert's strategy, if that is an [io.Closer].
func (e *Expert) Close() error { return e.trader.close() }
