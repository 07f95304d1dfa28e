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
	Corrected float64
}

// OfComparison judges strategies by their criteria on each data set, of which higher is better and -Inf means
// none. It sets the strategy with the index against beside each of the others.
func OfComparison(criteria [][]float64, against int) Comparison {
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
	var pValues []float64
	for i, p := range f.Places {
		f.Places[i].MeanRank /= float64(len(ranks))
		if p.Strategy != against {
			test := research.WilcoxonTest(criteria[against], criteria[p.Strategy])
			f.Pairs = append(f.Pairs, Pair{Other: p.Strategy, Wilcoxon: test})
			pValues = append(pValues, test.PValue)
		}
	}
	for i, corrected := range research.Holm(pValues) {
		f.Pairs[i].Corrected = corrected
	}
	f.Friedman = research.FriedmanTest(ranks)

	// If one strategy wins on all n data sets, the two-sided p-value is 2^(1-n). Holm multiplies it by the number of tests.
	least := func(sets, tests int) float64 { return min(math.Ldexp(float64(tests), 1-sets), 1) }
	f.LeastPValue = least(len(ranks), 1)
	f.LeastCorrected = least(len(ranks), len(f.Pairs))
	for least(f.DataSetsNeeded, len(f.Pairs)) >= research.Significance {
		f.DataSetsNeeded++
	}
	return f
}
