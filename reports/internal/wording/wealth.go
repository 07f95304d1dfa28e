package wording

import (
	"fmt"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
)

// Wealths returns two wealths, whose texts are the same only if the wealths are level.
func Wealths(a, b metrics.Number) (string, string) {
	if findings.Compare(a.Log(), b.Log()) == findings.Level {
		return metrics.Wealth.Text(a), metrics.Wealth.Text(a)
	}
	return Apart(metrics.Wealth, a, b)
}

// A FinalWealth is what a strategy turned 1 into. Its label is printable.
type FinalWealth struct {
	Label  string
	Wealth metrics.Number
}

// Ruined reports whether the strategy lost everything.
func (f FinalWealth) Ruined() bool { return findings.Ruined(f.Wealth.Log()) }

// Alone returns a predicate such as "turned 1 into 2.000".
func (f FinalWealth) Alone() string { return f.turned(metrics.Wealth.Text(f.Wealth)) }

func (f FinalWealth) turned(wealth string) string {
	if f.Ruined() {
		return "lost everything"
	}
	return "turned 1 into " + wealth
}

// Against returns a predicate such as "turned 1 into 2.000, against 1.500 for bah".
func (f FinalWealth) Against(benchmark FinalWealth) string {
	own, other := Wealths(f.Wealth, benchmark.Wealth)
	switch standing := findings.Compare(f.Wealth.Log(), benchmark.Wealth.Log()); {
	case standing == findings.Level:
		return fmt.Sprintf("%s, as did %s", f.turned(own), benchmark.Label)
	case f.Ruined() || benchmark.Ruined():
		return fmt.Sprintf("%s, while %s %s", f.turned(own), benchmark.Label, benchmark.turned(other))
	case standing == findings.Behind:
		return fmt.Sprintf("%s, behind %s at %s", f.turned(own), benchmark.Label, other)
	}
	return fmt.Sprintf("%s, against %s for %s", f.turned(own), other, benchmark.Label)
}

// DescribeEqualWeights says how much of the winner's lead crp has too.
func DescribeEqualWeights(e *findings.EqualWeights, winner FinalWealth, rules engine.Rules) string {
	label := text.Printable(e.Outcome.Label)
	if label == winner.Label && e.ToWinner == findings.Level {
		if rules.HasLimits() {
			return label + " learns nothing: it only keeps as near to equal weights as the limits allow."
		}
		return label + " learns nothing: it only keeps equal weights."
	}
	wealth, _ := Wealths(metrics.Compound(e.Outcome.Growth), winner.Wealth)
	share := "has " + Figure(metrics.Percent, e.Share) + " of that lead in log wealth"
	switch {
	case e.ToWinner == findings.Ahead:
		share = "has all of that lead and more"
	case e.ToWinner == findings.Level:
		share = "has all of that lead"
	case e.ToBenchmark != findings.Ahead:
		share = "has none of that lead"
	}
	return fmt.Sprintf("%s, which learns nothing, %s: it ends at %s.", label, share, wealth)
}
