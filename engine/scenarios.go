package engine

import (
	"slices"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
)

// A scenario follows the same targets as the main account under other terms.
type scenario struct {
	account *account
	wealth  vec.Compound
}

func newScenario(u *Universe, fees []float64, aum float64, traits Traits) scenario {
	return scenario{newAccount(u, fees, aum, traits), vec.NewCompound()}
}

func (s *scenario) follow(o *order, m move) {
	s.wealth.Times(s.account.advance(s.account.plan(o), m, nil))
}

// feeScenarios follow the main account's orders at each of [FeeLevels].
//
// Where no asset is ever absent, every account holds the same weights whatever its fee. It is then enough to
// keep the main account's gains, and what each fee would have left of each trade. A halted holding escapes
// a trade's fee and so makes the weights differ, and impact depends on wealth; then each level has an account of its own.
type feeScenarios struct {
	separate []scenario

	fees, sizes []float64
	unit        cost.Model // a fee of 1 on each asset that pays any
	gains       vec.Compound
	kept        []vec.Compound
}

func (s *Simulator) uniformFees(fee float64) []float64 {
	return Rules{Fee: fee, FeeFree: s.rules.FeeFree}.Fees(s.market.Assets)
}

func newFeeScenarios(u *Universe, traits Traits) *feeScenarios {
	f := &feeScenarios{fees: FeeLevels(), gains: vec.NewCompound()}
	if u.sim.timeline.haltsFrom == nil && u.sim.underflowFrom == never && u.sim.liquidity == nil {
		f.sizes, f.kept = make([]float64, len(f.fees)-1), slices.Repeat([]vec.Compound{f.gains}, len(f.fees))
		u.trackColumns(&f.unit.Fees, u.sim.uniformFees(1))
		return f
	}
	for _, fee := range f.fees {
		f.separate = append(f.separate, newScenario(u, u.sim.uniformFees(fee), u.sim.rules.aum(), traits))
	}
	return f
}

// charge prices an order that the main account is about to carry out.
func (f *feeScenarios) charge(o *order, main *account) {
	if f.separate != nil || o.weights == nil || main.ruined {
		return
	}
	f.unit.AffordAt(f.sizes, f.fees[1:], o.weights, main.held, o.sum+o.cash, main.total)
	perUnit := (o.sum + o.cash) / main.total
	for i, size := range f.sizes {
		f.kept[i+1].Times(size * perUnit)
	}
}

// follow takes a period in which the main account gained a factor before fees.
func (f *feeScenarios) follow(o *order, m move, gain float64) {
	if f.separate == nil {
		f.gains.Times(gain)
	}
	for i := range f.separate {
		f.separate[i].follow(o, m)
	}
}

func (f *feeScenarios) logWealth(level int) float64 {
	if f.separate != nil {
		return f.separate[level].wealth.Log()
	}
	return f.gains.Log() + f.kept[level].Log()
}
