// Package findings judges a finished run, sweep or comparison. Its findings are data, which the reports put into words.
package findings

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/research"
)

// A Standing is how one account ended beside another.
type Standing int

// The standings. Two accounts that lost everything are level.
const (
	Behind Standing = iota - 1
	Level
	Ahead
)

// levelWithin is the difference in log wealth that is put down to rounding.
const levelWithin = 1e-9

// Compare returns the standing of one log wealth beside another.
func Compare(logWealth, other float64) Standing {
	switch {
	case logWealth > other+levelWithin:
		return Ahead
	case logWealth < other-levelWithin:
		return Behind
	}
	return Level
}

// Ruined reports whether a log wealth is that of a total loss.
func Ruined(logWealth float64) bool { return math.IsInf(logWealth, -1) }

// A Verdict says what a winner's lead over the benchmark amounts to.
type Verdict int

// The verdicts. The first that applies is given.
const (
	NoLead          Verdict = iota
	BenchmarkRuined         // one event is no sample to test
	LostLess                // ahead, but below the starting wealth
	Untested
	Luck
	CouldBeExposure // significant, but not after allowing for [Risk]
	MoreThanLuck
)

// A Lead sets a winner against the benchmark.
type Lead struct {
	Standing Standing
	Verdict  Verdict
	// LogWealth is the winner's less the benchmark's.
	LogWealth float64
	// PValue is that of the hypothesis that the winner has no true lead, allowing for all that it was
	// chosen from. It is NaN if that was not tested.
	PValue float64
	// EqualWeights is nil unless the winner has a finite lead, and [EqualWeightsOf] gives crp.
	EqualWeights *EqualWeights
}

// EqualWeights is how much of a lead needed no learning.
type EqualWeights struct {
	Outcome *engine.Outcome
	// Share is crp's lead divided by the winner's lead, both in log wealth over the benchmark.
	Share                 float64
	ToBenchmark, ToWinner Standing
}

// EqualWeightsOf returns crp if there is something to learn from it. That is not so if crp is the benchmark, or if the
// sides are equal, so that it holds nothing.
func EqualWeightsOf(crp, benchmark *engine.Outcome, rules engine.Rules) *engine.Outcome {
	if crp == nil || crp.Label == benchmark.Label && !benchmark.Reference || rules.Sides().IsNeutral() {
		return nil
	}
	return crp
}

func verdictOf(pValue float64) Verdict {
	switch {
	case math.IsNaN(pValue):
		return Untested
	case pValue < research.Significance:
		return MoreThanLuck
	}
	return Luck
}

func newLead(logWealth, pValue float64, benchmark, crp *engine.Outcome) Lead {
	l := Lead{Standing: Compare(logWealth, benchmark.LogWealth), LogWealth: logWealth - benchmark.LogWealth, PValue: pValue}
	switch {
	case l.Standing != Ahead:
		return l
	case Ruined(benchmark.LogWealth):
		l.Verdict = BenchmarkRuined
		return l
	case Compare(logWealth, 0) == Behind:
		l.Verdict = LostLess
	default:
		l.Verdict = verdictOf(pValue)
	}
	if crp != nil {
		l.EqualWeights = &EqualWeights{
			Outcome: crp, Share: (crp.LogWealth - benchmark.LogWealth) / l.LogWealth,
			ToBenchmark: Compare(crp.LogWealth, benchmark.LogWealth), ToWinner: Compare(crp.LogWealth, logWealth),
		}
	}
	return l
}
