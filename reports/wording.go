package reports

import (
	"fmt"
	"strconv"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/research"
)

// basisPoints returns a fee as it was typed, without the rounding of its conversion.
func basisPoints(fee float64) string { return shortDecimal(fee * 1e4) }

func shortDecimal(x float64) string { return strconv.FormatFloat(x, 'g', 10, 64) }

func figure(display metrics.Display, x float64) string { return display.Text(metrics.NumberOf(x)) }

// apart returns two different figures, with as many digits as it takes to tell them apart.
func apart(display metrics.Display, a, b metrics.Number) (string, string) {
	first, second := display.Text(a), display.Text(b)
	for digits := 4; first == second && digits <= 17; digits++ {
		if !a.Fits() {
			return a.String(), b.String()
		}
		first, second = fmt.Sprintf("%#.*g", digits, a.Float()), fmt.Sprintf("%#.*g", digits, b.Float())
	}
	return first, second
}

// wealths returns two wealths, which read alike only if they are level.
func wealths(a, b metrics.Number) (string, string) {
	if findings.Compare(a.Log(), b.Log()) == findings.Level {
		return metrics.Wealth.Text(a), metrics.Wealth.Text(a)
	}
	return apart(metrics.Wealth, a, b)
}

// pValueText never rounds a p-value to the significance level.
func pValueText(p float64) string {
	own, _ := apart(metrics.Probability, metrics.NumberOf(p), metrics.NumberOf(research.Significance))
	return own
}

// An account is a label, printable, and its final wealth.
type account struct {
	label  string
	wealth metrics.Number
}

func (a account) ruined() bool { return findings.Ruined(a.wealth.Log()) }

// turned is the predicate "turned 1 into 2.000".
func (a account) turned(wealth string) string {
	if a.ruined() {
		return "lost everything"
	}
	return "turned 1 into " + wealth
}

// against is a predicate that gives both accounts' wealth.
func (a account) against(benchmark account) string {
	own, other := wealths(a.wealth, benchmark.wealth)
	switch standing := findings.Compare(a.wealth.Log(), benchmark.wealth.Log()); {
	case standing == findings.Level:
		return fmt.Sprintf("%s, as did %s", a.turned(own), benchmark.label)
	case a.ruined() || benchmark.ruined():
		return fmt.Sprintf("%s, while %s %s", a.turned(own), benchmark.label, benchmark.turned(other))
	case standing == findings.Behind:
		return fmt.Sprintf("%s, behind %s at %s", a.turned(own), benchmark.label, other)
	}
	return fmt.Sprintf("%s, against %s for %s", a.turned(own), other, benchmark.label)
}

// describeEqualWeights says how much of the winner's lead crp has too.
func describeEqualWeights(e *findings.EqualWeights, winner account, rules engine.Rules) string {
	label := text.Printable(e.Outcome.Label)
	if label == winner.label && e.ToWinner == findings.Level {
		if rules.HasLimits() {
			return label + " learns nothing: it only keeps as near to equal weights as the limits allow."
		}
		return label + " learns nothing: it only keeps equal weights."
	}
	wealth, _ := wealths(metrics.Compound(e.Outcome.Growth), winner.wealth)
	share := "has " + figure(metrics.Percent, e.Share) + " of that lead in log wealth"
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
