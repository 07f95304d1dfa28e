package runinfo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/internal/wording"
)

// MostLimitsNamed is how many limits a sentence or a table names. binding.csv has them all.
const MostLimitsNamed = 8

// describeLimitsAndImpact returns a sentence each for the limits, the members and the market impact, if the rules have them.
func describeLimitsAndImpact(rules engine.Rules) (sentences []string) {
	var limits []string
	if rules.MaxWeight > 0 {
		limit := "at most " + wording.Percent(rules.MaxWeight) + " in one asset"
		if len(rules.FeeFree) > 0 {
			limit += " other than cash"
		}
		limits = append(limits, limit)
	}
	for _, limit := range rules.Limits[:min(len(rules.Limits), MostLimitsNamed)] {
		limits = append(limits, wording.Percent(limit.Min)+" to "+wording.Percent(limit.Max)+" in "+text.Name(limit.Name))
	}
	if more := len(rules.Limits) - MostLimitsNamed; more > 0 {
		limits = append(limits, text.Count(more, "more limit")+" on weights")
	}
	if rules.Band > 0 {
		limits = append(limits, "no trade within "+wording.Percent(rules.Band)+" of the target")
	}
	if rules.MaxTurnover > 0 {
		limits = append(limits, "a turnover of at most "+wording.Percent(rules.MaxTurnover)+" a trade")
	}
	if limits != nil {
		sentences = append(sentences, "Limits: "+strings.Join(limits, ", ")+".")
	}
	if rules.Members != nil {
		sentences = append(sentences, "An asset is held only while it is a member.")
	}
	if rules.Impact > 0 {
		sentences = append(sentences, fmt.Sprintf("Market impact with a coefficient of %s, on an account that starts at %s.",
			wording.ShortDecimal(rules.Impact), wording.Figure(metrics.Money, rules.AUM)))
	}
	return sentences
}

// Costs names what trading costs.
func (r *Info) Costs() string {
	if r.Result.Rules.Impact > 0 {
		return "fees and impact"
	}
	return "fees"
}

func (r *Info) termsAndCircumstances() string {
	return strings.Join(append([]string{r.DescribeTerms()}, r.Circumstances()...), " ")
}

// DescribeTerms gives the fees, the schedule, the delay, the risk-free rate, the exposure and the limits.
func (r *Info) DescribeTerms() string {
	rules := r.Result.Rules
	fees := "No fees"
	switch {
	case rules.HasFees() && len(rules.AssetFees) > 0:
		fees = "Fees set by asset"
	case rules.HasFees():
		fees = "A fee of " + wording.BasisPoints(rules.Fee) + " bp on each buy and sell"
	}
	schedule := "trading " + rules.Schedule.String()
	if periods, err := strconv.Atoi(rules.Schedule.String()); err == nil {
		schedule = "trading every " + strings.TrimPrefix(text.Count(periods, "period"), "1 ")
	}
	delay := "no delay"
	if rules.Delay > 0 {
		delay = "a delay of " + text.Count(rules.Delay, "period")
	}
	terms := []string{fees, schedule, delay}
	if r.Result.Market.RiskFree != nil {
		terms = append(terms, "risk-free rates from a file")
	} else if r.RiskFree != 0 {
		terms = append(terms, "a risk-free rate of "+wording.Percent(r.RiskFree)+" a year")
	}
	trading := []string{strings.Join(terms, ", ") + "."}
	return strings.Join(slices.Concat(trading, describeLeverage(rules), r.describeMargin(), describeLimitsAndImpact(rules)), " ")
}
