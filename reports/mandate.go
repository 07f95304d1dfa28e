package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/table"
)

// mostLimitsNamed is how many limits a sentence or a table names. binding.csv has them all.
const mostLimitsNamed = 8

func share(x float64) string { return shortDecimal(100*x) + "%" }

// describeMandate returns a sentence for each kind of term that the rules have.
func describeMandate(rules engine.Rules) (sentences []string) {
	var limits []string
	if rules.MaxWeight > 0 {
		limits = append(limits, "at most "+share(rules.MaxWeight)+" in one asset"+strings.Repeat(" other than cash", min(len(rules.FeeFree), 1)))
	}
	for _, limit := range rules.Limits[:min(len(rules.Limits), mostLimitsNamed)] {
		limits = append(limits, fmt.Sprintf("%s to %s in %s", share(limit.Min), share(limit.Max), text.Name(limit.Name)))
	}
	if more := len(rules.Limits) - mostLimitsNamed; more > 0 {
		limits = append(limits, text.Count(more, "more limit")+" on weights")
	}
	if rules.Band > 0 {
		limits = append(limits, "no trade within "+share(rules.Band)+" of the target")
	}
	if rules.MaxTurnover > 0 {
		limits = append(limits, "a turnover of at most "+share(rules.MaxTurnover)+" a trade")
	}
	if limits != nil {
		sentences = append(sentences, "Limits: "+strings.Join(limits, ", ")+".")
	}
	if rules.Members != nil {
		sentences = append(sentences, "An asset is held only while it is a member.")
	}
	if rules.Impact > 0 {
		sentences = append(sentences, fmt.Sprintf("Market impact with a coefficient of %s, on an account that starts at %s.", shortDecimal(rules.Impact), figure(metrics.Money, rules.AUM)))
	}
	return sentences
}

// costs names what trading costs.
func (r *runInfo) costs() string {
	if r.result.Rules.Impact > 0 {
		return "fees and impact"
	}
	return "fees"
}

// describeBindings says how often an outcome's limits were binding, the most often first.
func describeBindings(o *engine.Outcome) []string {
	if o == nil || len(o.Detail.Bindings) == 0 || !(o.Detail.Bindings[0].Share >= 0) {
		return nil
	}
	bindings := slices.Clone(o.Detail.Bindings)
	slices.SortStableFunc(bindings, func(a, b engine.Binding) int { return cmp.Compare(b.Share, a.Share) })
	var parts []string
	for _, b := range bindings[:min(len(bindings), mostLimitsNamed)] {
		parts = append(parts, text.Name(b.Limit)+" "+figure(metrics.Percent, b.Share))
	}
	if more := len(bindings) - mostLimitsNamed; more > 0 {
		parts = append(parts, "and "+text.Count(more, "other")+" no more often")
	}
	return []string{fmt.Sprintf("Of the orders of %s, the share at which each limit was binding: %s.", text.Printable(o.Label), strings.Join(parts, ", "))}
}

func writeBindings(out io.Writer, outcomes ...*engine.Outcome) error {
	w := table.NewCSV(out, "strategy", "limit", "share")
	for _, o := range outcomes {
		for _, b := range o.Detail.Bindings {
			w.Text(o.Label, b.Limit)
			w.Float(b.Share)
			w.EndRow()
		}
	}
	return w.Flush()
}
