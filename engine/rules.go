package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/option"
)

// MaxFee is the highest fee per unit of value traded.
const MaxFee = 0.5

// MaxImpact is the highest coefficient of impact.
const MaxImpact = 1000

// Rules say how targets become trades. The zero value trades at every close for free.
type Rules struct {
	// Fee is the cost per unit of value bought or sold.
	Fee float64
	// AssetFees replaces Fee for the assets that it names. It may name others only if it covers them all.
	AssetFees map[string]float64
	// FeeFree names assets, such as cash, that cost nothing to trade at any fee.
	FeeFree []string
	// Impact is B in the cost B sigma sqrt(D/V) D of trading the money D of an asset with the volatility sigma and
	// the volume V. AUM is the money that a wealth of 1 stands for.
	Impact, AUM float64
	// MaxWeight, unless it is 0, limits each asset but cash. With Limits it makes the feasible set.
	MaxWeight float64
	Limits    []Limit
	// There is no trade unless some weight is further than Band from its target. MaxTurnover, unless it is 0,
	// limits half of Σ|w - h| in a trade. Neither applies to the first purchase.
	Band, MaxTurnover float64
	// Members, unless it is nil, says when each asset but cash may be held.
	Members []Membership
	// RiskFree is the yearly rate that cash earns, unless the market has risk-free returns of its own.
	RiskFree float64
	// Schedule says at which closes strategies decide.
	Schedule Schedule
	// Delay is the number of closes between deciding on a target and trading it.
	Delay int
	// ScoreFrom is the close at which accounts open. Strategies learn from earlier periods too.
	ScoreFrom int
	// Seed starts the strategies' random numbers.
	Seed uint64
}

// HasFees reports whether any trade may pay a fee.
func (r Rules) HasFees() bool {
	for _, fee := range r.AssetFees {
		if fee > 0 {
			return true
		}
	}
	return r.Fee > 0
}

// HasLimits reports whether anything limits weights or trades.
func (r Rules) HasLimits() bool { return r.MaxWeight > 0 || r.Limits != nil || r.limitsTrades() }

func (r Rules) limitsTrades() bool { return r.Band > 0 || r.MaxTurnover > 0 }

// aum returns the size of an account that has impact, or else 0.
func (r Rules) aum() float64 {
	if r.Impact == 0 {
		return 0
	}
	return r.AUM
}

// Fees returns the fee of each of the assets.
func (r Rules) Fees(assets []string) []float64 {
	fees := make([]float64, len(assets))
	for i, name := range assets {
		fee, special := r.AssetFees[name]
		if !special {
			fee = r.Fee
		}
		if !slices.Contains(r.FeeFree, name) {
			fees[i] = fee
		}
	}
	return fees
}

// UnknownFeeAsset returns a name in AssetFees that may be a misspelling: it is not among the assets, and
// one of those has no fee of its own. Otherwise it returns "".
func (r Rules) UnknownFeeAsset(assets []string) string {
	unknown, covered := maps.Clone(r.AssetFees), true
	for _, name := range assets {
		_, named := unknown[name]
		covered = covered && (named || slices.Contains(r.FeeFree, name))
		delete(unknown, name)
	}
	if covered || len(unknown) == 0 {
		return ""
	}
	return slices.Min(slices.Collect(maps.Keys(unknown)))
}

// isCash reports whether an asset is CASH, or as free to trade. A stock that merely has that ticker is not.
func (r Rules) isCash(m *data.Market, column int) bool {
	return m.IsCash(column) || slices.Contains(r.FeeFree, m.Assets[column])
}

// cashColumn returns the column of the asset CASH, or -1.
func (r Rules) cashColumn(m *data.Market) int {
	if last := len(m.Assets) - 1; m.Assets[last] == data.CashAsset && r.isCash(m, last) {
		return last
	}
	return -1
}

func (r Rules) check(m *data.Market) error {
	if len(m.Assets) == 0 || m.Periods() == 0 {
		return errors.New("the market has no periods")
	}
	for i, fee := range r.Fees(m.Assets) {
		if !(fee >= 0 && fee <= MaxFee) {
			return fmt.Errorf("the fee of %q is %g; it must be from 0 to %g", m.Assets[i], fee, MaxFee)
		}
	}
	if name := r.UnknownFeeAsset(m.Assets); name != "" {
		return fmt.Errorf("a fee is given for %q, and the market has no such asset", name)
	}
	switch {
	case !(min(r.MaxWeight, r.Band, r.MaxTurnover) >= 0 && max(r.MaxWeight, r.Band, r.MaxTurnover) <= 1):
		return errors.New("MaxWeight, Band and MaxTurnover must be from 0 to 1")
	case r.Impact != 0 && !(r.Impact > 0 && r.Impact <= MaxImpact && r.AUM > 0 && r.AUM <= 1e100 && m.PeriodsPerYear > 0):
		return option.Invalid("Impact", "{Impact} must be from 0 to %d, and needs {AUM}, the money that the account starts with", MaxImpact)
	case r.Delay < 0:
		return fmt.Errorf("the delay is %d; it must be 0 or more", r.Delay)
	case r.ScoreFrom < 0 || r.ScoreFrom >= m.Periods():
		return fmt.Errorf("scoring from close %d leaves none of the %d periods", r.ScoreFrom, m.Periods())
	case r.Schedule.calendar != 0 && m.Times == nil:
		return option.Invalid("Rebalance", "{Rebalance} %v needs dates and the data have none; give a number of periods", r.Schedule)
	}
	return nil
}
