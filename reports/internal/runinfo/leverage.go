package runinfo

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/internal/wording"
)

// describeLeverage gives the exposure and the borrow fee, if the rules have short sales or leverage.
func describeLeverage(rules engine.Rules) []string {
	if !rules.HasLeverage() {
		return nil
	}
	sides := rules.Sides()
	long := "Positions of up to " + wording.Percent(sides.Long) + " long"
	if sides.Short == 0 {
		return []string{long + ", and none short."}
	}
	sentences := []string{long + " and " + wording.Percent(sides.Short) + " short."}
	switch {
	case !rules.HasBorrowFees():
		sentences = append(sentences, "Shorting is free.")
	case len(rules.AssetBorrowFees) > 0:
		sentences = append(sentences, "Borrow fees are set by asset.")
	default:
		sentences = append(sentences, "Short positions pay a borrow fee of "+wording.Percent(rules.BorrowFee)+" a year.")
	}
	return sentences
}

// describeMargin says what borrowed cash costs, if there is a spread or the exposure lets a target borrow.
func (r *Info) describeMargin() []string {
	rules := r.Result.Rules
	mostNet := rules.Sides().Net()
	if slices.Contains(r.Result.Market.Assets, data.CashAsset) { // the short side may then be left empty
		mostNet = rules.Sides().Long
	}
	switch {
	case !rules.HasLeverage():
		return nil
	case rules.MarginSpread > 0:
		return []string{"Borrowed cash costs " + wording.Percent(rules.MarginSpread) + " a year over the risk-free rate."}
	case mostNet <= 1+1e-9:
		return nil
	case r.Result.Market.RiskFree != nil || r.RiskFree != 0:
		return []string{"Borrowed cash costs only the risk-free rate."}
	}
	return []string{"Borrowing cash is free."}
}

// Paid returns what an account paid to borrow, given its logarithm. Weights that add up to 1 can leave a debt of the
// size of their rounding, so a sum under 1e-12 of the account's highest wealth is 0.
func Paid(o *engine.Outcome, logPaid float64) metrics.Number {
	logWealth, highest := 0.0, 0.0
	for _, growth := range o.Growth {
		logWealth += math.Log(growth)
		highest = max(highest, logWealth)
	}
	if logPaid < highest+math.Log(1e-12) {
		return metrics.NumberOf(0)
	}
	return metrics.Exp(logPaid)
}

// DescribeBorrowing gives an account's exposure and what it paid to borrow. It says nothing of a long-only account, or of nil.
func DescribeBorrowing(o *engine.Outcome) []string {
	if o == nil || o.Detail.Leverage == nil {
		return nil
	}
	l := o.Detail.Leverage
	var costs []string
	addCost := func(logPaid float64, purpose string) {
		if paid := Paid(o, logPaid); paid.Float() > 0 {
			costs = append(costs, metrics.Wealth.Text(paid)+" "+purpose)
		}
	}
	addCost(l.LogBorrowPaid, "in borrow fees")
	addCost(l.LogInterestPaid, "in interest")
	paid := "It paid nothing to borrow."
	if costs != nil {
		paid = "From a starting wealth of 1, it paid " + strings.Join(costs, " and ") + "."
	}
	return []string{fmt.Sprintf("The mean exposure of %s was %s net and %s gross, and its gross exposure reached %s. %s",
		text.Printable(o.Label), wording.Figure(metrics.Percent, l.MeanNet), wording.Figure(metrics.Percent, l.MeanGross),
		wording.Figure(metrics.Percent, l.MaxGross), paid)}
}

// RuinedAt names the close that ends the period in which an account lost everything. It is empty if there is none.
func (r *Info) RuinedAt(o *engine.Outcome) string {
	period := slices.Index(o.Growth, 0)
	if period < 0 {
		return ""
	}
	return r.CloseName(r.Opening + period + 1)
}

// DescribeRuins says when the first few of some accounts lost everything, if any did. An account may be nil.
func (r *Info) DescribeRuins(outcomes ...*engine.Outcome) []string {
	const mostNamed = 6
	ruined := slices.DeleteFunc(slices.Clone(outcomes), func(o *engine.Outcome) bool { return o == nil || r.RuinedAt(o) == "" })
	if len(ruined) == 0 {
		return nil
	}
	slices.SortStableFunc(ruined, func(a, b *engine.Outcome) int {
		return cmp.Compare(slices.Index(a.Growth, 0), slices.Index(b.Growth, 0))
	})
	when := " on "
	if r.Result.Market.Times == nil {
		when = " in period "
	}
	parts := []string{text.Printable(ruined[0].Label) + " was ruined" + when + r.RuinedAt(ruined[0])}
	for _, o := range ruined[1:min(len(ruined), mostNamed)] {
		parts = append(parts, text.Printable(o.Label)+when+r.RuinedAt(o))
	}
	if more := len(ruined) - mostNamed; more > 0 {
		parts = append(parts, "and "+text.Count(more, "other")+" no earlier")
	}
	return []string{strings.Join(parts, ", ") + "."}
}
