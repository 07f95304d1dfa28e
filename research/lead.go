package research

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/backtest/internal/vec"
)

const maxBlocks = 256

// blocks cuts the periods into runs of about T^(1/3), whose sums are taken to be independent.
type blocks struct {
	ends      []int
	benchmark []float64 // its log growth in each
}

func blockEnds(periods int) (ends []int) {
	count := min(periods/int(math.Cbrt(float64(periods))), maxBlocks)
	for block := range count {
		ends = append(ends, (block+1)*periods/count)
	}
	return ends
}

func newBlocks(benchmark []float64) blocks {
	b := blocks{ends: blockEnds(len(benchmark))}
	start := 0
	for _, end := range b.ends {
		b.benchmark = append(b.benchmark, vec.LogProduct(benchmark[start:end]))
		start = end
	}
	return b
}

// lead returns the log wealth by which some growth beats the benchmark's, and its standard error. It writes
// to residuals each block's lead, less what the block would have at the mean lead per period. The standard error is
// NaN if there is nothing to test: one of the two lost everything, or they differ only by rounding.
func (b blocks) lead(residuals, growth []float64) (lead, deviation float64) {
	start := 0
	for block, end := range b.ends {
		residuals[block] = vec.LogProduct(growth[start:end]) - b.benchmark[block]
		lead += residuals[block]
		start = end
	}
	perPeriod := lead / float64(len(growth))
	start = 0
	for block, end := range b.ends {
		residuals[block] -= perPeriod * float64(end-start)
		start = end
	}
	const rounding = 1e-10
	deviation = math.Sqrt(vec.Dot(residuals, residuals))
	if math.IsInf(lead, 0) || deviation < rounding && math.Abs(lead) < 10*rounding {
		return lead, math.NaN()
	}
	return lead, max(deviation, rounding)
}

// LeadPValue tests the hypothesis that one strategy's mean log return is no higher than the benchmark's, by
// Student's t on blocks of periods. It is NaN under [MinValidatedPeriods], and if either lost everything.
func LeadPValue(growth, benchmark []float64) float64 {
	if len(growth) < MinValidatedPeriods {
		return math.NaN()
	}
	b := newBlocks(benchmark)
	lead, deviation := b.lead(make([]float64, len(b.ends)), growth)
	if math.IsNaN(deviation) {
		return math.NaN()
	}
	return blockPValue(lead/deviation, len(b.ends))
}

// blockPValue is the upper tail of Student's t, at an estimate over the standard error that some blocks give it.
func blockPValue(statistic float64, blocks int) float64 {
	freedom := float64(blocks - 1) // the root below turns the deviation into the unbiased one
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(statistic * math.Sqrt(freedom/(freedom+1)))
}
