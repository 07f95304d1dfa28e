package engine

import (
	"math"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
)

// atNetExposure makes a buy-and-hold benchmark hold its long-only portfolio times the run's net exposure.
func atNetExposure(longOnly Entry) Entry {
	return Entry{Label: longOnly.Label, New: func(u *Universe) (Strategy, error) {
		switch e := u.Exposure(); {
		case e.IsNeutral():
			return nil, ErrHoldsNothing
		case e == LongOnly:
			return longOnly.New(u)
		case math.Abs(e.Net()-1) < account.Negligible:
			strategy, err := longOnly.New(u)
			s := &reinvesting{Strategy: strategy}
			u.OnChange(func() { s.hasProceeds = s.hasProceeds || len(u.at.Epoch.Delisted) > 0 })
			return s, err
		}
		return &levered{entry: longOnly}, nil
	}}
}

// reinvesting is the benchmark at a net exposure of 1. An account with leverage keeps the proceeds of a delisting in cash
// until its next trade, and the benchmark may have none. So it puts them into its holdings at the next trade of the schedule.
type reinvesting struct {
	Strategy
	hasProceeds bool
}

func (*reinvesting) Traits() Traits { return Traits{buysAtOnce: true} }

func (s *reinvesting) Target(c *Close) ([]float64, error) {
	target, err := s.Strategy.Target(c)
	u := c.universe
	if target != nil || err != nil || !s.hasProceeds || c.InCash || !c.router.Timetable.Trades[u.at.Now] {
		return target, err
	}
	s.hasProceeds = false
	target = c.Held()
	if cash := u.Cash(); cash >= 0 {
		target[cash] = 0
	}
	long, short := account.Sides(target)
	if long < account.Negligible || short > 0 || long > 1-account.Negligible {
		return nil, nil
	}
	vec.Scale(target, target, 1/long)
	c.router.TradeAtOnce()
	return target, nil
}

// levered follows the benchmark in a long-only account on paper, which keeps the real one's schedule and delay. At each
// trade of the schedule it restores the exposure. That takes no information, and so waits for no further delay.
type levered struct {
	entry   Entry
	paper   *FreshExpert
	weights []float64
}

func (*levered) Traits() Traits { return Traits{buysAtOnce: true} }

func (s *levered) Observe(p *Period) { s.paper.Observe(p) }

func (s *levered) Target(c *Close) ([]float64, error) {
	u := c.universe
	if s.paper == nil {
		own := u.bookUniverse(u.sim.timeline)
		t, err := own.newTrader(s.entry, c.router.Timetable, false)
		if err != nil {
			return nil, err
		}
		s.paper = &FreshExpert{&Expert{trader: t, isSleeve: true}, Period{universe: own}}
	}
	c.sawAccount = true // as its targets depend on the delay
	held, err := s.paper.holdings()
	invested := vec.Sum(held)
	if err != nil || invested < account.Negligible {
		return nil, err
	}
	opens := c.InCash && s.paper.Trades()
	if !opens && !c.router.Timetable.Trades[u.at.Now] {
		return nil, nil
	}
	s.weights = vec.Resize(s.weights, len(held))
	vec.Scale(s.weights, held, u.Exposure().Net()/invested)
	c.router.TradeAtOnce()
	return s.weights, nil
}
