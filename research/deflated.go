package research

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// expectedMaxSharpe is the expected maximum of as many normal draws as there are Sharpe ratios, with their
// variance and the benchmark's ratio as their mean (Bailey and López de Prado 2014):
// SR_b + σ ((1-γ) Φ⁻¹(1 - 1/N) + γ Φ⁻¹(1 - 1/(Ne))). A benchmark without a Sharpe ratio, such as cash, has SR_b = 0.
func expectedMaxSharpe(scores []Score, benchmark float64) float64 {
	if math.IsNaN(benchmark) {
		benchmark = 0
	}
	const eulerGamma = 0.5772156649015329
	var sharpes []float64
	for i := range scores {
		if !math.IsNaN(scores[i].Sharpe) {
			sharpes = append(sharpes, scores[i].Sharpe)
		}
	}
	if len(sharpes) < 2 {
		return benchmark
	}
	upperQuantile := func(tail float64) float64 { return math.Sqrt2 * math.Erfcinv(2*tail) }
	trials := float64(len(sharpes))
	return benchmark + stat.StdDev(sharpes, nil)*((1-eulerGamma)*upperQuantile(1/trials)+eulerGamma*upperQuantile(1/(trials*math.E)))
}

// DeflatedSharpe returns the probability that a setting's true Sharpe ratio is above ExpectedMaxSharpe,
// allowing for the length, skewness and kurtosis of its returns. It is NaN without a Sharpe ratio, and
// after a total loss.
func (r *Result) DeflatedSharpe(setting int) float64 {
	return math.Erfc(-r.deflatedZ(&r.Scores[setting])/math.Sqrt2) / 2
}

// deflatedZ is (SR - SR₀) sqrt(T-1) / sqrt(1 - skewness SR + (kurtosis-1)/4 SR²), in ratios per period.
func (r *Result) deflatedZ(s *Score) float64 {
	if math.IsInf(s.LogWealth, -1) {
		return math.NaN()
	}
	perYear := math.Sqrt(r.Basis.PeriodsPerYear)
	sharpe, periods := s.Sharpe/perYear, float64(r.Market.Periods()-r.Rules.ScoreFrom)
	variance := (1 - s.Skewness*sharpe + (s.Kurtosis-1)/4*sharpe*sharpe) / (periods - 1)
	return (sharpe - r.ExpectedMaxSharpe/perYear) / math.Sqrt(variance)
}
