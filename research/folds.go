package research

import (
	"math"

	"example.com/backtest/internal/vec"
)

// foldCount is how many runs of periods the history is cut into.
const foldCount = 16

// Folds holds two sums for each fold, from which [foldCriterion] ranks a setting over any set of folds:
//
//	by Sharpe ratio   the excess returns, and their squares
//	by Sortino ratio  the excess returns, and the squares of those below 0
//	by wealth         the log returns, and 1
//
// From a total loss on, the first sum is NaN. Single precision is ample for ranking, and halves a large sweep's memory.
type Folds struct{ Sums, Squares [foldCount]float32 }

func foldStart(fold, periods int) int { return fold * periods / foldCount }

// folds sums a setting's growth for the sweep's ranking.
func (w *scorer) folds(growth []float64) (f Folds) {
	excess, hurdle := growth, 1+w.basis.PeriodRate()
	if w.basis.Rates != nil {
		w.excess = vec.Resize(w.excess, len(growth))
		vec.AddScaled(w.excess, growth, w.basis.Rates, -1, 0)
		excess, hurdle = w.excess, 1
	}
	ranking, _ := w.sweep.RankBy.InFolds()
	ruined := false
	for fold := range foldCount {
		from, to := foldStart(fold, len(growth)), foldStart(fold+1, len(growth))
		_, sum, squares := vec.Moments(excess[from:to], excess[from:to], hurdle)
		switch ranking {
		case BySortino:
			_, _, squares = vec.Dispersion(excess[from:to], 0, 0, hurdle, 0)
		case ByWealth:
			sum, squares = vec.LogProduct(growth[from:to]), 1
		}
		if _, least, _ := vec.Range(growth[from:to]); ruined || least == 0 {
			sum = math.NaN()
			ruined = true
		}
		f.Sums[fold], f.Squares[fold] = float32(sum), float32(squares)
	}
	return f
}

// foldCriterion is sum |sum| / squares. It ranks settings over the same number of periods as sum / sqrt(squares)
// does, without the cost of a root. It is lowest after a total loss.
func foldCriterion(sum, squares float64) float64 {
	var criterion, zero [1]float64
	vec.SignedRatio(criterion[:], zero[:], zero[:], sum, squares)
	return criterion[0]
}
