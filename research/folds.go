package research

import (
	"math"

	"example.com/backtest/internal/vec"
)

// foldCount is how many runs of periods the history is cut into.
const foldCount = 16

// Folds holds the sums of a setting's excess returns, and of their squares, in each fold. From a total
// loss on, the sums are NaN. Single precision is ample for ranking, and halves a large sweep's memory.
type Folds struct{ Sums, Squares [foldCount]float32 }

func foldStart(fold, periods int) int { return fold * periods / foldCount }

func newFolds(growth []float64, riskFree float64) (f Folds) {
	ruined := false
	for fold := range foldCount {
		part := growth[foldStart(fold, len(growth)):foldStart(fold+1, len(growth))]
		_, sum, squares := vec.Moments(part, part, 1+riskFree)
		if _, least, _ := vec.Range(part); ruined || least == 0 {
			sum, ruined = math.NaN(), true
		}
		f.Sums[fold], f.Squares[fold] = float32(sum), float32(squares)
	}
	return f
}

// merit ranks equally many returns as their Sharpe ratio does, without the square root.
// It is finite, and lowest after a total loss.
func merit(sum, squares float64) float64 {
	if m := sum * math.Abs(sum) / (squares + 1e-300); m > -math.MaxFloat64 {
		return m
	}
	return -math.MaxFloat64
}
