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
	u.books = append(u.books, t.book)
	t.view = Close{universe: u, book: t.book}
	return t, nil
}

// ask returns the strategy's target at the latest close, unchecked.
func (t *trader) ask() ([]float64, error) {
	t.view.Number, t.view.InCash = t.view.universe.now, t.book.inCash
	return t.strategy.Target(&t.view)
}

// check returns the sum of a target, or an error if it is neither nil nor a portfolio.
func (t *trader) check(target []float64) (sum float64, err error) {
	if target == nil {
		return 0, nil
	}
	if n := len(t.book.held); len(target) != n {
		return 0, fmt.Errorf("%d weights for %d assets", len(target), n)
	}
	sum, least, _ := vec.Range(target)
	if !isPortfolio(sum, least) {
		return 0, fmt.Errorf("weights sum to %g and the least is %g; they must sum to 1 and none may be negative", sum, least)
	}
	return sum, nil
}

func isPortfolio(sum, least float64) bool { return math.Abs(sum-1) <= 1e-9 && least >= 0 }

func (t *trader) close() error {
	if closer, ok := t.strategy.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// An Expert is a strategy that another strategy consults. It keeps an account on paper, which pays the
// run's fees and trades at once at every close. It opens afresh when the run's own does.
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
	target, err := e.trader.ask()
	if err != nil {
		return nil, err
	}
	sum, err := e.trader.check(target)
	if err != nil {
		return nil, err
	}
	if e.order = e.trader.desk.route(c.universe.now, target, sum, true); target != nil {
		return target, nil
	}
	held := e.trader.view.Held()
	if sum, _, _ = vec.Range(held); sum < negligible {
		return nil, nil
	}
	vec.Scale(held, held, 1/sum) // the proceeds of a delisting are not among them
	return held, nil
}

// Trades reports whether the last Target was the expert's own, and not its holdings.
func (e *Expert) Trades() bool { return e.order.target != nil }

// Observe shows the expert a period, and returns the factor by which its wealth grew after fees.
func (e *Expert) Observe(p *Period) (growth float64) {
	book := e.trader.book
	growth = book.advance(e.order, p.Relatives, p.universe.now >= p.universe.sim.wildFrom, nil)
	e.trader.strategy.Observe(p)
	if book.ruined {
		return 0
	}
	return growth
}

// Close closes the expert's strategy, if that is an [io.Closer].
func (e *Expert) Close() error { return e.trader.close() }
