package engine

import "example.com/backtest/internal/vec"

// negligible is the total weight below which a target counts as giving some assets none.
const negligible = 1e-12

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

// aim zeroes the halted assets in target. There is no trade unless more than least remains.
func (o *order) aim(target []float64, halted []int32, least float64) {
	for _, i := range halted {
		target[i] = 0
	}
	sum, _, _ := vec.Range(target)
	if !(sum > least) {
		target = nil
	}
	o.set(target, sum, halted)
}
