package research

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/backtest/internal/vec"
)

const (
	resamples = 1000
	maxBlocks = 256
)

// A bootstrap holds resamples of blocks of periods, the same for every setting, for Hansen's (2005) test
// of superior predictive ability. Blocks do not overlap, so a resample is a count for each block, and
// resampling a setting is two products of a matrix and a vector.
type bootstrap struct {
	benchmark []float64
	ends      []int
	counts    []float64 // a row for each resample
}

func newBootstrap(benchmark []float64, seed uint64) *bootstrap {
	periods := len(benchmark)
	blocks := min(periods/int(math.Cbrt(float64(periods))), maxBlocks)
	b := &bootstrap{benchmark: benchmark, counts: make([]float64, resamples*blocks)}
	for block := range blocks {
		b.ends = append(b.ends, (block+1)*periods/blocks)
	}
	random := rand.New(rand.NewPCG(seed, 1))
	for row := range slices.Chunk(b.counts, blocks) {
		for range blocks {
			row[random.IntN(blocks)]++
		}
	}
	return b
}

// Evidence holds the largest t statistic of any setting's lead over the benchmark, and the largest in
// each resample, where no setting leads by construction. None is below zero.
type Evidence struct {
	Observed  float64
	Resampled []float64
}

func (e *Evidence) merge(other Evidence) {
	e.Observed = max(e.Observed, other.Observed)
	e.Resampled = append(e.Resampled, make([]float64, max(len(other.Resampled)-len(e.Resampled), 0))...)
	for i, t := range other.Resampled {
		e.Resampled[i] = max(e.Resampled[i], t)
	}
}

// pValue counts the observation as one of the resamples, so that it is never zero.
func (e *Evidence) pValue() float64 {
	reached := 1
	for _, t := range e.Resampled {
		if t >= e.Observed {
			reached++
		}
	}
	return float64(reached) / float64(len(e.Resampled)+1)
}

// A tester gathers evidence on one core.
type tester struct {
	*bootstrap
	evidence                     Evidence
	leads, blocks, sums, squares []float64
}

func (t *tester) add(growth []float64) {
	t.leads, t.blocks = vec.Resize(t.leads, len(growth)), vec.Resize(t.blocks, len(t.ends))
	lead, _ := vec.AddScaled(t.leads, growth, t.benchmark, -1, 0)
	periods, start := float64(len(growth)), 0
	for block, end := range t.ends {
		sum, _, _ := vec.Range(t.leads[start:end])
		t.blocks[block], start = sum-lead*float64(end-start)/periods, end
	}
	deviation := math.Sqrt(vec.Dot(t.blocks, t.blocks))
	if !(deviation > 1e-10 && deviation < math.MaxFloat64) {
		return // it is the benchmark but for rounding, or its returns overflow
	}
	// A setting that is clearly worse keeps its handicap, so that padding the grid with bad ones
	// does not hide a good one.
	statistic, handicap := lead/deviation, 0.0
	if statistic < -math.Sqrt(2*math.Log(math.Log(periods))) {
		handicap = statistic
	}
	// Each resample has its own deviation. With the observed one, the test rejects too often.
	t.sums, t.squares = vec.Resize(t.sums, resamples), vec.Resize(t.squares, resamples)
	vec.Dots(t.sums, t.blocks, t.counts, len(t.blocks))
	vec.Product(t.blocks, t.blocks, t.blocks, 1)
	vec.Dots(t.squares, t.blocks, t.counts, len(t.blocks))
	for i, sum := range t.sums {
		variance := max(t.squares[i]-sum*sum/float64(len(t.blocks)), 1e-6*deviation*deviation)
		t.sums[i] = sum/math.Sqrt(variance) + handicap
	}
	t.evidence.merge(Evidence{statistic, t.sums})
}
