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
		case math.Abs(e.Net()-1) < account.Negligible:
			return longOnly.New(u)
		}
		return &levered{entry: longOnly}, nil
	}}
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
