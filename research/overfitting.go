package research

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/vec"
)

// A split puts half of the folds in sample: some of the first eight, and the rest from the last eight. There are 16 choose 8.
const splitCount = 12870

// subsets lists the sets of eight folds, with a bit for each fold, by their size and then in ascending order.
var subsets = func() (bySize [9][]uint8) {
	for set := range 256 {
		size := bits.OnesCount(uint(set))
		bySize[size] = append(bySize[size], uint8(set))
	}
	return bySize
}()

// subsetSums returns the sum of each subset of eight numbers.
func subsetSums(folds []float32) (sums [256]float64) {
	for set := 1; set < len(sums); set++ {
		sums[set] = sums[set&(set-1)] + float64(folds[bits.TrailingZeros(uint(set))])
	}
	return sums
}

// criteria writes a setting's [foldCriterion] in each split. The complement of split i is the i-th from the end.
func (f *Folds) criteria(dst []float64) {
	firstSums, firstSquares := subsetSums(f.Sums[:8]), subsetSums(f.Squares[:8])
	lastSums, lastSquares := subsetSums(f.Sums[8:]), subsetSums(f.Squares[8:])
	var sums, squares [256]float64
	for size, firsts := range subsets {
		for k, set := range firsts {
			sums[k], squares[k] = firstSums[set], firstSquares[set]
		}
		for _, set := range subsets[8-size] {
			vec.SignedRatio(dst[:len(firsts)], sums[:], squares[:], lastSums[set], lastSquares[set])
			dst = dst[len(firsts):]
		}
	}
}

// A splitWinner is the best setting in one split's sample.
type splitWinner struct {
	inSample, outOfSample float64 // its criterion
	above                 int     // settings better than it out of sample, less those worse
}

// overfitting returns the probability of backtest overfitting, by combinatorially symmetric
// cross-validation (Bailey, Borwein, López de Prado and Zhu 2017). A winner exactly at the median
// counts as half.
func overfitting(ctx context.Context, folds []Folds) (float64, error) {
	if len(folds) < 2 {
		return math.NaN(), nil
	}
	const last = splitCount - 1
	// The first pass finds each split's winner in sample, and the second ranks that winner out of sample.
	start := slices.Repeat([]splitWinner{{inSample: math.Inf(-1)}}, splitCount)
	shares, err := scanSettings(ctx, folds, start, func(winners []splitWinner, criteria []float64) {
		for i, m := range criteria {
			if m > winners[i].inSample {
				winners[i].inSample, winners[i].outOfSample = m, criteria[last-i]
			}
		}
	})
	for _, share := range shares {
		for i, c := range share {
			if c.inSample > start[i].inSample {
				start[i] = c
			}
		}
	}
	if err != nil {
		return 0, err
	}
	shares, err = scanSettings(ctx, folds, start, func(winners []splitWinner, criteria []float64) {
		for i := range winners {
			winners[i].above += compare(criteria[last-i], winners[i].outOfSample)
		}
	})
	if err != nil {
		return 0, err
	}
	overfitted := 0
	for i := range splitCount {
		above := 0
		for _, share := range shares {
			above += share[i].above
		}
		overfitted += 1 + cmp.Compare(above, 0)
	}
	return float64(overfitted) / float64(2*splitCount), nil
}

// compare is cmp.Compare in a form that compiles without branches.
func compare(a, b float64) int {
	var over, under int
	if a > b {
		over = 1
	}
	if a < b {
		under = 1
	}
	return over - under
}

// A visitor updates the winners of all splits, given one setting's criterion in each split.
type visitor func(winners []splitWinner, criteria []float64)

// scanSettings calls visit for each setting. Each core takes a run of the settings and its own copy of the winners.
// The copies are returned in the order of the settings.
func scanSettings(ctx context.Context, folds []Folds, start []splitWinner, visit visitor) ([][]splitWinner, error) {
	runs := slices.Collect(slices.Chunk(folds, len(folds)/parallel.Workers()+1))
	shares := make([][]splitWinner, len(runs))
	return shares, parallel.For(ctx, len(runs), func(ctx context.Context, _, i int) error {
		shares[i] = slices.Clone(start)
		criteria := make([]float64, splitCount)
		for k := 0; k < len(runs[i]) && ctx.Err() == nil; k++ {
			runs[i][k].criteria(criteria)
			visit(shares[i], criteria)
		}
		return ctx.Err()
	})
}
