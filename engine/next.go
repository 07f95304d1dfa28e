package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/listing"
)

// An Account is what someone really holds at a market's last close.
type Account struct {
	// Values holds the worth of each of the market's assets, or is nil.
	Values []float64
	// Cash is negative for money that is to be withdrawn or, with leverage, for a debt.
	Cash float64
}

// A Request says what [Simulator.Next] is to decide for.
type Request struct {
	// Account takes the place of the simulated one at the last close, unless it is nil.
	Account *Account
	// Force trades the newest target at once, whatever the schedule and the delay.
	Force bool
	// Due asks only for the trade that the backtest makes at the last close, and not for a newer target that waits for
	// the delay. An account that follows a strategy without starting weights, such as a file, always does so.
	Due bool
	// Opens makes the last close the one at which accounts open, which [Rules.ScoreFrom] cannot be.
	Opens bool
	// Progress, if not nil, grows by 1 for each of the market's periods.
	Progress *atomic.Int64
}

// An Action is what a [Decision] asks for.
type Action int

// The actions. Those up to TradeLater ask for a trade.
const (
	// Trade is what the backtest does at the last close.
	Trade Action = iota
	// Resume goes on toward a target that the cap on turnover cut short.
	Resume
	// CatchUp trades the target of the close before, which only the last close's date has shown to be scheduled.
	CatchUp
	// Forced trades the newest target, as requested.
	Forced
	// BuyIn opens an account without holdings at once, whatever the schedule and the delay.
	BuyIn
	// Settle only sells holdings that may not be kept, invests their proceeds, or pays a withdrawal. With
	// leverage it only closes those holdings.
	Settle
	// TradeLater is a target that falls due after [Decision.Wait] closes, planned for today's holdings.
	TradeLater
	// NotDue is such a target that is left for its day.
	NotDue
	// NoTarget means that the strategy asks for no trade.
	NoTarget
	// NoPrice means that no asset of the target has a price at the last close.
	NoPrice
	// OffSchedule means that the last close is not a scheduled one.
	OffSchedule
	// WithinBand means that no weight is further than the band from its target.
	WithinBand
	// NoRoom means that halted holdings leave no way to meet the limits.
	NoRoom
)

// A Decision is what a strategy makes of a market's last close.
type Decision struct {
	Action Action
	// Weights has an element for each of the market's assets, and leaves the rest in cash. It is the target,
	// around any holdings that cannot be traded, or else the holdings.
	Weights []float64
	// Held is the same for the holdings before any trade.
	Held []float64
	// Wait is the number of closes until the newest decision falls due, or 0 if none is waiting.
	Wait int
	// LastScheduled is the latest close at which the schedule trades.
	LastScheduled int
}

// Trades reports whether the decision asks for a trade.
func (d *Decision) Trades() bool { return d.Action <= TradeLater }

// Next plays a strategy to the last close and returns its decision there.
func (s *Simulator) Next(ctx context.Context, entry Entry, r Request) (*Decision, error) {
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
	live := *s
	live.uses |= Live
	if r.Opens {
		live.openAt(s.market.Periods())
	}
	d := &Decision{LastScheduled: s.market.Periods()}
	for !live.timetable.Trades[d.LastScheduled] {
		d.LastScheduled--
	}
	_, err = live.simulate(ctx, entry, Recording{Progress: r.Progress}, func(p *simulation) error { return p.decideLast(d, r) })
	return d, err
}

func (p *simulation) decideLast(d *Decision, r Request) error {
	u, a := p.universe, p.account
	u.enterClose()
	if r.Account == nil && a.Ruined {
		return errors.New("it has lost everything, and holds nothing for the coming period")
	}
	joins := false // a real account without holdings joins a simulated one that has some
	if r.Account != nil {
		invested := a.IsInvested()
		if err := a.TakeOver(p.holdingsOf(r.Account)); err != nil {
			return err
		}
		joins = invested && a.InCash
	}
	missed := p.missedLastTrade()
	if err := p.decide(p.look()); err != nil {
		return fmt.Errorf("period %d: %w", u.at.Now, err)
	}
	_, d.Wait = a.Waiting()
	d.Action = p.chooseAction(r, joins, missed)
	d.Weights, d.Held = p.weightsByColumn(p.planned), p.weightsByColumn(&account.Order{})
	return nil
}

