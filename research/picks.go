package research

import (
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/metrics"
)

// Picks holds the best setting so far on each training window. A sweep keeps nothing else about the windows.
type Picks []Pick

// A Pick is a setting and its criterion.
type Pick struct {
	Setting   int
	Criterion float64
}

func noPicks(windows int) Picks { return slices.Repeat(Picks{{math.MaxInt32, math.Inf(-1)}}, windows) }

// offer keeps the pick with the higher criterion. A tie goes to the earlier setting, so the order of offers does not matter.
func (p *Pick) offer(other Pick) {
	if other.Criterion > p.Criterion || other.Criterion == p.Criterion && other.Setting < p.Setting {
		*p = other
	}
}

func (p Picks) merge(other Picks) {
	for i := range other {
		p[i].offer(other[i])
	}
}

// pickByFolds picks, at the start of each fold but the first, the best setting over the folds before it.
func pickByFolds(folds []Folds, opening, periods int) (switches []Switch) {
	picks := noPicks(foldCount - 1)
	for setting := range folds {
		var sum, squares float64
		for fold := range picks {
			sum += float64(folds[setting].Sums[fold])
			squares += float64(folds[setting].Squares[fold])
			picks[fold].offer(Pick{setting, foldCriterion(sum, squares)})
		}
	}
	for fold, pick := range picks {
		at := opening + foldStart(fold+1, periods)
		switches = append(switches, Switch{at, pick.Setting, opening, at})
	}
	return switches
}

// offerSetting measures a setting on each training window. From a total loss on, it has no criterion.
func (w *scorer) offerSetting(setting int, o *engine.Outcome) {
	ruin := len(o.Growth)
	if math.IsInf(o.LogWealth, -1) {
		ruin = slices.Index(o.Growth, 0)
	}
	for i, window := range w.windows {
		pick := Pick{setting, math.Inf(-1)}
		if window.TrainedTo-w.sweep.Rules.ScoreFrom <= ruin {
			pick.Criterion = w.criterionOn(window, o.Growth)
		}
		w.picks[i].offer(pick)
	}
}

func (w *scorer) criterionOn(window Switch, growth []float64) float64 {
	from, to := window.TrainedFrom-w.sweep.Rules.ScoreFrom, window.TrainedTo-w.sweep.Rules.ScoreFrom
	ranking, _ := w.sweep.RankBy.InWindows()
	switch ranking {
	case ByWealth:
		return vec.LogProduct(growth[from:to])
	case byTurnover:
		moved := vec.Sum(w.moved[from:to])
		return -moved
	}
	basis := w.basis
	if basis.Rates != nil {
		basis.Rates = basis.Rates[from:to]
	}
	if m := w.sweep.Market; m.ByCalendar { // count the window's own years: the whole history's would depend on later dates
		start := window.TrainedFrom
		if m.Times[start].IsZero() {
			start++
		}
		const secondsInYear = 365.25 * 24 * 3600
		seconds := float64(m.Times[window.TrainedTo].UnixMilli()-m.Times[start].UnixMilli()) / 1000
		basis.PeriodsPerCalendarYear = float64(window.TrainedTo-start) * secondsInYear / seconds
	}
	w.score.Core = metrics.Summarize(growth[from:to], basis)
	return ranking.criterion(nil, &w.score)
}
