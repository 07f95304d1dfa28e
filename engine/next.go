package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/backtest/internal/listing"
)

// An Account is what someone really holds at a market's last close.
type Account struct {
	// Values holds the worth of each of the market's assets, or is nil.
	Values []float64
	Cash   float64
}

// An Action is what a [Decision] asks for.
type Action int

// The actions. Only Trade and BuyIn give orders.
const (
	// Trade is to be carried out at the close that is the rules' delay after the last.
	Trade Action = iota
	// BuyIn opens an account without holdings at once, whatever the schedule and the delay.
	BuyIn
	// NoTarget means that the strategy asks for no trade.
	NoTarget
	// NoPrice means that no asset of the target has a price at the last close.
	NoPrice
	// OffSchedule means that the close at which the target would be traded is not a scheduled one.
	OffSchedule
	// WithinBand means that no weight is further than the band from its target.
	WithinBand
	// NoRoom means that halted holdings leave no way to meet the limits.
	NoRoom
)

// A Decision is what a strategy makes of a market's last close.
type Decision struct {
	Action Action
	// Weights has an element for each of the market's assets. It is the newest target, around any holdings
	// that cannot be traded, or else the holdings.
	Weights []float64
	// LastScheduled is the latest close whose target the schedule trades.
	LastScheduled int
}

// Next plays a strategy to the last close and returns its decision there. The strategy then sees the account,
// or if that is nil the one that the simulation has come to. Any progress grows by [Simulator.Work].
func (s *Simulator) Next(ctx context.Context, entry Entry, actual *Account, progress *atomic.Int64) (*Decision, error) {
	if entry.New == nil {
		return nil, fmt.Errorf("%s is not an online strategy", entry.Label)
	}
	if err := s.checkLimits(s.market.Periods()); err != nil {
		return nil, err
	}
	s, release, err := s.admit(ctx, entry, false)
	if err != nil {
		return nil, err
	}
	defer release()
	// Each close stands in for the one at which its target is traded.
	prompt := *s
	prompt.rules.Delay, prompt.trades = 0, slices.Clone(s.trades[s.rules.lag(s.market):])
	prompt.trades[0], prompt.trades[s.rules.ScoreFrom] = true, true

	d := &Decision{LastScheduled: s.market.Periods()}
	for !prompt.trades[d.LastScheduled] {
		d.LastScheduled--
	}
	_, err = prompt.simulate(ctx, entry, Recording{Progress: progress}, func(p *simulation) error { return p.decide(d, actual) })
	return d, err
}

func (p *simulation) decide(d *Decision, actual *Account) error {
	u, t, now := p.universe, p.trader, p.universe.now
	p.enterClose(now)
	if actual != nil {
		p.takeOver(actual)
	} else if t.account.ruined {
		return errors.New("it has lost everything, and holds nothing for the coming period")
	}
	target, err := t.ask()
	if err != nil {
		return fmt.Errorf("period %d: %w", now, err)
	}
	total, err := u.checkTarget(target)
	if err != nil {
		return fmt.Errorf("period %d: %w", now, err)
	}
	// A real holding that has left the index is sold at once, whatever the schedule.
	opening, mustSell := actual != nil && t.account.inCash, actual != nil && t.account.sold > 0
	wanted, scheduled := target != nil || t.scheduler.isPending, d.LastScheduled == now
	asked := &t.scheduler.order
	t.scheduler.route(target, total, scheduled || !mustSell)
	if opening {
		t.scheduler.open(target, p.carried)
	}
	o := t.account.plan(asked)
	switch {
	case mustSell:
	case asked.target == nil && wanted:
		d.Action = NoPrice
	case asked.target == nil:
		d.Action = NoTarget
	case !opening && !scheduled:
		d.Action = OffSchedule
	case o.target == nil && t.account.mandate.withinBand:
		d.Action = WithinBand
	case o.target == nil:
		d.Action = NoRoom
	case opening:
		d.Action = BuyIn
	}
	listed := make([]float64, u.Size())
	t.account.advance(o, move{relatives: slices.Repeat([]float64{1}, u.Size())}, listed)
	d.Weights = make([]float64, len(p.sim.market.Assets))
	u.scatter(d.Weights, listed)
	return nil
}

// takeOver puts a real account in the place of the simulated one.
func (p *simulation) takeOver(actual *Account) {
	u, a := p.universe, p.account
	values, leavers := make([]float64, u.Size()), 0.0
	if actual.Values != nil {
		gather(values, actual.Values, u.epoch.columns)
		priced := listing.New(len(actual.Values), p.sim.market.Absences)
		priced.Advance(u.now)
		for column, value := range actual.Values {
			if _, listed := slices.BinarySearch(u.epoch.columns, int32(column)); !listed && priced.Listed[column] && !priced.IsHalted(column) {
				leavers += value
			}
		}
	}
	total := sum(values) + leavers + actual.Cash
	if sum(values) == 0 {
		p.reopen()
	} else {
		a.reopen()
		copy(a.held, values)
		a.total, a.sold, a.proceeds, a.inCash = total, leavers, leavers+actual.Cash, false
	}
	if a.aum > 0 {
		a.money = total
	}
}
