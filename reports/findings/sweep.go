package findings

import (
	"math"

	"example.com/backtest/research"
)

// Sweep is what a sweep shows.
type Sweep struct {
	// Ranked is false if no setting has a criterion: each lost everything, or lacks the measure.
	Ranked bool
	// Ties counts the other settings with the winner's criterion.
	Ties int
	// Ahead counts the settings that ended ahead of the benchmark, and Ruined those that lost everything.
	Ahead, Ruined int
	Lead          Lead
	// Measure sets the winner against the benchmark by the ranking's measure. It is nil if that is wealth, or if one
	// of the two lacks the measure.
	Measure *Standing
	// WalkForward sets the walk-forward against the benchmark over the same periods, if there is one.
	WalkForward *Lead
	// Risk is as in [Run].
	Risk *Risk
	// OtherPasses reports that the winner's lead is not significant, but that of another setting is, and that
	// this setting ended ahead of the benchmark.
	OtherPasses bool
	// Dissent lists the tests that disagree with a verdict of [Luck] or [MoreThanLuck].
	Dissent []Test
}

// A Test is a second opinion on a sweep's winner.
type Test int

// The tests. Each passes as its comment says.
const (
	DeflatedSharpe Test = iota // at least 1 less the significance
	Overfitting                // PBO under a half
	WalkForward                // ahead of the benchmark
)

// OfSweep judges a sweep.
func OfSweep(r *research.Result) Sweep {
	best, v := r.Criterion(r.Winner), r.Validation
	f := Sweep{Ranked: !math.IsInf(best, -1)}
	for setting := range r.Scores {
		if r.Failure(setting) != "" {
			continue
		}
		logWealth := r.Scores[setting].LogWealth
		if Compare(logWealth, r.Benchmark.LogWealth) == Ahead {
			f.Ahead++
		}
		if Ruined(logWealth) {
			f.Ruined++
		}
		if setting != r.Winner && Compare(r.Criterion(setting), best) == Level {
			f.Ties++
		}
	}
	pValue := math.NaN()
	if v != nil {
		pValue = v.WinnerPValue
		f.OtherPasses = pValue >= research.Significance && v.SPAPValue < research.Significance &&
			Compare(r.Scores[v.MostSignificant].LogWealth, r.Benchmark.LogWealth) == Ahead
	}
	f.Lead = newLead(r.Scores[r.Winner].LogWealth, pValue, r.Benchmark, EqualWeightsOf(r.EqualWeights, r.Benchmark, r.Rules))
	if r.WinnerInDetail != nil {
		f.Risk = newRisk(r.WinnerInDetail, r.Benchmark, r.Unlevered, r.Rules, r.Basis, len(r.Scores))
	}
	f.Lead.Verdict = f.Risk.qualify(f.Lead.Verdict)
	f.Dissent = dissent(r, f.Lead.Verdict)
	if f.Ranked && !r.RankBy.IsWealth() && r.RankBy != research.ByDeflatedSharpe {
		if benchmark := r.RankBy.Criterion(new(r.FiguresOf(r.Benchmark))); !math.IsInf(benchmark, -1) {
			f.Measure = new(Compare(best, benchmark))
		}
	}
	if w := r.WalkForward; w != nil {
		f.WalkForward = new(newLead(w.Account.LogWealth, research.LeadPValue(w.Account.Growth, w.Benchmark.Growth), w.Benchmark, nil))
	}
	return f
}

// dissent returns the tests that disagree with a verdict. A test without a result does not. Only the deflated Sharpe
// ratio can dispute a verdict of luck: PBO never looks at the benchmark, and a walk-forward is often ahead by chance.
func dissent(r *research.Result, verdict Verdict) (tests []Test) {
	const confidence = 1 - research.Significance
	deflated := r.DeflatedSharpe(r.Winner)
	if verdict == MoreThanLuck && deflated < confidence || verdict == Luck && deflated >= confidence {
		tests = append(tests, DeflatedSharpe)
	}
	if verdict != MoreThanLuck {
		return tests
	}
	if r.Validation.PBO >= 0.5 {
		tests = append(tests, Overfitting)
	}
	if Compare(r.WalkForward.Account.LogWealth, r.WalkForward.Benchmark.LogWealth) != Ahead {
		tests = append(tests, WalkForward)
	}
	return tests
}
