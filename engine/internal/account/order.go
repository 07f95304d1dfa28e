package account

import "example.com/backtest/internal/vec"

// An Order is what an account is to do at a close.
type Order struct {
	// The target is 0 for halted assets. Its weights are nil for no trade.
	Target
	// Resumes marks an earlier target. Only an account that the cap on turnover has kept from it moves toward it.
	Resumes  bool
	uncapped bool // the cap on turnover does not apply
	halted   []int32
	impact   []float64 // each asset's rate, or nil
}

// idleAt makes it no trade, at the close of another order.
func (o *Order) idleAt(other *Order) *Order {
	o.Weights, o.halted, o.impact = nil, other.halted, other.impact
	return o
}

// setTradable zeroes the halted assets in weights. There is no trade unless more than least remains.
func (o *Order) setTradable(weights []float64, cash, least float64) {
	for _, i := range o.halted {
		weights[i] = 0
	}
	o.Weights, o.Sum, o.Cash = weights, vec.Sum(weights), cash
	if !(o.Sum+cash > least) {
		o.Weights = nil
	}
}
