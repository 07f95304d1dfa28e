package research

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"example.com/backtest/internal/vec"
	"example.com/backtest/metrics"
)

// SharpePValue tests the hypothesis that a strategy's Sharpe ratio is no higher than the benchmark's. As in Ledoit and
// Wolf (2008), the standard error of the difference comes from the delta method, with a covariance that allows for
// heavy tails and for dependence over time. A benchmark whose returns never vary, such as cash, has a ratio of 0.
//
// It is NaN under [MinValidatedPeriods], if either lost everything, and if the strategy has no Sharpe ratio.
func SharpePValue(growth, benchmark []float64, basis metrics.Basis) float64 {
	if !canTest(growth, benchmark) {
		return math.NaN()
	}
	own, other := standardize(growth, basis), standardize(benchmark, basis)
	if own.isRiskless {
		return math.NaN()
	}
	influence := make([]float64, len(growth))
	for t := range influence {
		influence[t] = own.influenceOnSharpe(t) - other.influenceOnSharpe(t)
	}
	return deltaPValue(own.sharpe-other.sharpe, influence)
}

// AlphaPValue tests the hypothesis that a strategy's alpha against a market is not above 0, with the same kind of
// standard error as [SharpePValue]. It is NaN where that is, and if the market's returns never vary.
func AlphaPValue(growth, market []float64, basis metrics.Basis) float64 {
	if !canTest(growth, market) {
		return math.NaN()
	}
	y, x := standardize(growth, basis), standardize(market, basis)
	if y.isRiskless || x.isRiskless {
		return math.NaN()
	}
	// In units of each series' deviation the slope is the correlation ρ, and the intercept is SR_y - ρ SR_x.
	// A period's influence on the intercept is its residual times 1 - SR_x z_x.
	correlation := vec.Dot(y.scores, x.scores) / float64(len(growth))
	influence := make([]float64, len(growth))
	for t, z := range x.scores {
		influence[t] = (y.scores[t] - correlation*z) * (1 - x.sharpe*z)
	}
	return deltaPValue(y.sharpe-correlation*x.sharpe, influence)
}

func canTest(growth, benchmark []float64) bool {
	_, least, _ := vec.Range(growth)
	_, leastOfBenchmark, _ := vec.Range(benchmark)
	return len(growth) >= MinValidatedPeriods && min(least, leastOfBenchmark) > 0
}

// A standardized is a series of returns above the risk-free rate. If they never vary, its figures are all 0.
type standardized struct {
	// scores holds each return less their mean, over their deviation.
	scores []float64
	// sharpe is the ratio for one period.
	sharpe     float64
	isRiskless bool
}

func standardize(growth []float64, basis metrics.Basis) standardized {
	const rounding = 1e-13
	excess := basis.Excess(growth)
	mean, deviation := stat.PopMeanStdDev(excess, nil)
	s := standardized{scores: make([]float64, len(excess)), isRiskless: !(deviation > rounding)}
	if s.isRiskless {
		return s
	}
	s.sharpe = (mean - 1) / deviation
	for t, g := range excess {
		s.scores[t] = (g - mean) / deviation
	}
	return s
}

// influenceOnSharpe is the gradient of the Sharpe ratio in the first two moments, times a period's deviation from
// those moments: z - SR (z² - 1) / 2.
func (s standardized) influenceOnSharpe(t int) float64 {
	z := s.scores[t]
	return z - s.sharpe*(z*z-1)/2
}

// deltaPValue tests the hypothesis that a quantity is not above 0. The error of its estimate is the mean of the periods'
// influences, whose variance is taken from their sums over blocks.
func deltaPValue(estimate float64, influence []float64) float64 {
	const rounding = 1e-10
	ends := blockEnds(len(influence))
	start, squares := 0, 0.0
	for _, end := range ends {
		sum := vec.Sum(influence[start:end])
		squares += sum * sum
		start = end
	}
	deviation := max(math.Sqrt(squares)/float64(len(influence)), rounding)
	return blockPValue(estimate/deviation, len(ends))
}
