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
	// Cash is negative for money that is to be withdrawn.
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
	// Progress, if not nil, grows by [Simulator.Work].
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
	// Settle only sells holdings that may not be kept, invests their proceeds, or pays a withdrawal.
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
	live.isLive = true
	if r.Opens {
		live.openAt(s.market.Periods())
	}
	d := &Decision{LastScheduled: s.market.Periods()}
	for !live.timetable.trades[d.LastScheduled] {
		d.LastScheduled--
	}
	_, err = live.simulate(ctx, entry, Recording{Progress: r.Progress}, func(p *simulation) error { return p.decideLast(d, r) })
	return d, err
}

func (p *simulation) decideLast(d *Decision, r Request) error {
	u, a := p.universe, p.account
	p.enterClose(u.now)
	if r.Account == nil && a.ruined {
		return errors.New("it has lost everything, and holds nothing for the coming period")
	}
	joins := false
	if r.Account != nil {
		invested := a.shareOfCash() < 1-negligible
		if err := p.takeOver(r.Account); err != nil {
			return err
		}
		joins = invested && a.inCash
	}
	missed := p.missedLastTrade()
	if err := p.decide(p.look()); err != nil {
		return fmt.Errorf("period %d: %w", u.now, err)
	}
	d.Action = p.chooseAction(d, r, joins, missed)
	d.Weights, d.Held = p.weightsByColumn(p.planned), p.weightsByColumn(&order{})
	return nil
}

// weightsByColumn returns the weights that an order gives, with any cash in the asset CASH.
func (p *simulation) weightsByColumn(o *order) []float64 {
	u := p.universe
	listed, byColumn := make([]float64, u.Size()), make([]float64, len(p.sim.market.Assets))
	cash := p.account.weightsAfter(listed, o)
	if i := u.Cash(); i >= 0 && (o.weights != nil || !p.account.inCash) {
		listed[i] += cash
	}
	u.scatter(byColumn, listed)
	return byColumn
}

// missedLastTrade reports that the backtest traded at the close before the last, although that did not look like a
// scheduled one on the day: a holiday took the place of the close that was expected to end its week or the like.
func (p *simulation) missedLastTrade() bool {
	before := p.universe.now - 1
	return p.timetable.delay == 0 && p.last.present && p.lastDue == before && before != p.timetable.opening &&
		p.sim.rules.Schedule.wasHidden(p.sim.market, before)
}

// chooseAction plans, in place of the backtest's own order, any other that the request calls for.
func (p *simulation) chooseAction(d *Decision, r Request, joins, missed bool) Action {
	now := p.universe.now
	var waiting target
	if p.queue != nil {
		waiting, d.Wait = p.queue.newest(now)
	}
	fellDue := p.last.present && p.lastDue == now
	newest := firstTarget(p.named, p.pending.get(), waiting)
	givesAhead := !r.Due && (r.Account == nil || !p.traits.NoStartingWeights && !p.account.mustTrade())
	var (
		asked  target
		action Action
	)
	switch {
	case joins:
		asked, action = firstTarget(newest, p.carried.get()), BuyIn
	case r.Force && !p.traits.buysAtOnce:
		asked, action = firstTarget(newest, p.last.get()), Forced
	case givesAhead && d.Wait == p.timetable.delay && waiting.weights != nil:
		asked, action = waiting, TradeLater
	case fellDue:
		return p.unlessRefused(Trade)
	case missed:
		asked, action = p.last.get(), CatchUp
	case p.order.resumes && p.account.mandate != nil && p.account.mandate.wanted != nil:
		return p.unlessRefused(Resume)
	case p.account.mustTrade():
		return Settle
	case waiting.weights != nil:
		asked, action = waiting, NotDue
	default:
		asked, action = newest, OffSchedule
	}
	if asked.weights == nil {
		if p.account.mustTrade() {
			return Settle
		}
		return NoTarget
	}
	p.place(asked)
	p.planned = p.account.plan(&p.order)
	if action == NotDue || action == OffSchedule {
		return action
	}
	return p.unlessRefused(action)
}

// unlessRefused returns an action, or else the reason why its order leads to no trade.
func (p *simulation) unlessRefused(action Action) Action {
	switch {
	case p.order.weights == nil && p.account.mustTrade():
		return Settle
	case p.order.weights == nil:
		return NoPrice
	case p.planned.weights != nil:
		return action
	case p.account.mandate.withinBand:
		return WithinBand
	}
	return NoRoom
}

func firstTarget(targets ...target) target {
	for _, t := range targets {
		if t.weights != nil {
			return t
		}
	}
	return target{}
}

// takeOver puts a real account in the place of the simulated one. Its cash stays cash as far as the simulated
// account has any, and the rest is to be invested with the next trade.
func (p *simulation) takeOver(actual *Account) error {
	u, a := p.universe, p.account
	values, leavers := make([]float64, u.Size()), make([]float64, len(actual.Values))
	if actual.Values != nil {
		gather(values, actual.Values, u.epoch.columns)
		priced := listing.New(len(actual.Values), p.sim.market.Absences)
		priced.Advance(u.now)
		for column, value := range actual.Values {
			_, listed := slices.BinarySearch(u.epoch.columns, int32(column))
			if !listed && priced.Listed[column] && !priced.IsHalted(column) {
				leavers[column] = value
			}
		}
	}
	total := sum(values) + sum(leavers) + actual.Cash
	if actual.Cash < 0 && !(total > 0) {
		return fmt.Errorf("a withdrawal of %.2f takes all of the %.2f that can be sold", -actual.Cash, total-actual.Cash)
	}
	declared, asset := 0.0, u.Cash() // as a holding of the asset CASH
	if asset >= 0 {
		declared, values[asset] = values[asset], 0
	}
	money, share := actual.Cash+declared, a.shareOfCash()
	kept := min(max(money, 0), max(share*total, declared))
	if sum(values)+sum(leavers)+declared == 0 && (share < 1-negligible || a.inCash || total == 0) {
		p.router.reopen()
	} else {
		copy(a.held, values)
		if asset >= 0 && a.cash == 0 {
			a.held[asset] = kept
		} else {
			a.cash = kept
		}
		a.total, a.sold, a.proceeds = total, 0, money-kept
		a.inCash, a.ruined, a.inLogs = false, false, false
	}
	if a.aum > 0 {
		a.money = total
	}
	for column, value := range leavers {
		a.sell(column, value)
	}
	return nil
}
