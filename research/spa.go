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

// Chance holds, for each resample, the largest t statistic of any setting's lead over the benchmark, or 0.
// In a resample no setting truly leads.
type Chance []float64

func (c *Chance) merge(other Chance) {
	*c = append(*c, make([]float64, max(len(other)-len(*c), 0))...)
	for i, t := range other {
		(*c)[i] = max((*c)[i], t)
	}
}

// pValue returns how often chance reaches a lead. It counts the lead itself, so that it is never zero.
func (c Chance) pValue(lead float64) float64 {
	reached := 1
	for _, t := range c {
		if t >= lead {
			reached++
		}
	}
	return float64(reached) / float64(len(c)+1)
}

// A tester resamples settings on one core.
type tester struct {
	*bootstrap
	chance                       Chance
	leads, blocks, sums, squares []float64
}

// add returns the t statistic of a setting's lead.
func (t *tester) add(growth []float64) float64 {
	t.leads, t.blocks = vec.Resize(t.leads, len(growth)), vec.Resize(t.blocks, len(t.ends))
	lead, _ := vec.AddScaled(t.leads, growth, t.benchmark, -1, 0)
	periods, start := float64(len(growth)), 0
	for block, end := range t.ends {
		sum, _, _ := vec.Range(t.leads[start:end])
		t.blocks[block], start = sum-lead*float64(end-start)/periods, end
	}
	deviation := math.Sqrt(vec.Dot(t.blocks, t.blocks))
	if !(deviation > 1e-10 && deviation < math.MaxFloat64) {
		return 0 // it is the benchmark but for rounding, or its returns overflow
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
	t.chance.merge(t.sums)
	return statistic
}
