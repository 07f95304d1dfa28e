package research

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
)

// A Failure is a setting whose arithmetic broke down. It has no figures, and is never the winner.
type Failure struct {
	Setting int
	// Reason has the period and the error.
	Reason string
}

// Failure returns why a setting failed, or "" if it did not.
func (r *Result) Failure(setting int) string {
	if i, found := slices.BinarySearchFunc(r.Failures, setting, func(f Failure, s int) int { return f.Setting - s }); found {
		return r.Failures[i].Reason
	}
	return ""
}

// DescribeFailures returns a sentence that counts a grid's failures, of which there must be one, and gives the first.
func DescribeFailures(failures []Failure, grid Grid) string {
	first, _ := grid.Entry(failures[0].Setting) // it has been played, so it is valid
	return fmt.Sprintf("%d of %d settings failed and cannot win, first %s.",
		len(failures), grid.Len(), text.Printable(first.Label+" in "+failures[0].Reason))
}

func sortFailures(failures []Failure) {
	slices.SortFunc(failures, func(a, b Failure) int { return cmp.Compare(a.Setting, b.Setting) })
}

// entry returns a setting that can be played to the end even if it fails.
func (s Sweep) entry(setting int) (engine.Entry, error) {
	entry, err := s.Grid.Entry(setting)
	entry.MayFail = true
	return entry, err
}

// recordFailure takes the shard's i-th setting, which has failed. The windows and folds before the failure keep their
// measures, so that no earlier pick depends on it. From then on the setting ranks as one that lost everything.
func (w *scorer) recordFailure(i int, o *engine.Outcome) {
	setting, nan := w.part.Shard.setting(i), math.NaN()
	w.failures = append(w.failures, Failure{setting, fmt.Sprintf("period %d: %v", o.Failure.Close, o.Failure.Err)})
	w.part.Scores[i] = Score{
		Core:      metrics.Core{CAGR: nan, Volatility: nan, Sharpe: nan, Sortino: nan, MaxDrawdown: nan, Calmar: nan},
		LogWealth: nan, Turnover: nan, RegretBound: nan, Skewness: nan, Kurtosis: nan,
	}
	o.Growth[max(o.Failure.Close-w.sweep.Rules.ScoreFrom, 0)] = 0
	o.LogWealth = math.Inf(-1)
	w.offerSetting(setting, o)
	if w.part.Folds != nil {
		w.part.Folds[i] = w.folds(o.Growth)
	}
}

// checkSomeRan refuses a sweep all of whose settings failed.
func (s Sweep) checkSomeRan(all *Part) error {
	if len(all.Failures) < len(all.Scores) {
		return nil
	}
	first, err := s.Grid.Entry(0)
	return cmp.Or(err, fmt.Errorf("every setting failed; %s: %s", first.Label, all.Failures[0].Reason))
}
