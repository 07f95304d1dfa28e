package wording

import (
	"fmt"
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/research"
)

// ExposureDoubt is what a verdict of [findings.CouldBeExposure] says of a lead.
const ExposureDoubt = "could come from leverage or exposure to the market, and not from skill"

// RiskCaveat returns a space and a sentence to follow the headline of a winner that is ahead, if its risk explains that
// lead. Otherwise, and for a nil risk, it returns nothing.
func RiskCaveat(r *findings.Risk) string {
	switch {
	case r == nil || !r.TakesLead():
		return ""
	case r.SharpeStanding != findings.Ahead:
		return " By the Sharpe ratio it has no lead."
	}
	return " It earned no more than its beta alone would have."
}

// UnleveredMarket names what alpha and beta refer to where the benchmark is cash, given the label of that outcome.
func UnleveredMarket(label string) string {
	if label == engine.MarketLabel {
		return "the unlevered market"
	}
	return "the unlevered market (" + text.Printable(label) + ")"
}

// DescribeSharpe sets the winner's Sharpe ratio and volatility beside the benchmark's. The labels are printable.
func DescribeSharpe(r *findings.Risk, winner, benchmark string, tried int) string {
	if math.IsNaN(r.Winner.Sharpe) {
		return winner + " has no Sharpe ratio, as its returns above the risk-free rate never vary."
	}
	own, other := Figures(metrics.Decimal, r.Winner.Sharpe, r.Benchmark.Sharpe)
	sentence := fmt.Sprintf("%s has a Sharpe ratio of %s at a volatility of %s", winner, own, Figure(metrics.Percent, r.Winner.Volatility))
	if math.IsNaN(r.Benchmark.Sharpe) {
		return sentence + ", while " + benchmark + " takes no risk."
	}
	sentence += fmt.Sprintf(", against %s at %s for %s", other, Figure(metrics.Percent, r.Benchmark.Volatility), benchmark)
	switch {
	case r.SharpeStanding != findings.Ahead:
		return sentence + ": it earned no more for each unit of risk."
	case r.Winner.Sharpe <= 0:
		return sentence + ". That lead is not tested: more volatility alone raises a negative Sharpe ratio."
	case math.IsNaN(r.SharpePValue):
		return sentence + "."
	}
	return sentence + ". That lead " + describeLuck(r.SharpePValue, tried) + "."
}

// DescribeAlpha returns a sentence on what exposure to the market explains, or none if alpha is not defined.
func DescribeAlpha(r *findings.Risk, winner string, isUnlevered bool, tried int) []string {
	if math.IsNaN(r.Alpha) {
		return nil
	}
	market := text.Printable(r.Market.Label)
	if isUnlevered {
		market = UnleveredMarket(r.Market.Label)
	}
	sentence := fmt.Sprintf("Against %s, %s has a beta of %s and an alpha of %s a year",
		market, winner, Figure(metrics.Decimal, r.Beta), Figure(metrics.Percent, r.Alpha))
	switch {
	case !r.HasAlpha():
		sentence += ", so nothing is left for skill to explain"
	case !math.IsNaN(r.AlphaPValue):
		sentence += ", which " + describeLuck(r.AlphaPValue, tried)
	}
	return []string{sentence + "."}
}

func describeLuck(pValue float64, tried int) string {
	verdict := "could be luck"
	if pValue < research.Significance {
		verdict = "is unlikely to be luck"
	}
	if tried == 1 {
		return fmt.Sprintf("%s (one-sided p-value %s)", verdict, PValue(pValue))
	}
	return fmt.Sprintf("%s (one-sided p-value %s, allowing for %s)", verdict, PValue(pValue), text.Count(tried, "trial"))
}
