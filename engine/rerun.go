package engine

import (
	"math"
	"slices"

	"example.com/backtest/engine/record"
)

// reactions says which costs a strategy, or any of its experts, has asked for.
type reactions struct {
	toFees, toAllCosts bool
	// startsOnce reports a user's strategy that holds something to close, such as a program.
	startsOnce bool
}

// markReruns takes out of a detail the figures that came from following the targets, where the strategy would have had others.
func (r *reactions) markReruns(d *record.Detail, s *Simulator, logWealth float64) {
	if !r.toFees {
		return
	}
	d.Reaction = record.ToFees
	if r.toAllCosts {
		d.Reaction = record.ToAllCosts
	}
	d.NotRerun = r.startsOnce
	for level, fee := range record.FeeLevels() {
		if !s.ChargesOnly(fee) {
			d.FeeLogWealth[level] = math.NaN()
		}
	}
	if d.Capacity != nil && r.toAllCosts {
		for i, size := range record.Sizes(s.rules.AUM) {
			d.Capacity.LogWealth[i] = math.NaN()
			if size == s.rules.AUM {
				d.Capacity.LogWealth[i] = logWealth
			}
		}
	}
}

// ChargesOnly reports that every asset which pays fees pays this one.
func (s *Simulator) ChargesOnly(fee float64) bool {
	return slices.Equal(s.fees, s.AtFee(fee).fees)
}

// AtFee returns a simulator with one fee in place of the run's own fees.
func (s Simulator) AtFee(fee float64) *Simulator {
	s.rules.Fee, s.rules.AssetFees = fee, nil
	s.fees = s.rules.Fees(s.market.Assets)
	s.findFeatures()
	return &s
}

// AtSize returns a simulator of a run with market impact, whose accounts start with other money, or with 0 for no impact.
func (s Simulator) AtSize(aum float64) *Simulator {
	s.rules.AUM = aum
	return &s
}

// Late returns a simulator with one more close of delay.
func (s Simulator) Late() *Simulator {
	s.rules.Delay = s.late.Delay
	s.openAt(s.rules.ScoreFrom)
	return &s
}
