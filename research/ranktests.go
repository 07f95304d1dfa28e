package research

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/backtest/internal/vec"
)

// tiedWithin is the difference between two figures that is put down to rounding.
const tiedWithin = 1e-9

// Ranks numbers some values from 1 for the lowest. Those that tie share the mean of their places.
func Ranks(values []float64) []float64 {
	order := vec.Ascending(values)
	ranks := make([]float64, len(values))
	for from, to := 0, 1; from < len(order); from, to = to, to+1 {
		for to < len(order) && values[order[to]] <= values[order[from]]+tiedWithin {
			to++
		}
		for _, i := range order[from:to] {
			ranks[i] = float64(from+1+to) / 2
		}
	}
	return ranks
}

// A Friedman is the test of the hypothesis that some strategies rank alike over some data sets.
type Friedman struct{ Statistic, PValue float64 }

// FriedmanTest takes the [Ranks] of k strategies on each data set. Its statistic, corrected for ties, is compared with
// χ² on k-1 degrees of freedom. The figures are NaN for one data set, or if the strategies tie on every data set.
func FriedmanTest(ranks [][]float64) Friedman {
	k := float64(len(ranks[0]))
	var between, within float64
	for strategy := range ranks[0] {
		sum := 0.0
		for _, set := range ranks {
			deviation := set[strategy] - (k+1)/2
			sum += deviation
			within += deviation * deviation
		}
		between += sum * sum
	}
	if len(ranks) < 2 || within == 0 {
		return Friedman{math.NaN(), math.NaN()}
	}
	statistic := (k - 1) * between / within
	return Friedman{statistic, distuv.ChiSquared{K: k - 1}.Survival(statistic)}
}

// A Wilcoxon is the two-sided signed-rank test of the hypothesis that two strategies do equally well.
type Wilcoxon struct {
	// Wins, Ties and Losses count the pairs in which the first is higher, level and lower.
	Wins, Ties, Losses int
	// Statistic is the lesser of the sums of the ranks of the wins and of the losses.
	Statistic, PValue float64
	// Favours is 1 if the wins have the greater sum, -1 if the losses do, and else 0.
	Favours int
}

// WilcoxonTest takes two strategies' figures on each data set, which may be infinite, and drops the pairs that
// tie. As in SciPy, the p-value is exact up to 13 pairs, or up to 50 if neither pairs nor differences tie, and
// else from the normal distribution.
func WilcoxonTest(first, second []float64) (w Wilcoxon) {
	var sizes []float64
	var won []bool
	for i, x := range first {
		if size := math.Abs(x - second[i]); size > tiedWithin {
			sizes = append(sizes, size)
			won = append(won, x > second[i])
		}
	}
	ranks := Ranks(sizes)
	var wins, total, squares float64
	for i, rank := range ranks {
		total += rank
		squares += rank * rank
		if won[i] {
			w.Wins++
			wins += rank
		}
	}
	w.Ties = len(first) - len(sizes)
	w.Losses = len(sizes) - w.Wins
	w.Statistic = min(wins, total-wins)
	w.Favours = cmp.Compare(wins, total-wins)
	distinct := len(slices.Compact(slices.Sorted(slices.Values(ranks))))
	if len(first) <= 13 || len(first) <= 50 && distinct == len(first) || total == 0 {
		w.PValue = min(2*signedRankCDF(ranks, w.Statistic), 1)
	} else {
		w.PValue = 2 * distuv.UnitNormal.CDF((w.Statistic-total/2)/math.Sqrt(squares/4))
	}
	return w
}

// signedRankCDF returns the chance that some ranks, each kept on the toss of a coin, sum to at most a bound.
func signedRankCDF(ranks []float64, bound float64) (p float64) {
	ways := make([]float64, int(2*bound)+1) // by twice the sum, since tied ranks may end in a half
	ways[0] = 1
	for _, rank := range ranks {
		for sum := len(ways) - 1; sum >= int(2*rank); sum-- {
			ways[sum] += ways[sum-int(2*rank)]
		}
	}
	for _, count := range ways {
		p += count
	}
	return math.Ldexp(p, -len(ranks))
}

// Holm corrects p-values for their number: the i-th lowest of m is multiplied by m-i+1, and their order is kept.
func Holm(pValues []float64) []float64 {
	corrected := make([]float64, len(pValues))
	floor := 0.0
	for place, i := range vec.Ascending(pValues) {
		floor = min(max(floor, float64(len(pValues)-place)*pValues[i]), 1)
		corrected[i] = floor
	}
	return corrected
}
