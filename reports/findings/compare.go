package findings

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/research"
)

// Comparison is what the same strategies show over several data sets.
type Comparison struct {
	// Places has the strategies from the best mean rank down. Of those that tie, the earlier is first.
	Places   []Place
	Friedman research.Friedman
	// Pairs sets one strategy against each of the others, in the order of Places.
	Pairs []Pair
	// Rivals counts the pairs in Holm's correction.
	Rivals int
	// LeastPValue is the lowest that a pair's p-value can be on so many data sets, and LeastCorrected the same
	// after Holm's correction. DataSetsNeeded is the fewest data sets on which LeastCorrected would be significant.
	LeastPValue, LeastCorrected float64
	DataSetsNeeded              int
}

// A Place is a strategy's standing over all the data sets.
type Place struct {
	Strategy int
	// Ranks has an element for each data set, from 1 for the best.
	Ranks    []float64
	MeanRank float64
	// Wins counts the data sets on which it is first, alone or not, and has a criterion.
	Wins int
}

// A Pair is the test of the chosen strategy, which is the first, against another.
type Pair struct {
	Other int
	research.Wilcoxon
	// Corrected is the p-value after Holm's correction, or NaN if Other is no rival.
	Corrected float64
}

// IsRival reports that the pair is one of the tests that were asked for.
func (p Pair) IsRival() bool { return !math.IsNaN(p.Corrected) }

// OfComparison judges strategies by their criteria on each data set, of which higher is better and -Inf means
// none. It sets the strategy with the index against beside each of the others. Those that are unasked are tested too,
// but stay out of Holm's correction unless there is no other rival.
func OfComparison(criteria [][]float64, against int, unasked ...int) Comparison {
	if len(criteria) == 0 {
		return Comparison{Friedman: research.Friedman{Statistic: math.NaN(), PValue: math.NaN()}}
	}
	f := Comparison{Places: make([]Place, len(criteria))}
	ranks := make([][]float64, len(criteria[0]))
	for set := range ranks {
		var lowerIsBetter []float64
		for _, own := range criteria {
			lowerIsBetter = append(lowerIsBetter, -own[set])
		}
		ranks[set] = research.Ranks(lowerIsBetter)
		first := slices.Min(ranks[set])
		for strategy, rank := range ranks[set] {
			p := &f.Places[strategy]
			p.Strategy = strategy
			p.Ranks = append(p.Ranks, rank)
			p.MeanRank += rank
			if rank == first && !math.IsInf(criteria[strategy][set], -1) {
				p.Wins++
			}
		}
	}
	slices.SortStableFunc(f.Places, func(a, b Place) int { return cmp.Compare(a.MeanRank, b.MeanRank) })
	for i, p := range f.Places {
		f.Places[i].MeanRank /= float64(len(ranks))
		if p.Strategy != against {
			f.Pairs = append(f.Pairs, Pair{p.Strategy, research.WilcoxonTest(criteria[against], criteria[p.Strategy]), math.NaN()})
		}
	}
	f.correct(unasked)
	f.Friedman = research.FriedmanTest(ranks)

	// If one strategy wins on all n data sets, the two-sided p-value is 2^(1-n). Holm multiplies it by the number of tests.
	least := func(sets, tests int) float64 { return min(math.Ldexp(float64(tests), 1-sets), 1) }
	f.LeastPValue = least(len(ranks), 1)
	f.LeastCorrected = least(len(ranks), f.Rivals)
	for least(f.DataSetsNeeded, f.Rivals) >= research.Significance {
		f.DataSetsNeeded++
	}
	return f
}

// correct applies Holm's correction to the rivals.
func (f *Comparison) correct(unasked []int) {
	hasAsked := slices.ContainsFunc(f.Pairs, func(p Pair) bool { return !slices.Contains(unasked, p.Other) })
	var rivals []int
	var pValues []float64
	for i, p := range f.Pairs {
		if !hasAsked || !slices.Contains(unasked, p.Other) {
			rivals = append(rivals, i)
			pValues = append(pValues, p.PValue)
		}
	}
	for i, corrected := range research.Holm(pValues) {
		f.Pairs[rivals[i]].Corrected = corrected
	}
	f.Rivals = len(rivals)
}
