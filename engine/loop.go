package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"example.com/backtest/internal/vec"
)

// A simulation is one strategy's pass over the market.
type simulation struct {
	Recording
	*trader
	sim      *Simulator
	universe *Universe
	period   Period
	needs    Needs
	reported int64 // to Progress

	moved    float64   // Σ|w - h| over the scored closes but the first
	recorder *recorder // nil without detail
	during   []float64 // the weights held, if anything needs them
	byColumn []float64
}

// simulate takes a strategy through the market, calls atEnd unless that is nil, and closes the strategy.
func (s *Simulator) simulate(ctx context.Context, entry Entry, rec Recording, atEnd func(*simulation) error) (*simulation, error) {
	s.busy.Add(1)
	defer s.busy.Add(-1)
	u := newUniverse(s)
	t, err := newTrader(u, entry, s.timetable)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Label, err)
	}
	p := &simulation{Recording: rec, trader: t, sim: s, universe: u, period: Period{universe: u}}
	if p.Progress != nil {
		p.needs = s.Needs(entry, p.Detail)
	}
	p.Growth = vec.Resize(p.Growth, s.Periods())
	if p.Detail || p.Watch != nil {
		u.TrackValues(&p.during, 0)
		p.byColumn = make([]float64, len(s.market.Assets))
	}
	if p.Detail {
		p.recorder = newRecorder(u, t)
	}
	if err = p.run(ctx); err == nil && atEnd != nil {
		err = atEnd(p)
	}
	if err = errors.Join(err, t.close()); err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Label, err)
	}
	return p, nil
}

// run is the period loop: decide, trade, let prices move, and only then show them to the strategy.
func (p *simulation) run(ctx context.Context) error {
	var cancelled atomic.Bool // cheaper to poll than the context
	defer context.AfterFunc(ctx, func() { cancelled.Store(true) })()
	cancelled.Store(ctx.Err() != nil)

	u, periods := p.universe, p.sim.market.Periods()
	// Most of a sweep's time goes to accounts that simply hold each target, so those need no orders.
	frictionless := p.sim.holdsTargets() && !p.sim.rules.hasCosts() && u.limits == nil && p.sim.underflowFrom == never && p.during == nil &&
		!p.mayHoldCash && !p.sim.isLive
	for now := range periods {
		if cancelled.Load() {
			return ctx.Err()
		}
		p.enterClose(now)
		weights, err := p.strategy.Target(p.look())
		if err != nil {
			return fmt.Errorf("period %d: %w", now, err)
		}
		relatives := u.epoch.row(now)
		growth, done := 0.0, false
		if frictionless && len(weights) == len(relatives) && !p.account.ruined && !p.account.inCash {
			growth, done = p.account.advanceFrictionless(weights, relatives)
		}
		if !done {
			if growth, err = p.advance(weights, p.sim.move(now, relatives)); err != nil {
				return err
			}
		}
		p.score(now-p.sim.rules.ScoreFrom, growth)

		u.now, p.period.Number, p.period.Relatives = now+1, now+1, relatives
		p.strategy.Observe(&p.period)
		if p.recorder != nil {
			p.recorder.observed(now+1, p)
		}
		if p.Progress != nil {
			p.report(now+1, now+1 == periods)
		}
	}
	return nil
}

// report adds the work done to the progress, but not so often that cores contend for it.
func (p *simulation) report(periods int, last bool) {
	const step = 1000
	if done := p.needs.progress(periods); done >= p.reported+step || last {
		p.Progress.Add(done - p.reported)
		p.reported = done
	}
}

// enterClose brings in a close's listings and delistings, and opens the accounts if scoring starts there.
func (p *simulation) enterClose(now int) {
	if now == p.universe.epoch.end || now == p.sim.rules.ScoreFrom {
		p.change(now)
	}
}

func (p *simulation) change(now int) {
	if now == p.universe.epoch.end {
		p.universe.advance()
	}
	if now == p.sim.rules.ScoreFrom {
		p.universe.reopen()
	}
}

// advance turns a target into an order, has the account carry it out, and records the period if it is scored.
func (p *simulation) advance(weights []float64, m move) (growth float64, err error) {
	u, a := p.universe, p.account
	if err := p.plan(weights); err != nil {
		return 0, fmt.Errorf("period %d: %w", u.now, err)
	}
	scored, traded := u.now >= p.sim.rules.ScoreFrom, p.planned.weights != nil || a.sold > 0
	if p.recorder != nil {
		p.recorder.followLate(m, scored)
	}
	if p.recorder != nil && scored {
		p.recorder.beforeTrade()
	}
	growth = a.advance(p.planned, m, p.during)
	if p.during == nil || !scored {
		return growth, nil
	}
	if i := u.Cash(); i >= 0 && !a.inCash {
		p.during[i] += a.cashShare
	}
	if p.recorder != nil {
		p.recorder.record(m, growth, p.during)
	}
	if p.Watch != nil {
		clear(p.byColumn)
		u.scatter(p.byColumn, p.during)
		err = p.Watch(Holding{u.now, p.byColumn, traded})
	}
	return growth, err
}

// score notes the growth of a period, counted from 0 among the scored ones.
func (p *simulation) score(period int, growth float64) {
	if period >= 0 {
		p.Growth[period] = growth
	}
	if period > 0 {
		p.moved += p.account.moved
		if p.Moved != nil {
			p.Moved[period] = p.account.moved
		}
	}
}

func (p *simulation) outcome(label string) *Outcome {
	o := &Outcome{
		Label: label, Growth: p.Growth, LogWealth: vec.LogProduct(p.Growth),
		Turnover: p.moved / 2 / float64(len(p.Growth)-1),
	}
	o.RegretBound, o.Obstacles = p.bound(true)
	o.SwitchingBound, o.SwitchingObstacles = p.switchingBound(p.Switches)
	if p.recorder != nil {
		o.Detail = p.recorder.finish(o.LogWealth)
	}
	return o
}
