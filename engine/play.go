package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"example.com/backtest/internal/vec"
)

// A play is one strategy's pass over the market.
type play struct {
	Recording
	Outcome  Outcome
	sim      *Simulator
	universe *Universe
	trader   *trader
	period   Period

	desks    []*desk
	carried  []float64 // what the account held before it was opened afresh
	moved    float64
	detail   *recorder
	during   []float64 // the weights held, if anything needs them
	byColumn []float64
}

// play takes a strategy through the market, calls atEnd unless that is nil, and closes the strategy.
func (s *Simulator) play(ctx context.Context, entry Entry, rec Recording, atEnd func(*play) error) (*play, error) {
	s.busy.Add(1)
	defer s.busy.Add(-1)
	u := newUniverse(s)
	trader, err := newTrader(u, entry, s.rules.Delay)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Label, err)
	}
	p := &play{Recording: rec, sim: s, universe: u, trader: trader, period: Period{universe: u}, Outcome: Outcome{Label: entry.Label}}
	p.prepare()
	if err = p.run(ctx); err == nil && atEnd != nil {
		err = atEnd(p)
	}
	if err = errors.Join(err, trader.close()); err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Label, err)
	}
	return p, nil
}

func (p *play) prepare() {
	p.Outcome.Growth = vec.Resize(p.Growth, p.sim.Periods())
	p.desks = []*desk{p.trader.desk}
	if p.Detail || p.Watch != nil {
		p.universe.TrackValues(&p.during, 0)
		p.byColumn = make([]float64, len(p.sim.market.Assets))
	}
	if p.Detail {
		p.detail = newRecorder(p.universe, p.trader)
		p.desks = append(p.desks, p.detail.late)
	}
}

// run is the period loop: decide, trade, let prices move, and only then show them to the strategy.
func (p *play) run(ctx context.Context) error {
	var cancelled atomic.Bool // cheaper to poll than the context
	defer context.AfterFunc(ctx, func() { cancelled.Store(true) })()
	cancelled.Store(ctx.Err() != nil)

	const progressStep = 32
	u, t, periods := p.universe, p.trader, p.sim.market.Periods()
	// Most of a sweep's time goes to the simplest case, so that skips the desk.
	simple := p.sim.holdsTargets() && t.book.rates == nil && p.sim.wildFrom == never && p.during == nil
	for now := range periods {
		if cancelled.Load() {
			return ctx.Err()
		}
		if now == u.epoch.end || now == p.sim.rules.ScoreFrom {
			p.turn(now)
		}
		target, err := t.ask()
		if err != nil {
			return fmt.Errorf("period %d: %w", now, err)
		}
		e, done := u.epoch, false
		relatives := e.row(now)
		if simple && len(target) == e.size && !t.book.ruined {
			var growth float64
			if growth, done = t.book.advanceFreely(target, relatives); done {
				p.score(now, growth)
			}
		}
		if !done {
			if err := p.advance(now, target, relatives); err != nil {
				return err
			}
		}
		u.now, p.period.Number, p.period.Relatives = now+1, now+1, relatives
		t.strategy.Observe(&p.period)
		if p.detail != nil {
			p.detail.observed(now + 1)
		}
		if p.Progress != nil && (now%progressStep == progressStep-1 || now == periods-1) {
			p.Progress.Add(int64(now%progressStep + 1))
		}
	}
	return nil
}

// turn brings in a close's listings and delistings, and opens the account if scoring starts there.
func (p *play) turn(now int) {
	if now == p.universe.epoch.end {
		p.universe.advance()
	}
	if now == p.sim.rules.ScoreFrom {
		p.reopen()
	}
}

// reopen starts the strategy's account and its experts' afresh, in cash.
func (p *play) reopen() {
	p.carried = slices.Clone(p.trader.view.Held())
	for _, b := range p.universe.books {
		b.reopen()
	}
}

// order turns the target of a close into its order.
func (p *play) order(now int, target []float64) (*order, error) {
	sum, err := p.trader.check(target)
	if err != nil {
		return nil, fmt.Errorf("period %d: %w", now, err)
	}
	for _, d := range p.desks {
		d.route(now, target, sum, p.sim.trades[now])
		if now == p.sim.rules.ScoreFrom {
			d.open(now, target, p.carried)
		}
	}
	return &p.trader.desk.order, nil
}

func (p *play) advance(now int, target, relatives []float64) error {
	o, err := p.order(now, target)
	if err != nil {
		return err
	}
	book, wild := p.trader.book, now+1 >= p.sim.wildFrom
	traded := o.target != nil || book.sold > 0
	if p.detail != nil && now >= p.sim.rules.ScoreFrom {
		p.detail.ladder.charge(o, book)
	}
	growth := book.advance(o, relatives, wild, p.during)
	if now < p.sim.rules.ScoreFrom {
		return nil
	}
	p.score(now, growth)
	if p.detail != nil {
		p.detail.record(o, relatives, wild, growth, p.during)
	}
	if p.Watch != nil {
		return p.show(now, traded)
	}
	return nil
}

func (p *play) score(now int, growth float64) {
	p.Outcome.Growth[now-p.sim.rules.ScoreFrom] = growth
	if now > p.sim.rules.ScoreFrom {
		p.moved += p.trader.book.moved
	}
}

func (p *play) show(now int, traded bool) error {
	clear(p.byColumn)
	p.universe.scatter(p.byColumn, p.during)
	return p.Watch(Holding{now, p.byColumn, traded})
}

func (p *play) finish() *Outcome {
	outcome := p.Outcome // a copy, so that the strategy's state can be freed
	outcome.LogWealth = vec.LogProduct(outcome.Growth)
	outcome.Turnover = p.moved / 2 / float64(len(outcome.Growth)-1)
	outcome.RegretBound = math.NaN()
	if !p.sim.rules.HasFees() {
		outcome.RegretBound = p.sim.regretBound(p.trader.strategy)
	}
	if p.detail != nil {
		outcome.Detail = p.detail.finish(outcome.LogWealth)
	}
	return &outcome
}
