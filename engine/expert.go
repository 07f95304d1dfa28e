package engine

import (
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
)

// An Expert is a strategy that another strategy consults. It keeps an account on paper, which trades on the run's
// schedule, without delay, pays the run's costs and keeps its limits on weights. It opens afresh when the run's own does.
type Expert struct {
	trader   *trader
	isSleeve bool
	// opensAccount reports that the latest target is one that the real account may open on after a delay.
	opensAccount bool
	// After its ruin, closesOut holds up to the next scheduled close, and closedOut from then on.
	closesOut, closedOut bool
	weights              account.Target
	move                 account.Move
}

// NewExpert starts a strategy as an expert on this universe.
func (u *Universe) NewExpert(entry Entry) (*Expert, error) {
	t, err := u.newTrader(entry, u.sim.prompt, false)
	return &Expert{trader: t}, err
}

// NewSleeve starts an expert that stands for a part of the wealth left to a strategy. It keeps the band and the cap on
// turnover too, and its target is always what it holds after its trade.
func (u *Universe) NewSleeve(entry Entry) (*Expert, error) {
	t, err := u.newTrader(entry, u.sim.prompt, true)
	return &Expert{trader: t, isSleeve: true}, err
}

// Target returns the expert's newest target within the limits, or else its holdings. What the weights leave is
// cash. They are nil if it has lost everything and names no target. Call it at every close.
func (e *Expert) Target(c *Close) ([]float64, error) {
	e.opensAccount = c.Opens && c.InMarket() < c.router.Timetable.Opening
	if err := e.trader.decide(e.trader.look()); err != nil {
		return nil, err
	}
	a := e.trader.account
	e.closesOut = a.Ruined && !e.closedOut
	e.closedOut = a.Ruined && (e.closedOut || c.router.Timetable.Decides[c.InMarket()])
	// The sleeve itself may then pass the cap. A forced sale counts even if the sleeve leaves its proceeds in cash.
	if e.isSleeve && (a.MustTrade() || e.Trades() && (a.InCash || a.Ruined)) {
		c.router.LiftCap()
	}
	return e.portfolio(), nil
}

func (e *Expert) portfolio() []float64 {
	t, a := e.trader, e.trader.account
	newest := firstTarget(a.Decided(), &t.named, a.Pending())
	if !newest.IsEmpty() && (!e.isSleeve || e.opensAccount) {
		return a.FeasibleWeights(&e.weights, newest)
	}
	if a.Ruined {
		return nil
	}
	e.weights.Weights = vec.Resize(e.weights.Weights, t.universe.Size())
	a.WeightsAfter(e.weights.Weights, t.planned)
	return e.weights.Weights
}

// firstTarget returns the first that has weights, or else the last.
func firstTarget(targets ...*account.Target) *account.Target {
	for _, t := range targets {
		if t.Weights != nil {
			return t
		}
	}
	return targets[len(targets)-1]
}

// Trades reports whether the expert trades at the latest close, or has been ruined and must be closed out, or the real
// account may open on its target.
func (e *Expert) Trades() bool {
	t := e.trader
	return t.planned.Weights != nil || e.closesOut || e.opensAccount && (!t.account.InCash || t.named.Weights != nil)
}

// InCash reports that the expert has bought nothing yet, and has no target at the latest close.
func (e *Expert) InCash() bool {
	return e.trader.account.InCash && !e.Trades() && e.trader.named.Weights == nil
}

// Observe shows the expert a period, and returns the factor by which its wealth grew after costs.
func (e *Expert) Observe(p *Period) (growth float64) {
	t, u := e.trader, p.universe
	u.sim.setMove(&e.move, u.at.Now-1, p.Relatives)
	growth = t.advance(&e.move)
	t.strategy.Observe(p)
	if t.account.Ruined {
		return 0
	}
	return growth
}

// Close closes the expert's strategy, if that is an [io.Closer].
func (e *Expert) Close() error { return e.trader.release() }
