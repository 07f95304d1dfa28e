package engine

import (
	"fmt"
	"math"

	"example.com/backtest/internal/vec"
)

// The feasible set is the simplex over the listed assets. This file is all that the engine knows of it.

// negligible is the total weight below which a target counts as giving some assets none.
const negligible = 1e-12

// checkTarget returns the sum of a target, or an error if it is neither nil nor a portfolio.
func (u *Universe) checkTarget(target []float64) (sum float64, err error) {
	if target == nil {
		return 0, nil
	}
	if len(target) != u.Size() {
		return 0, fmt.Errorf("%d weights for %d assets", len(target), u.Size())
	}
	sum, least, _ := vec.Range(target)
	if !isPortfolio(sum, least) {
		return 0, fmt.Errorf("weights sum to %g and the least is %g; they must sum to 1 and none may be negative", sum, least)
	}
	return sum, nil
}

func isPortfolio(sum, least float64) bool { return math.Abs(sum-1) <= 1e-9 && least >= 0 }

// An order is what an account is to do at a close.
type order struct {
	// target is nil for no trade. It is zero for halted assets, and sums to sum.
	target []float64
	sum    float64
	halted []int32
}

// set goes field by field, since copying a whole order stalls the processor.
func (o *order) set(target []float64, sum float64, halted []int32) {
	o.target, o.sum, o.halted = target, sum, halted
}

// setTradable zeroes the halted assets in target. There is no trade unless more than least remains.
func (o *order) setTradable(target []float64, halted []int32, least float64) {
	for _, i := range halted {
		target[i] = 0
	}
	tradable := sum(target)
	if !(tradable > least) {
		target = nil
	}
	o.set(target, tradable, halted)
}

func sum(values []float64) float64 {
	total, _, _ := vec.Range(values)
	return total
}
