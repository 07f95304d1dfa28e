package engine

import (
	"fmt"
	"math"

	"example.com/backtest/internal/vec"
)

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

func sum(values []float64) float64 {
	total, _, _ := vec.Range(values)
	return total
}
