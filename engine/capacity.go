package engine

import (
	"math"

	"example.com/backtest/internal/cost"
)

// Capacity is what market impact did to a strategy, and would do at other sizes.
type Capacity struct {
	// ImpactPaid is in units of the starting wealth.
	ImpactPaid float64
	// MaxParticipation is the largest share of an asset's mean volume that one trade took.
	MaxParticipation float64
	// LogWealth is the final log wealth of the same targets at each of [Rules.Sizes].
	LogWealth []float64
}

// Sizes returns the starting values, from 0 up, at which [Capacity] gives the final wealth. AUM is one of them.
func (r Rules) Sizes() []float64 {
	sizes := []float64{0, r.AUM / 1e4}
	for _, power := range []float64{-3, -2, -1, 0, 1, 2} {
		for _, digit := range []float64{1, 2, 5} {
			sizes = append(sizes, r.AUM*digit*math.Pow(10, max(power, 0))/math.Pow(10, max(-power, 0)))
		}
	}
	return append(sizes, r.AUM*1e3, r.AUM*1e4)
}

// impactAudit follows the main account's trades, and the same orders at other sizes.
type impactAudit struct {
	Capacity
	feesPaid     float64
	sizes        []scenario
	frictionless scenario
}

func newImpactAudit(u *Universe, t *trader) *impactAudit {
	s, main := u.sim, t.account
	a := &impactAudit{frictionless: newScenario(u, s.uniformFees(0), 0, t.traits)}
	for _, size := range s.rules.Sizes() {
		a.sizes = append(a.sizes, newScenario(u, s.fees, size, t.traits))
	}
	main.audit = func(column int32, money float64) {
		if u.now < s.rules.ScoreFrom || u.now == s.rules.ScoreFrom && !main.inCash {
			return // that account is about to be opened afresh
		}
		a.feesPaid += s.fees[column] * money / s.rules.AUM
		a.ImpactPaid += cost.Impact(s.knownRate(column, u.now), money) / s.rules.AUM
		if share := money / s.liquidity[column].volume.At(u.now); share > a.MaxParticipation {
			a.MaxParticipation = share
		}
	}
	return a
}

func (a *impactAudit) follow(o *order, m move) {
	a.frictionless.follow(o, m)
	for i := range a.sizes {
		a.sizes[i].follow(o, m)
	}
}
