package comparereport

import (
	"cmp"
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

// rivalsWhere lists the rivals of the tested strategy whose pairs pass a test.
func (r *Report) rivalsWhere(passes func(findings.Pair) bool) (labels []string) {
	for _, p := range r.Found.Pairs {
		if p.IsRival() && passes(p) {
			labels = append(labels, r.Ranked[p.Other])
		}
	}
	return labels
}

func isSignificant(p findings.Pair) bool { return p.Corrected < research.Significance }

// judgement says whether the differences are significant, without a figure of any test.
func (r *Report) judgement() string {
	sets, against := len(r.DataSets), text.Printable(r.Against)
	if needed := r.Found.DataSetsNeeded; sets < needed {
		beaten := r.rivalsWhere(func(p findings.Pair) bool { return p.Wins == sets })
		switch {
		case sets == 1:
			return fmt.Sprintf("One data set cannot rule out luck: a significant result takes %d.",
				needed)
		case beaten != nil:
			return fmt.Sprintf("%s beat %s on all %d, but so few data sets cannot rule out luck: a significant result takes %d.",
				against, text.And(beaten), sets, needed)
		}
		return fmt.Sprintf("With only %d data sets, luck cannot be ruled out: a significant result takes %d.",
			sets, needed)
	}
	var parts []string
	if beaten := r.rivalsWhere(func(p findings.Pair) bool { return isSignificant(p) && p.Favours > 0 }); beaten != nil {
		parts = append(parts, "significantly better than "+text.And(beaten))
	}
	if ahead := r.rivalsWhere(func(p findings.Pair) bool { return isSignificant(p) && p.Favours < 0 }); ahead != nil {
		parts = append(parts, "significantly worse than "+text.And(ahead))
	}
	if parts == nil {
		return "No difference between " + against + " and a rival is significant: each could be luck."
	}
	sentence := against + " is " + strings.Join(parts, ", and ") + ": that is unlikely to be luck."
	if rest := r.rivalsWhere(func(p findings.Pair) bool { return !isSignificant(p) }); rest != nil {
		sentence += " Its difference from " + text.And(rest) + " could be luck."
	}
	return sentence
}

// lossesToBenchmarks names the benchmarks that are no rivals, and are significantly ahead of the tested strategy.
func (r *Report) lossesToBenchmarks() (sentence string) {
	var ahead []string
	for _, p := range r.Found.Pairs {
		if !p.IsRival() && p.PValue < research.Significance && p.Favours < 0 {
			ahead = append(ahead, r.label(p.Other))
		}
	}
	if ahead == nil {
		return ""
	}
	return " Tested apart from its rivals, " + text.Printable(r.Against) + " is significantly worse than the benchmark " +
		text.And(ahead) + "."
}

// clearest returns the rival with the lowest p-value.
func (r *Report) clearest() findings.Pair {
	rivals := slices.DeleteFunc(slices.Clone(r.Found.Pairs), func(p findings.Pair) bool { return !p.IsRival() })
	return slices.MinFunc(rivals, func(a, b findings.Pair) int { return cmp.Compare(a.PValue, b.PValue) })
}

// describePairs gives the figures behind the judgement.
func (r *Report) describePairs() []string {
	against, clearest := text.Printable(r.Against), r.clearest()
	test := "Wilcoxon's test"
	if r.Found.Rivals > 1 {
		test += ", corrected for " + text.Count(r.Found.Rivals, "rival") + " by Holm's method"
	}
	sentences := []string{fmt.Sprintf("A difference is significant if its p-value is under %g. The lowest for %s is %s, against %s (%s).",
		research.Significance, against, wording.PValue(clearest.Corrected), r.label(clearest.Other), test)}
	for _, p := range r.Found.Pairs {
		if !p.IsRival() {
			outcome, sets := "beat", p.Wins
			if p.Favours < 0 { // the p-value is then that of a loss
				outcome, sets = "lost to", p.Losses
			}
			sentences = append(sentences, fmt.Sprintf(
				"%s %s the benchmark %s on %d of %s (p-value %s, tested by itself and not as a rival).",
				against, outcome, r.label(p.Other), sets, text.Count(len(r.DataSets), "data set"), wording.PValue(p.PValue)))
		}
	}
	if !slices.Contains(r.leaderLabels(), r.Against) {
		sentences = append(sentences, fmt.Sprintf("The tests are of %s, and not of the winner: a strategy that is picked for its "+
			"results would pass them too often. --against names the strategy to test.", against))
	}
	return sentences
}

func (r *Report) describeFriedman() string {
	test := r.Found.Friedman
	switch {
	case len(r.DataSets) < 2:
		return "Friedman's test needs more than one data set."
	case math.IsNaN(test.PValue):
		return "The strategies tie on every data set, so Friedman's test has nothing to test."
	}
	verdict := "Taken together, the ranks could be luck"
	if test.PValue < research.Significance {
		verdict = "Taken together, the ranks differ by more than luck, though that does not say which strategies differ"
	}
	return fmt.Sprintf("%s (Friedman's test: statistic %s, approximate p-value %s).",
		verdict, wording.Figure(metrics.Decimal, test.Statistic), wording.PValue(test.PValue))
}

// describePower gives the lowest p-value that this number of data sets allows, if that is too high to be significant.
func (r *Report) describePower() []string {
	f := r.Found
	if len(r.DataSets) >= f.DataSetsNeeded {
		return nil
	}
	sentence := fmt.Sprintf("On %s, even winning on all gives a p-value of no less than %.3g",
		text.Count(len(r.DataSets), "data set"), f.LeastPValue)
	if f.Rivals > 1 {
		sentence += fmt.Sprintf(", or %.3g when corrected for %s", f.LeastCorrected, text.Count(f.Rivals, "rival"))
	}
	return []string{sentence + "."}
}
