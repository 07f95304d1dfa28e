package research

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/backtest/internal/vec"
)

const resamples = 1000

// A bootstrap holds resamples of blocks of periods, the same for every setting, for Hansen's (2005) test
// of superior predictive ability. Blocks do not overlap, so a resample is a count for each block, and
// resampling a setting is two products of a matrix and a vector.
type bootstrap struct {
	blocks
	counts []float64 // a row for each resample
}

func newBootstrap(benchmark []float64, seed uint64) *bootstrap {
	b := &bootstrap{blocks: newBlocks(benchmark)}
	b.counts = make([]float64, resamples*len(b.ends))
	random := rand.New(rand.NewPCG(seed, 1))
	for row := range slices.Chunk(b.counts, len(b.ends)) {
		for range row {
			row[random.IntN(len(row))]++
		}
	}
	return b
}

// BootstrapMaxima holds, for each resample, the largest t statistic of any setting's lead over the
// benchmark, or 0. The resamples are centred so that no setting has a true lead.
type BootstrapMaxima []float64

func (m *BootstrapMaxima) merge(other BootstrapMaxima) {
	*m = append(*m, make([]float64, max(len(other)-len(*m), 0))...)
	for i, t := range other {
		(*m)[i] = max((*m)[i], t)
	}
}

// pValue is (1 + the maxima that reach a t statistic) / (1 + the resamples).
func (m BootstrapMaxima) pValue(lead float64) float64 {
	reached := 1
	for _, t := range m {
		if t >= lead {
			reached++
		}
	}
	return float64(reached) / float64(len(m)+1)
}

// A resampler resamples settings on one core.
type resampler struct {
	*bootstrap
	maxima                   BootstrapMaxima
	residuals, sums, squares []float64
}

// add returns the t statistic of a setting's lead, or 0 if there is none to test.
func (t *resampler) add(growth []float64) float64 {
	t.residuals = vec.Resize(t.residuals, len(t.ends))
	lead, deviation := t.lead(t.residuals, growth)
	if math.IsNaN(deviation) {
		return 0
	}
	// Hansen's recentring: a setting with t < -sqrt(2 ln ln T) keeps its negative mean, so that padding the
	// grid with bad ones does not hide a good one.
	statistic := lead / deviation
	centre := 0.0
	if statistic < -math.Sqrt(2*math.Log(math.Log(float64(len(growth))))) {
		centre = statistic
	}
	// Each resample has its own deviation. With the observed one, the test rejects too often.
	t.sums, t.squares = vec.Resize(t.sums, resamples), vec.Resize(t.squares, resamples)
	vec.Dots(t.sums, t.residuals, t.counts, len(t.ends))
	vec.Product(t.residuals, t.residuals, t.residuals, 1)
	vec.Dots(t.squares, t.residuals, t.counts, len(t.ends))
	for i, sum := range t.sums {
		variance := max(t.squares[i]-sum*sum/float64(len(t.ends)), 1e-6*deviation*deviation)
		t.sums[i] = sum/math.Sqrt(variance) + centre
	}
	t.maxima.merge(t.sums)
	return statistic
}
