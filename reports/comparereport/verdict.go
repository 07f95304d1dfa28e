package comparereport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/research"
)

// namesWhere lists the data sets that pass a test.
func (r *Report) namesWhere(passes func(*DataSet) bool) (names []string) {
	for _, d := range r.DataSets {
		if passes(d) {
			names = append(names, d.Name)
		}
	}
	return names
}

func (r *Report) describeData() string {
	return text.Count(len(r.DataSets), "data set") + ": " + text.List(r.namesWhere(func(*DataSet) bool { return true })) + "."
}

// describeTerms gives the terms of trading, and of any tuning.
func (r *Report) describeTerms() []string {
	return append([]string{r.DataSets[0].run.Terms}, r.describeTuning()...)
}

// describeSource gives the terms, and the span that was scored on each of some data sets.
func (r *Report) describeSource(sets []*DataSet) string {
	var spans []string
	for _, d := range sets {
		spans = append(spans, text.Printable(d.Name)+", "+d.run.Span)
	}
	return strings.Join(r.describeTerms(), " ") + " Scored: " + strings.Join(spans, "; ") + "."
}

func (r *Report) describeBenchmarks() string {
	var labels, parts []string
	for _, d := range r.DataSets {
		if !slices.Contains(labels, d.run.Benchmark) {
			labels = append(labels, d.run.Benchmark)
			names := r.namesWhere(func(other *DataSet) bool { return other.run.Benchmark == d.run.Benchmark })
			parts = append(parts, text.Printable(d.run.Benchmark)+" on "+text.List(names))
		}
	}
	if len(labels) == 1 {
		parts[0] = text.Printable(labels[0])
	}
	sentence := "The benchmark is " + strings.Join(parts, "; ") + "."
	if r.DataSets[0].run.AlphaMarket != "" {
		sentence += " Alpha and beta refer to the unlevered market."
	}
	return sentence
}

func (r *Report) headline() string {
	places, measure := r.Found.Places, wording.MeasureName(r.RankBy)
	if len(places) < 2 {
		return "Nothing is ranked: that takes two strategies that are traded on every data set."
	}
	var leaders []string
	for _, p := range places {
		if p.MeanRank == places[0].MeanRank {
			leaders = append(leaders, r.Ranked[p.Strategy])
		}
	}
	strategies, rank := text.Count(len(places), "strategy"), wording.Figure(metrics.Decimal, places[0].MeanRank)
	switch len(leaders) {
	case 1:
		return fmt.Sprintf("%s ranks best of %s by %s: its mean rank is %s, and it is first on %d of %s.",
			r.label(places[0].Strategy), strategies, measure, rank, places[0].Wins, text.Count(len(r.DataSets), "data set"))
	case len(places):
		return fmt.Sprintf("The %s have the same mean rank by %s.", strategies, measure)
	}
	return fmt.Sprintf("Of %s, %d share the best mean rank by %s, %s: %s.", strategies, len(leaders), measure, rank, text.List(leaders))
}

// evidence returns each test in plain words, and then what was left out of them.
func (r *Report) evidence() (sentences []string) {
	if len(r.Ranked) >= 2 {
		sentences = append(sentences, r.describeFriedman(), r.describePairs(), r.describePower())
		sentences = append(sentences, r.describeRisk()...)
		if len(r.DataSets) > 1 {
			sentences = append(sentences, "The tests take the data sets to be independent, which those that share years or assets are not.")
		}
		lacking := r.namesWhere(func(d *DataSet) bool {
			return slices.ContainsFunc(r.Ranked, func(label string) bool {
				return math.IsInf(findings.Criterion(r.RankBy, label, &d.results[label].Figures), -1)
			})
		})
		if lacking != nil {
			sentences = append(sentences, fmt.Sprintf(
				"A strategy that lost everything, or whose %s is not defined, is last; that happens on %s.",
				wording.MeasureName(r.RankBy), text.List(lacking)))
		}
	}
	for _, row := range r.rows[len(r.Ranked):] {
		if !row.Hindsight && !row.Reference {
			traded := r.namesWhere(func(d *DataSet) bool { return d.results[row.Label] != nil && !d.results[row.Label].Reference })
			sentences = append(sentences, text.Printable(row.Label)+" is not ranked, as it was traded only on "+text.List(traded)+".")
		}
	}
	for _, d := range r.DataSets {
		if d.run.Circumstances != nil {
			sentences = append(sentences, text.Printable(d.Name)+": "+strings.Join(d.run.Circumstances, " "))
		}
	}
	return append(sentences, r.describeArbitraryChoices()...)
}

func (r *Report) describeFriedman() string {
	test := r.Found.Friedman
	switch {
	case len(r.DataSets) < 2:
		return "Friedman's test needs more than one data set."
	case math.IsNaN(test.PValue):
		return "The strategies tie on every data set, so Friedman's test has nothing to test."
	}
	verdict := "does not tell the strategies apart"
	if test.PValue < research.Significance {
		verdict = "finds that the strategies do not all rank alike, but not which differ"
	}
	return fmt.Sprintf("Friedman's test %s (statistic %s, approximate p-value %s).",
		verdict, wording.Figure(metrics.Decimal, test.Statistic), wording.PValue(test.PValue))
}

func (r *Report) describePairs() string {
	var better, worse, findings []string
	lowest := 1.0
	for _, p := range r.Found.Pairs {
		if !p.IsRival() {
			continue
		}
		lowest = min(lowest, p.Corrected)
		switch {
		case p.Corrected >= research.Significance:
		case p.Favours > 0:
			better = append(better, r.Ranked[p.Other])
		default:
			worse = append(worse, r.Ranked[p.Other])
		}
	}
	if better != nil {
		findings = append(findings, "better than "+text.List(better))
	}
	if worse != nil {
		findings = append(findings, "worse than "+text.List(worse))
	}
	const test = "Wilcoxon's test, with Holm's correction,"
	if findings == nil {
		return fmt.Sprintf("%s tells %s from no other strategy: its lowest p-value, %s, is not under %g.",
			test, text.Printable(r.Against), wording.PValue(lowest), research.Significance)
	}
	return fmt.Sprintf("%s finds %s %s, at p-values under %g.",
		test, text.Printable(r.Against), strings.Join(findings, ", and "), research.Significance)
}

// describePower gives the lowest p-value that this number of data sets allows.
func (r *Report) describePower() string {
	f := r.Found
	sentence := fmt.Sprintf("On %s, even winning on all gives a p-value of no less than %.3g",
		text.Count(len(r.DataSets), "data set"), f.LeastPValue)
	if f.Rivals > 1 {
		sentence += fmt.Sprintf(", or %.3g when corrected for %s", f.LeastCorrected, text.Count(f.Rivals, "test"))
	}
	if len(r.DataSets) < f.DataSetsNeeded {
		sentence += fmt.Sprintf(". So no result could pass: that takes at least %d data sets", f.DataSetsNeeded)
	}
	return sentence + "."
}
