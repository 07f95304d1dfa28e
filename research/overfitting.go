package research

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"example.com/backtest/internal/parallel"
)

// A split puts half of the folds in sample. low has a bit for each of the first eight folds, and high for the last eight.
type split struct{ low, high uint8 }

// allSplits returns every way to choose half of the folds. The complement of split i is the i-th from the end.
func allSplits() (splits []split) {
	for mask := range 1 << foldCount {
		if bits.OnesCount(uint(mask)) == foldCount/2 {
			splits = append(splits, split{uint8(mask), uint8(mask >> 8)})
		}
	}
	return splits
}

// criteria writes a setting's criterion in each split.
func (f *Folds) criteria(dst []float64, splits []split) {
	var low, high [256]struct{ sum, squares float64 } // of every subset of each half of the folds
	for mask := 1; mask < 256; mask++ {
		fold, rest := bits.TrailingZeros(uint(mask)), mask&(mask-1)
		low[mask].sum = low[rest].sum + float64(f.Sums[fold])
		low[mask].squares = low[rest].squares + float64(f.Squares[fold])
		high[mask].sum = high[rest].sum + float64(f.Sums[8+fold])
		high[mask].squares = high[rest].squares + float64(f.Squares[8+fold])
	}
	for i, s := range splits {
		dst[i] = foldCriterion(low[s.low].sum+high[s.high].sum, low[s.low].squares+high[s.high].squares)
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
	splits := allSplits()
	last := len(splits) - 1
	// The first pass finds each split's winner in sample, and the second ranks that winner out of sample.
	start := slices.Repeat([]splitWinner{{inSample: math.Inf(-1)}}, len(splits))
	shares, err := scanSettings(ctx, folds, splits, start, func(winners []splitWinner, criteria []float64) {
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
	shares, err = scanSettings(ctx, folds, splits, start, func(winners []splitWinner, criteria []float64) {
		for i := range winners {
			winners[i].above += compare(criteria[last-i], winners[i].outOfSample)
		}
	})
	if err != nil {
		return 0, err
	}
	overfitted := 0
	for i := range splits {
		above := 0
		for _, share := range shares {
			above += share[i].above
		}
		overfitted += 1 + cmp.Compare(above, 0)
	}
	return float64(overfitted) / float64(2*len(splits)), nil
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
func scanSettings(ctx context.Context, folds []Folds, splits []split, start []splitWinner, visit visitor) ([][]splitWinner, error) {
	runs := slices.Collect(slices.Chunk(folds, len(folds)/parallel.Workers()+1))
	shares := make([][]splitWinner, len(runs))
	return shares, parallel.For(ctx, len(runs), func(ctx context.Context, _, i int) error {
		shares[i] = slices.Clone(start)
		criteria := make([]float64, len(splits))
		for k := 0; k < len(runs[i]) && ctx.Err() == nil; k++ {
			runs[i][k].criteria(criteria, splits)
			visit(shares[i], criteria)
		}
		return ctx.Err()
	})
}
