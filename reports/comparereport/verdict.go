package comparereport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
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
	return strings.Join(r.describeTerms(), " ") + " Scored: " + describeEach(sets, func(d *DataSet) string { return d.run.Span }) + "."
}

// describeEach gives some fact about each data set, or just once if several all share it.
func describeEach(sets []*DataSet, fact func(*DataSet) string) string {
	var parts []string
	isShared := len(sets) > 1
	for _, d := range sets {
		parts = append(parts, text.Printable(d.Name)+", "+fact(d))
		isShared = isShared && fact(d) == fact(sets[0])
	}
	if isShared {
		return fact(sets[0])
	}
	return strings.Join(parts, "; ")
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
	if r.DataSets[0].run.HasUnlevered {
		sentence += " Alpha and beta refer to the unlevered market."
	}
	return sentence
}

// leaders returns the places that share the best mean rank.
func (r *Report) leaders() []findings.Place {
	places := r.Found.Places
	return slices.DeleteFunc(slices.Clone(places), func(p findings.Place) bool { return p.MeanRank > places[0].MeanRank })
}

func (r *Report) leaderLabels() []string { return r.labelsOf(r.leaders()) }

func (r *Report) labelsOf(places []findings.Place) (labels []string) {
	for _, p := range places {
		labels = append(labels, r.Ranked[p.Strategy])
	}
	return labels
}

// leaks says on which data set a signal first seems to have the future in it, or is empty.
func (r *Report) leaks() string {
	for _, d := range r.DataSets {
		if d.run.Leaks != "" {
			return "On " + text.Printable(d.Name) + ": " + d.run.Leaks
		}
	}
	return ""
}

func (r *Report) headline() string {
	switch leaks := r.leaks(); {
	case len(r.Ranked) < 2:
		return strings.TrimSpace(leaks + " Nothing is ranked: that takes two strategies that are traded on every data set.")
	case leaks != "": // no test means anything then
		return leaks + " " + r.describeLeaders()
	}
	return r.describeLeaders() + " " + r.judgement() + r.lossesToBenchmarks()
}

func (r *Report) describeLeaders() string {
	leaders, strategies, measure := r.leaders(), text.Count(len(r.Ranked), "strategy"), wording.MeasureName(r.RankBy)
	switch len(leaders) {
	case 1:
		return fmt.Sprintf("%s ranks best of %s by %s, and is first on %d of %s.",
			r.label(leaders[0].Strategy), strategies, measure, leaders[0].Wins, text.Count(len(r.DataSets), "data set"))
	case len(r.Ranked):
		return fmt.Sprintf("The %s have the same mean rank by %s on %s.", strategies, measure, text.Count(len(r.DataSets), "data set"))
	}
	return fmt.Sprintf("%s tie for the best rank of %s by %s on %s.",
		text.And(r.leaderLabels()), strategies, measure, text.Count(len(r.DataSets), "data set"))
}

// evidence returns each test in plain words, and then what was left out of them.
func (r *Report) evidence() (sentences []string) {
	if len(r.Ranked) >= 2 && r.leaks() == "" {
		sentences = slices.Concat(r.describePairs(), r.describePower(), []string{r.describeFriedman()}, r.describeRisk())
		if len(r.DataSets) > 1 {
			sentences = append(sentences, "The tests assume independent data sets. Those that share years or assets are not independent.")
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
	sentences = append(sentences, r.DataSets[0].run.NotRerun...)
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
