package engine

import (
	"context"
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

	wealth   vec.Compound
	moved    float64
	detail   *recorder
	during   []float64 // the weights held, if anything needs them
	byColumn []float64
}

func (p *play) prepare() {
	p.Outcome.Growth = vec.Resize(p.Growth, p.sim.Periods())[:0]
	if p.Detail || p.Watch != nil {
		p.universe.TrackValues(&p.during, 0)
		p.byColumn = make([]float64, len(p.sim.market.Assets))
	}
	if p.Detail {
		p.detail = newRecorder(p.universe, p.trader)
	}
}

// run is the period loop: decide, trade, let prices move, and only then show them to the strategy.
func (p *play) run(ctx context.Context) error {
	var cancelled atomic.Bool // cheaper to poll than the context
	defer context.AfterFunc(ctx, func() { cancelled.Store(true) })()
	cancelled.Store(ctx.Err() != nil)

	const progressStep = 32
	u, periods := p.universe, p.sim.market.Periods()
	for now := range periods {
		if cancelled.Load() {
			return ctx.Err()
		}
		o, err := p.decide(now)
		if err != nil {
			return err
		}
		e := u.epoch
		relatives := slices.Clip(e.rows[(now-e.start)*e.size:][:e.size])
		if err := p.advance(now, o, relatives); err != nil {
			return err
		}
		p.period.Number, p.period.Relatives = now+1, relatives
		p.trader.strategy.Observe(&p.period)
		if p.detail != nil {
			p.detail.observed(now + 1)
		}
		if p.Progress != nil && (now%progressStep == progressStep-1 || now == periods-1) {
			p.Progress.Add(int64(now%progressStep + 1))
		}
	}
	if p.Next && p.Watch != nil {
		return p.lookPastTheEnd(periods)
	}
	return nil
}

// decide returns the order of a close.
func (p *play) decide(now int) (*order, error) {
	if now == p.universe.epoch.end {
		p.universe.advance()
	}
	t, opening := p.trader, now == p.sim.rules.ScoreFrom && now > 0
	var carried []float64
	if opening {
		carried = slices.Clone(t.view.Held())
		t.book.reopen()
	}
	target, sum, err := t.decide(now)
	if err != nil {
		return nil, fmt.Errorf("period %d: %w", now, err)
	}
	o := t.desk.route(now, target, sum, p.sim.trades[now])
	if p.detail != nil {
		p.detail.late.route(now, target, sum, p.sim.trades[now])
	}
	if opening {
		t.desk.open(now, target, carried)
		if p.detail != nil {
			p.detail.late.open(now, target, carried)
		}
	}
	return o, nil
}

func (p *play) advance(now int, o *order, relatives []float64) error {
	book, wild, opening := p.trader.book, now+1 >= p.sim.wildFrom, p.sim.rules.ScoreFrom
	traded := o.target != nil || book.sold > 0
	growth := book.advance(o, relatives, wild, p.during)
	if now < opening {
		return nil
	}
	p.Outcome.Growth = append(p.Outcome.Growth, growth)
	p.wealth.Times(growth)
	if now > opening {
		p.moved += book.moved
	}
	if p.detail != nil {
		p.detail.record(o, relatives, wild, growth, p.during)
	}
	if p.Watch != nil {
		return p.show(now, traded)
	}
	return nil
}

// lookPastTheEnd trades at the last close, and lives through a period in which nothing moves.
func (p *play) lookPastTheEnd(now int) error {
	o, err := p.decide(now)
	if err != nil {
		return err
	}
	traded := o.target != nil || p.trader.book.sold > 0
	p.trader.book.advance(o, slices.Repeat([]float64{1}, p.universe.Size()), now >= p.sim.wildFrom, p.during)
	return p.show(now, traded)
}

func (p *play) show(now int, traded bool) error {
	clear(p.byColumn)
	p.universe.scatter(p.byColumn, p.during)
	return p.Watch(Holding{now, p.byColumn, traded})
}

func (p *play) finish() *Outcome {
	outcome := p.Outcome // a copy, so that the strategy's state can be freed
	outcome.LogWealth = p.wealth.Log()
	outcome.Turnover = p.moved / 2 / float64(len(outcome.Growth)-1)
	outcome.RegretBound = math.NaN()
	if !p.sim.rules.HasFees() {
		outcome.RegretBound = p.sim.regretBound(p.trader.strategy)
	}
	if p.detail != nil {
		outcome.Detail = p.detail.finish()
	}
	return &outcome
}
