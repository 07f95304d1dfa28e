package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
)

// A simulation is one strategy's pass over the market.
type simulation struct {
	Recording
	*trader
	sim    *Simulator
	period Period
	move   account.Move

	moved    float64   // Σ|w - h| over the scored closes but the first
	byColumn []float64 // for Watch
}

// simulate takes a strategy through the market, calls atEnd unless that is nil, and closes the strategy.
func (s *Simulator) simulate(ctx context.Context, entry Entry, rec Recording, atEnd func(*simulation) error) (*simulation, error) {
	defer s.UseCore()()
	u := s.newUniverse()
	t, err := u.newTrader(entry, s.timetable, true)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Label, err)
	}
	p := &simulation{Recording: rec, trader: t, sim: s, period: Period{universe: u}}
	p.Growth = vec.Resize(p.Growth, s.Periods())
	if p.Detail || p.Watch != nil {
		u.TrackValues(&t.weights, 0)
		p.byColumn = make([]float64, len(s.market.Assets))
	}
	if p.Detail {
		t.recorder = s.newRecorder(t)
	}
	err = p.run(ctx)
	if err == nil && atEnd != nil {
		err = atEnd(p)
	}
	if err := errors.Join(err, t.release()); err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Label, err)
	}
	return p, nil
}

// run is the loop over the periods.
func (p *simulation) run(ctx context.Context) error {
	var cancelled atomic.Bool // cheaper to poll than the context
	defer context.AfterFunc(ctx, func() { cancelled.Store(true) })()
	cancelled.Store(ctx.Err() != nil)

	u, at, a, periods := p.universe, p.universe.at, p.account.Account, p.sim.market.Periods()
	// Most of a sweep's time goes to accounts that simply hold each target, so a frictionless one needs no orders.
	frictionless := p.sim.uses.Within(frictionlessSupports) && p.weights == nil && !p.mayHoldCash
	const stride = 16 // of the progress, so that cores seldom contend for it
	for now := range periods {
		if cancelled.Load() {
			return ctx.Err()
		}
		u.enterClose()
		weights, err := p.strategy.Target(p.look())
		relatives := at.Epoch.Row(now)
		growth, isDone := 0.0, false
		if frictionless && err == nil && len(weights) == len(relatives) && !a.Ruined && !a.InCash {
			growth, isDone = a.TradeFrictionless(weights, relatives)
		}
		if !isDone {
			if growth, err = p.trade(weights, err, relatives); err != nil {
				return err
			}
		}
		p.score(now-p.sim.rules.ScoreFrom, growth)

		at.Now++
		p.period.Number, p.period.Relatives = now+1, relatives
		p.strategy.Observe(&p.period)
		if p.recorder != nil && p.recorder.AtCheckpoint() {
			p.checkpoint()
		}
		if p.Progress != nil && (now%stride == stride-1 || now == periods-1) {
			p.Progress.Add(int64(now%stride + 1))
		}
	}
	return nil
}

func (p *simulation) checkpoint() {
	bound, _ := p.bound(false)
	p.recorder.Checkpoint(bound)
	if reacts := p.universe.reacts; p.WeighsCosts != nil && reacts.toAllCosts && !reacts.startsOnce && p.needsLateReplay() {
		p.WeighsCosts()
	}
}

// needsLateReplay reports that the strategy would have had other targets one period late, and can be started again.
func (p *simulation) needsLateReplay() bool {
	_, startsOnce := p.strategy.(io.Closer)
	return p.view.sawAccount && !startsOnce
}

// trade takes the account through a period, given what the strategy's Target returned.
func (p *simulation) trade(weights []float64, err error, relatives []float64) (growth float64, _ error) {
	a, now := p.account, p.universe.at.Now
	if err == nil {
		err = p.plan(weights)
	}
	if err != nil {
		if err := p.outliveFailure(weights, err); err != nil {
			return 0, fmt.Errorf("period %d: %w", now, err)
		}
	}
	p.sim.setMove(&p.move, now, relatives)
	if p.weights == nil {
		return a.Advance(p.planned, &p.move, nil), nil
	}
	if p.Watch == nil || now < p.sim.rules.ScoreFrom {
		return p.advance(&p.move), nil
	}
	traded := p.planned.Weights != nil || a.MustTrade()
	growth = p.advance(&p.move)
	p.universe.at.Epoch.Scatter(p.byColumn, p.weights)
	return growth, p.Watch(Holding{now, p.byColumn, traded})
}

// score notes the growth of a period, counted from 0 among the scored ones.
func (p *simulation) score(period int, growth float64) {
	if period >= 0 {
		p.Growth[period] = growth
	}
	if period > 0 {
		p.moved += p.account.Moved
		if p.Moved != nil {
			p.Moved[period] = p.account.Moved
		}
	}
}

func (p *simulation) outcome(label string) *Outcome {
	o := &Outcome{
		Label: label, Growth: p.Growth, LogWealth: vec.LogProduct(p.Growth),
		Turnover: p.moved / 2 / float64(len(p.Growth)-1), Failure: p.failure,
	}
	o.RegretBound, o.Obstacles = p.bound(true)
	o.SwitchingBound, o.SwitchingObstacles = p.switchingBound(p.Switches)
	if p.recorder != nil {
		o.Detail = p.recorder.Finish(o.LogWealth)
	}
	return o
}
