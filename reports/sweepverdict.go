package reports

import (
	"fmt"
	"math"

	"example.com/backtest/metrics"
	"example.com/backtest/research"
)

func (r *SweepReport) headline() string {
	found := r.sweep.Result
	winner, settings := Printable(r.sweep.Label(found.Winner)), count(len(found.Scores), "setting")
	switch {
	case found.Validation == nil:
		return fmt.Sprintf("%s has the best Sharpe ratio of %s, and has not been tested for luck.", winner, settings)
	case found.Validation.Lucky():
		return fmt.Sprintf("%s is the best of %s, and luck could explain it.", winner, settings)
	case found.Validation.WinnerPValue >= research.Significance:
		return fmt.Sprintf("%s has the best Sharpe ratio of %s, but it is %s whose lead over buy-and-hold is more than luck.",
			winner, settings, Printable(r.sweep.Label(found.Validation.Leader)))
	}
	return fmt.Sprintf("%s is the best of %s, and its lead over buy-and-hold is more than luck.", winner, settings)
}

// evidence returns each test in plain words.
func (r *SweepReport) evidence() (sentences []string) {
	found, v := r.sweep.Result, r.sweep.Result.Validation
	figure := func(display metrics.Display, x float64) string { return display.Text(metrics.NumberOf(x)) }
	if v != nil {
		sentences = append(sentences, fmt.Sprintf("The best lead over buy-and-hold has the p-value %s. Luck is ruled out under %g.",
			figure(metrics.Probability, v.SPAPValue), research.Significance))
	}
	if deflated := found.DeflatedSharpe(found.Winner); !math.IsNaN(deflated) {
		sentences = append(sentences, fmt.Sprintf("Without skill the best Sharpe ratio would be about %s. The winner's is %s, and truly above that with probability %s.",
			figure(metrics.Decimal, found.LuckySharpe), figure(metrics.Decimal, found.Scores[found.Winner].Sharpe), figure(metrics.Probability, deflated)))
	}
	if v == nil {
		return sentences
	}
	if !math.IsNaN(v.PBO) {
		sentences = append(sentences, fmt.Sprintf("The best setting in one half of the history is below the median in the other half %s of the time.", figure(metrics.Percent, v.PBO)))
	}
	return append(sentences, fmt.Sprintf("Following the best setting so far turned 1 into %s, against %s for buy-and-hold.",
		metrics.Wealth.Text(metrics.Exp(v.WalkForward.LogWealth)), metrics.Wealth.Text(metrics.Exp(found.BuyAndHold.LogWealth))))
}
