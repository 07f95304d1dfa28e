package research

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// A split puts half of the folds in sample. It is their bits among the first folds, and among the rest.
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

// merits writes a setting's merit in each split.
func (f *Folds) merits(dst []float64, splits []split) {
	var low, high [256]struct{ sum, squares float64 } // of every subset of each half of the folds
	for mask := 1; mask < 256; mask++ {
		fold, rest := bits.TrailingZeros(uint(mask)), mask&(mask-1)
		low[mask].sum, low[mask].squares = low[rest].sum+float64(f.Sums[fold]), low[rest].squares+float64(f.Squares[fold])
		high[mask].sum, high[mask].squares = high[rest].sum+float64(f.Sums[8+fold]), high[rest].squares+float64(f.Squares[8+fold])
	}
	for i, s := range splits {
		dst[i] = merit(low[s.low].sum+high[s.high].sum, low[s.low].squares+high[s.high].squares)
	}
}

// A contest follows one split.
type contest struct {
	inSample, outOfSample float64 // the merits of the best setting in sample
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
	last, start := len(splits)-1, slices.Repeat([]contest{{inSample: math.Inf(-1)}}, len(splits))
	shares, err := survey(ctx, folds, splits, start, func(contests []contest, merits []float64) {
		for i, m := range merits {
			if m > contests[i].inSample {
				contests[i].inSample, contests[i].outOfSample = m, merits[last-i]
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
	shares, err = survey(ctx, folds, splits, start, func(contests []contest, merits []float64) {
		for i := range contests {
			contests[i].above += compare(merits[last-i], contests[i].outOfSample)
		}
	})
	overfitted := 0
	for i := range splits {
		above := 0
		for _, share := range shares {
			above += share[i].above
		}
		overfitted += 1 + cmp.Compare(above, 0)
	}
	return float64(overfitted) / float64(2*len(splits)), err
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

// survey shows every setting's merits to visit. Each core takes a run of the settings and its own copy of
// the contests, and these come back in the settings' order.
func survey(ctx context.Context, folds []Folds, splits []split, start []contest, visit func([]contest, []float64)) ([][]contest, error) {
	var (
		shares [][]contest
		group  errgroup.Group
	)
	for run := range slices.Chunk(folds, len(folds)/runtime.GOMAXPROCS(0)+1) {
		contests, merits := slices.Clone(start), make([]float64, len(splits))
		shares = append(shares, contests)
		group.Go(func() error {
			for i := 0; i < len(run) && ctx.Err() == nil; i++ {
				run[i].merits(merits, splits)
				visit(contests, merits)
			}
			return ctx.Err()
		})
	}
	return shares, group.Wait()
}
