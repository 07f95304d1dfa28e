package engine

import "io"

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
	t := &trader{strategy: strategy, scheduler: newOrderScheduler(u, delay), account: newAccount(u, u.sim.fees, u.sim.rules.aum())}
	u.accounts = append(u.accounts, t.account)
	t.view = Close{Decides: true, universe: u, account: t.account}
	return t, nil
}

// ask returns the strategy's target at the latest close, unchecked.
func (t *trader) ask() ([]float64, error) {
	t.view.Number, t.view.InCash = t.view.universe.now-t.view.universe.origin, t.account.inCash
	return t.strategy.Target(&t.view)
}

func (t *trader) close() error {
	if closer, ok := t.strategy.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
