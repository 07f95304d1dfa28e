package regretreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/lab"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
)

// rateWords completes "Regret ...", where T is the number of rounds.
var rateWords = map[lab.Rate]string{
	lab.Falling:     "falls as T grows",
	lab.Flat:        "hardly grows with T",
	lab.Logarithmic: "grows about like the logarithm of T",
	lab.UnderRoot:   "grows more slowly than the square root of T",
	lab.Root:        "grows about like the square root of T",
	lab.OverRoot:    "grows faster than the square root of T",
	lab.Linear:      "grows about in proportion to T",
	lab.OverLinear:  "grows faster than T",
}

func (r *Report) headline() string { return r.describeRates() + r.describeBounds() }

// describeRates groups the strategies by how their regret grows, from the slowest.
func (r *Report) describeRates() string {
	var parts []string
	for rate := lab.Falling; rate <= lab.OverLinear; rate++ {
		if labels := r.labelsWhere(func(c lab.Curve) bool { return r.result.RateOf(c) == rate }); labels != nil {
			parts = append(parts, rateWords[rate]+" for "+text.And(labels))
		}
	}
	if parts == nil {
		return "How regret grows cannot be told: that takes two horizons, and finite regrets above zero."
	}
	return "Over T rounds, regret " + strings.Join(parts, "; it ") + "."
}

func (r *Report) labelsWhere(passes func(lab.Curve) bool) (labels []string) {
	for _, c := range r.result.Curves {
		if passes(c) {
			labels = append(labels, c.Label)
		}
	}
	return labels
}

// describeBounds says whether the mean regrets kept within their mean bounds, if there are any.
func (r *Report) describeBounds() string {
	where := func(passes func(lab.Point) bool) []string {
		return r.labelsWhere(func(c lab.Curve) bool { return slices.ContainsFunc(c.Points, passes) })
	}
	bounded := where(func(p lab.Point) bool { return !math.IsNaN(p.Bound) })
	broken := where(func(p lab.Point) bool { return findings.Compare(p.Regret, p.Bound) == findings.Ahead })
	switch {
	case broken != nil:
		return " The mean regret went above its bound for " + text.And(broken) + "."
	case bounded == nil:
		return ""
	case len(bounded) < len(r.result.Curves):
		return " The bound that theory gives held for " + text.And(bounded) + "; the rest have none."
	}
	return " Every bound that theory gives held."
}

func finalRegret(c lab.Curve) float64 { return c.Points[len(c.Points)-1].Regret }

// byFinalRegret returns the curves from the lowest regret at the longest horizon.
func (r *Report) byFinalRegret() []lab.Curve {
	return slices.SortedStableFunc(slices.Values(r.result.Curves), func(a, b lab.Curve) int {
		return cmp.Compare(finalRegret(a), finalRegret(b))
	})
}

// describeLowest names the strategies with the lowest regret at the longest horizon, if there are several to compare.
func (r *Report) describeLowest() []string {
	e := r.result
	if len(e.Curves) < 2 {
		return nil
	}
	lowest := finalRegret(r.byFinalRegret()[0])
	labels := r.labelsWhere(func(c lab.Curve) bool { return findings.Compare(finalRegret(c), lowest) == findings.Level })
	return []string{fmt.Sprintf("After %s the lowest mean regret is %s, that of %s.",
		text.Count(e.Horizons[len(e.Horizons)-1], "round"), wording.Figure(metrics.Significant, lowest), text.And(labels))}
}

func (r *Report) evidence() []string {
	e := r.result
	sentences := r.describeLowest()
	if e.Model.Lesson != "" && e.Switches == e.Model.Switches {
		sentences = append(sentences, "What theory expects: "+e.Model.Lesson)
	}
	if exponent := e.LogExponent(); !math.IsNaN(exponent) {
		sentences = append(sentences, fmt.Sprintf("An exponent of x means that regret grows like T to the power x. "+
			"Over these horizons T itself has 1, its square root 0.5, and its logarithm about %.2f. "+
			"Under 1, the regret per round falls.", exponent))
	}
	var missing wording.MissingBounds
	for _, row := range r.summary.Rows {
		if row.NoBound != "" {
			missing.Add(row.NoBound, row.Label)
		}
	}
	return append(sentences, missing.Sentences()...)
}
