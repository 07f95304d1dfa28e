package engine

import (
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/option"
	"example.com/backtest/simplex"
)

// An Exposure is the most that the long positions, and the short ones, may add up to as shares of wealth. The weights
// add up to Long - Short, unless strategies may choose cash.
type Exposure struct{ Long, Short float64 }

// LongOnly is the exposure of a run without short sales or leverage.
var LongOnly = Exposure{Long: 1}

// MaxExposure is the largest side.
const MaxExposure = 100

// Net returns what the weights add up to.
func (e Exposure) Net() float64 { return e.Long - e.Short }

// IsNeutral reports that the sides are equal, so that a long-only portfolio times the net exposure holds nothing.
func (e Exposure) IsNeutral() bool { return math.Abs(e.Net()) < account.Negligible }

// Sides returns the rules' exposure.
func (r Rules) Sides() Exposure {
	if r.Exposure == nil {
		return LongOnly
	}
	return *r.Exposure
}

// HasLeverage reports that the exposure is any other than [LongOnly].
func (r Rules) HasLeverage() bool { return r.Sides() != LongOnly }

// HasBorrowFees reports whether a short position may pay a fee.
func (r Rules) HasBorrowFees() bool {
	for _, fee := range r.AssetBorrowFees {
		if fee > 0 {
			return r.Sides().Short > 0
		}
	}
	return r.BorrowFee > 0 && r.Sides().Short > 0
}

// BorrowFees returns the yearly borrow fee of each of the assets.
func (r Rules) BorrowFees(assets []string) []float64 {
	return Rules{Fee: r.BorrowFee, AssetFees: r.AssetBorrowFees, FeeFree: r.FeeFree}.Fees(assets)
}

func (r Rules) checkLeverage(m *data.Market) error {
	e := r.Sides()
	if !(min(e.Long, e.Short) >= 0 && max(e.Long, e.Short) <= MaxExposure && e.Long+e.Short > 0) {
		return option.Invalid("Long", "{Long} and {Short} must be from 0 to %s, and not both 0", percent(MaxExposure))
	}
	if rates := append(r.BorrowFees(m.Assets), r.MarginSpread); !(slices.Min(rates) >= 0 && slices.Max(rates) <= MaxExposure) {
		return option.Invalid("BorrowFee", "{BorrowFee} and {MarginSpread} must be from 0 to %s a year", percent(MaxExposure))
	}
	// To close every position and open its opposite trades twice the gross exposure.
	if fee, gross := slices.Max(r.Fees(m.Assets)), e.Long+e.Short; fee*gross > MaxFee {
		return option.Invalid("Fee", "a fee of %s on a gross exposure of %s could take the whole account in one trade; "+
			"lower {Fee}, {Long} or {Short}",
			percent(fee), percent(gross))
	}
	for _, limit := range r.Limits {
		if column := r.cashColumn(m); r.HasLeverage() && column >= 0 && slices.Contains(limit.Assets, data.CashAsset) {
			return option.Errorf("the limit %q is on %s, which with {Long} or {Short} is only what the positions leave; set those instead",
				limit.Name, data.CashAsset)
		}
	}
	return nil
}

// checkSignedLimits makes sure that the limits of the listed assets leave some portfolio of the run's exposure.
func (u *Universe) checkSignedLimits() error {
	set, n := u.signed, u.Size()
	// reach returns the most that a side can hold, and the least that the long one must.
	reach := func(sign float64) (size, long float64) {
		weights := make([]float64, n)
		u.at.FillInvestments(weights, sign*MaxExposure)
		set.Scale(weights, nil)
		long, short := account.Sides(weights)
		if sign < 0 {
			return short, long
		}
		return long, long
	}
	mostLong, _ := reach(1)
	mostShort, leastLong := reach(-1)
	at, net := u.sim.market.CloseName, set.Long-set.Short
	switch {
	case leastLong > set.Long+simplex.Slack:
		return option.Errorf("at %s the least weights add up to %s; lower them in {Limits}, or raise {Long}",
			at(u.at.Epoch.Start), percent(leastLong))
	case set.AnyNet:
	case mostLong < net-simplex.Slack || leastLong-mostShort > net+simplex.Slack:
		return option.Errorf("at %s the limits let the %d listed assets hold from %s to %s long, and up to %s short, which cannot "+
			"make a net exposure of %s; "+
			"loosen {MaxWeight} or {Limits}, or let the rest be {Cash}",
			at(u.at.Epoch.Start), n, percent(leastLong), percent(mostLong), percent(mostShort), percent(net))
	}
	return nil
}

// WholeSigned returns the set of fixed weights over all the market's assets, or nil for a long-only run.
func (s *Simulator) WholeSigned() *simplex.Signed { return s.signedSet(s.WholeLimits()) }

func (s *Simulator) signedSet(limits *simplex.Limits) *simplex.Signed {
	if !s.rules.HasLeverage() {
		return nil
	}
	e := s.rules.Sides()
	return &simplex.Signed{Long: e.Long, Short: e.Short, AnyNet: s.cashColumn >= 0, Limits: limits}
}

// layOutLeverage works out the rates that borrowing costs.
func (s *Simulator) layOutLeverage() {
	if !s.rules.HasLeverage() {
		return
	}
	s.periodYears = s.market.PeriodYears()
	if s.rules.HasBorrowFees() {
		s.borrowFees = s.rules.BorrowFees(s.market.Assets)
		for i, fee := range s.borrowFees {
			s.borrowFees[i] = math.Log1p(fee)
		}
		s.sameBorrowFee = true
		for column, fee := range s.borrowFees {
			s.sameBorrowFee = s.sameBorrowFee && (fee == s.borrowFees[0] || column == s.cashColumn)
		}
	}
}

// Signed returns the listed assets' set of long-short portfolios, or nil in a long-only run. If it is not nil, a target's
// weights are shares of wealth and may be negative. Cash is 1 less their sum, and any weight of the asset CASH is ignored.
func (u *Universe) Signed() *simplex.Signed { return u.signed }

// Exposure returns the run's.
func (u *Universe) Exposure() Exposure { return u.sim.rules.Sides() }
