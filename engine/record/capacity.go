package record

import (
	"math"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/cost"
)

// Capacity is what market impact did to a strategy, and would do at other sizes.
type Capacity struct {
	// ImpactPaid is in units of the starting wealth.
	ImpactPaid float64
	// MaxParticipation is the largest share of an asset's mean volume that one trade took.
	MaxParticipation float64
	// LogWealth is the final log wealth of the same targets at each of [Sizes].
	LogWealth []float64
}

// Sizes returns the starting values, from 0 up, at which [Capacity] gives the final wealth. The run's own is one of them.
func Sizes(aum float64) []float64 {
	sizes := []float64{0, aum / 1e4}
	for _, power := range []float64{-3, -2, -1, 0, 1, 2} {
		for _, digit := range []float64{1, 2, 5} {
			sizes = append(sizes, aum*digit*math.Pow(10, max(power, 0))/math.Pow(10, max(-power, 0)))
		}
	}
	return append(sizes, aum*1e3, aum*1e4)
}

// impactAudit follows the main account's trades, and the same orders at other sizes.
type impactAudit struct {
	Capacity
	feesPaid     float64
	sizes        []scenario
	frictionless scenario
}

func newImpactAudit(s Setup) *impactAudit {
	main := s.Main
	a := &impactAudit{frictionless: newScenario(main, make([]float64, len(main.Fees)), 0)}
	for _, size := range Sizes(main.AUM) {
		a.sizes = append(a.sizes, newScenario(main, main.Fees, size))
	}
	main.Audit = func(column int, money float64) {
		now, opening := main.Cursor.Now, main.Timetable.Opening
		if now < opening || now == opening && !main.InCash {
			return // the account is about to be opened afresh
		}
		a.feesPaid += main.Fees[column] * money / main.AUM
		a.ImpactPaid += cost.Impact(main.ImpactRate(column, now), money) / main.AUM
		if share := money / s.Volume(column, now); share > a.MaxParticipation {
			a.MaxParticipation = share
		}
	}
	return a
}

func (a *impactAudit) follow(o *account.Order, m *account.Move) {
	a.frictionless.follow(o, m)
	for i := range a.sizes {
		a.sizes[i].follow(o, m)
	}
}

// finish returns the capacity, given the main account's size and its log wealth.
func (a *impactAudit) finish(aum, own float64) *Capacity {
	c := a.Capacity
	for i, size := range Sizes(aum) {
		c.LogWealth = append(c.LogWealth, a.sizes[i].wealth.Log())
		if size == aum {
			c.LogWealth[i] = own
		}
	}
	return &c
}
