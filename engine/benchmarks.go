package engine

import (
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// DefaultBenchmark is [BuyAndHold], or [MarketPortfolio] where some asset can be bought only after
// accounts open, since strategies buy those too. It is [Cash] if the exposure is neutral.
func (s *Simulator) DefaultBenchmark() Entry {
	if s.rules.Sides().IsNeutral() {
		return Cash()
	}
	opening := s.rules.ScoreFrom // becomes the first close at which an account can buy something
	for now, e := range s.timeline.Periods(opening) {
		if s.timetable.Decides[now] && len(s.timeline.Halted(now)) < s.investments(e) {
			break
		}
		opening = now + 1
	}
	for _, a := range s.absences {
		if (a.Gone < a.Until || a.From <= opening) && opening < a.Until && a.Until < s.market.Periods() {
			return MarketPortfolio()
		}
	}
	return BuyAndHold()
}

// investments returns the number of an epoch's assets, CASH aside.
func (s *Simulator) investments(e *timeline.Epoch) int {
	if int(e.Columns[e.Size-1]) == s.cashColumn {
		return e.Size - 1
	}
	return e.Size
}

// Cash holds nothing, and earns the risk-free rate.
func Cash() Entry {
	return Entry{Label: CashLabel, New: func(*Universe) (Strategy, error) { return idle{}, nil }}
}

type idle struct{}

func (idle) Traits() Traits { return Traits{HoldsCash: true, buysAtOnce: true} }

func (idle) Observe(*Period) {}

func (idle) Target(*Close) ([]float64, error) { return nil, nil }

// BuyAndHold buys equal amounts of the listed assets but CASH, and never trades again. If the net exposure is not 1, it
// restores that at each decision, so that it is as levered as what it is compared with.
func BuyAndHold() Entry {
	return atNetExposure(Entry{Label: BuyAndHoldLabel, New: func(*Universe) (Strategy, error) { return &buyAndHold{}, nil }})
}

type buyAndHold struct{ weights []float64 }

func (*buyAndHold) Traits() Traits { return Traits{buysAtOnce: true} }

func (*buyAndHold) Observe(*Period) {}

func (s *buyAndHold) Target(c *Close) ([]float64, error) {
	if !c.InCash {
		return nil, nil
	}
	return s.equalWeights(c.universe), nil
}

// equalWeights returns nil if only CASH is listed.
func (s *buyAndHold) equalWeights(u *Universe) []float64 {
	s.weights = vec.Resize(s.weights, u.Size())
	count := u.at.FillInvestments(s.weights, 1)
	if count == 0 {
		return nil
	}
	vec.Scale(s.weights, s.weights, 1/float64(count))
	return s.weights
}

// MarketPortfolio is [BuyAndHold] that also buys new listings. With n assets listed, each new one gets
// 1/n of the wealth, taken from the others in proportion.
func MarketPortfolio() Entry {
	return atNetExposure(Entry{Label: MarketLabel, New: func(u *Universe) (Strategy, error) {
		s := &marketPortfolio{}
		u.TrackValues(&s.unbought, 1)
		u.OnChange(func() { s.waiting = true })
		return s, nil
	}})
}

type marketPortfolio struct {
	buyAndHold
	unbought []float64 // 1 for each asset that is still to be bought
	waiting  bool      // false once there are none
}

func (s *marketPortfolio) Target(c *Close) ([]float64, error) {
	u := c.universe
	// A target that had to wait for the schedule would be stale, so none is named before a scheduled close.
	if !c.Opens && !c.router.Timetable.Decides[u.at.Now] || !c.InCash && !s.waiting {
		return nil, nil
	}
	equal := s.equalWeights(u)
	if equal == nil {
		return nil, nil
	}
	if c.InCash {
		u.at.FillInvestments(s.unbought, 1)
	}
	count, share := vec.Sum(s.unbought), equal[0]
	target := c.Held()
	for i, unbought := range s.unbought {
		if unbought > 0 || equal[i] == 0 { // a real account may have some already
			target[i] = 0
		}
	}
	if held := vec.Sum(target); held < account.Negligible {
		target = equal
	} else {
		vec.Scale(target, target, max(1-count*share, 0)/held)
		vec.AddScaled(target, target, s.unbought, share, 0)
	}
	// A halted asset cannot be bought, and waits for its next price.
	halted := slices.DeleteFunc(slices.Clone(u.at.Halted()), func(i int32) bool { return s.unbought[i] == 0 })
	clear(s.unbought)
	for _, i := range halted {
		s.unbought[i] = 1
	}
	s.waiting = len(halted) > 0
	if !c.InCash && int(count) == len(halted) {
		return nil, nil
	}
	return target, nil
}

// EqualWeights rebalances to equal weights in a market's listed assets, times the net exposure.
func EqualWeights(m *data.Market) Entry {
	return Entry{Label: EqualWeightsLabel, New: func(u *Universe) (Strategy, error) {
		weights := simplex.EqualWeights(len(m.Assets))
		vec.Scale(weights, weights, u.Exposure().Net())
		return FixedWeights(u, weights), nil
	}}
}

// FixedEntry enters [FixedWeights] under a label.
func FixedEntry(label string, weights []float64) Entry {
	return Entry{Label: label, New: func(u *Universe) (Strategy, error) { return FixedWeights(u, weights), nil }}
}

// FixedWeights rebalances to the same weights, one for each of the market's assets. The weight of those that are not
// listed is spread equally over those that are.
func FixedWeights(u *Universe, weights []float64) Strategy {
	s, total := &constant{}, vec.Sum(weights)
	var own []float64
	u.at.TrackRates(&own, weights)
	spread := func() {
		share := 0.0
		if absent := total - vec.Sum(own); math.Abs(absent) > account.Negligible {
			share = absent / float64(len(own))
		}
		s.Weights = vec.Resize(s.Weights, len(own))
		vec.Fill(s.Weights, share)
		vec.AddScaled(s.Weights, s.Weights, own, 1, 0)
	}
	spread()
	u.OnChange(spread)
	return s
}

type constant struct{ Portfolio }

func (*constant) Observe(*Period) {}