// holdingsOf sorts a real account's holdings. It leaves out those that are not listed and have no price, but sets
// aside the cash that would cover such a short position at its last price.
func (p *simulation) holdingsOf(actual *Account) account.Holdings {
	at := p.universe.at
	h := account.Holdings{Listed: make([]float64, at.Epoch.Size), Leavers: make([]float64, len(actual.Values)), Cash: actual.Cash}
	if actual.Values == nil {
		return h
	}
	at.Epoch.Gather(h.Listed, actual.Values)
	priced := listing.New(len(actual.Values), p.sim.market.Absences)
	priced.Advance(at.Now)
	for column, value := range actual.Values {
		_, listed := slices.BinarySearch(at.Epoch.Columns, int32(column))
		switch {
		case listed:
		case priced.Listed[column] && !priced.IsHalted(column):
			h.Leavers[column] = value
		case value < 0:
			h.Cash += value
		}
	}
	return h
}

// weightsByColumn returns the weights that an order gives, with any cash in the asset CASH.
func (p *simulation) weightsByColumn(o *account.Order) []float64 {
	u := p.universe
	listed, byColumn := make([]float64, u.Size()), make([]float64, len(p.sim.market.Assets))
	cash := p.account.WeightsAfter(listed, o)
	if o.Weights == nil && u.signed != nil {
		cash = p.account.WeightsAfterClosing(listed)
	}
	if i := u.Cash(); i >= 0 && (o.Weights != nil || !p.account.InCash) {
		listed[i] += cash
	}
	u.at.Epoch.Scatter(byColumn, listed)
	return byColumn
}

// missedLastTrade reports that the backtest traded at the close before the last, although that did not look like a
// scheduled close on the day: a holiday took the place of the close that was expected to end its week or the like.
func (p *simulation) missedLastTrade() bool {
	timetable, before := p.account.Timetable, p.universe.at.Now-1
	_, lastDue := p.account.Last()
	return timetable.Delay == 0 && lastDue == before && before != timetable.Opening && p.sim.rules.Schedule.wasHidden(p.sim.market, before)
}

// chooseAction plans, in place of the backtest's own order, any other that the request calls for.
func (p *simulation) chooseAction(r Request, joins, missed bool) Action {
	a := p.account
	waiting, wait := a.Waiting()
	last, lastDue := a.Last()
	newest := firstTarget(&p.named, a.Pending(), waiting)
	givesAhead := !r.Due && (r.Account == nil || !p.traits.NoStartingWeights && !a.MustTrade())
	switch {
	case joins:
		return p.planFor(firstTarget(newest, a.Carried()), BuyIn)
	case r.Force && !p.traits.buysAtOnce:
		return p.planFor(firstTarget(newest, last), Forced)
	case givesAhead && waiting.Weights != nil && wait == a.Timetable.Delay:
		return p.planFor(waiting, TradeLater)
	case lastDue == p.universe.at.Now:
		return p.unlessRefused(Trade)
	case missed:
		return p.planFor(last, CatchUp)
	case a.Order.Resumes && a.MaxTurnover > 0 && a.Wanted(&a.Order) != nil:
		return p.unlessRefused(Resume)
	case a.MustTrade():
		return Settle
	case waiting.Weights != nil:
		return p.planFor(waiting, NotDue)
	}
	return p.planFor(newest, OffSchedule)
}

// planFor plans the trade to a target, and returns an action unless that comes to nothing.
func (p *simulation) planFor(t *account.Target, action Action) Action {
	a := p.account
	switch {
	case t.Weights == nil && a.MustTrade():
		return Settle
	case t.Weights == nil:
		return NoTarget
	}
	p.planned = a.Plan(a.Place(t))
	if action == NotDue || action == OffSchedule {
		return action
	}
	return p.unlessRefused(action)
}

// unlessRefused returns an action, or else the reason why its order leads to no trade.
func (p *simulation) unlessRefused(action Action) Action {
	a := p.account
	switch {
	case (a.Order.Weights == nil || p.planned.Weights == nil) && a.MustTrade() && !a.Verdict.NoRoom:
		return Settle
	case a.Order.Weights == nil:
		return NoPrice
	case p.planned.Weights != nil:
		return action
	case a.Verdict.WithinBand:
		return WithinBand
	}
	return NoRoom
}
