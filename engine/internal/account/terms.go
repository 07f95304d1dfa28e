// Package account keeps an account through each period. A [Router] turns a strategy's targets into orders,
// [Account.Plan] applies the rules that depend on the holdings, and [Account.Advance] trades and lets prices move.
package account

import (
	"math"

	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/cost"
	"example.com/backtest/simplex"
)

// Terms are what an account trades under.
type Terms struct {
	Cursor *timeline.Cursor
	Costs
	// Limits are those of the listed assets' weights, or nil.
	Limits *simplex.Limits
	// Leverage is nil for an account that is long-only and borrows nothing.
	Leverage *Leverage
	// Band and MaxTurnover limit its trades, unless they are 0.
	Band, MaxTurnover float64
	// MayUnderflow says that a share of wealth could fall out of float64's range in some period.
	MayUnderflow bool
	// KeepsLastTarget makes a router remember the last target to fall due, even without MaxTurnover.
	KeepsLastTarget bool
	// PassesTargets says that nothing but the timetable stands between a target and its order.
	PassesTargets bool

	// These are the traits of its strategy, as package engine describes them.
	NoStartingWeights, MixesSleeves, BuysAtOnce bool
}

// Costs are what trading costs an account.
type Costs struct {
	// Fees holds the fee of each market column.
	Fees []float64
	// AUM is the money that the account starts with, or 0 without market impact.
	AUM float64
	// ImpactRate returns a market column's rate of impact at a close.
	ImpactRate func(column, at int) float64
}

// OfColumn prices trades in one market column at a close, given the money that a unit of value stands for.
func (c Costs) OfColumn(column, at int, money float64) *cost.Model {
	model := &cost.Model{Fees: c.Fees[column : column+1]}
	if money > 0 {
		model.Impact, model.Scale = []float64{c.ImpactRate(column, at)}, math.Sqrt(money)
	}
	return model
}

// A Timetable says, for each close, whether a strategy decides and whether a decision falls due.
type Timetable struct {
	// Opening is the close at which the account opens afresh.
	Opening, Delay  int
	Decides, Trades []bool
}

// A Move is what prices do in a period.
type Move struct {
	Relatives []float64
	// Cash is the factor by which cash grows.
	Cash float64
	// Years is the period's length. It is set only with [Leverage].
	Years float64
	// UnderflowRisk says that a share of wealth could fall out of float64's range by the period's end.
	UnderflowRisk bool
}
