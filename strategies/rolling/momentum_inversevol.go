package rolling

import (
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies/internal/numeric"
)

// Momentum gives equal weights to the k assets that gained most. Ties go to the first.
func Momentum(k int) Rule {
	var ranking []numeric.Candidate
	return Rule{choose: func(weights []float64, s sample) error {
		vec.Fill(weights, 1)
		for at := 0; at < len(s.relatives); at += len(weights) {
			vec.Product(weights, weights, s.relatives[at:], 1)
		}
		ranking = ranking[:0]
		for i, growth := range weights {
			ranking = append(ranking, numeric.Candidate{Score: -growth, Index: i})
		}
		held := min(k, len(weights))
		numeric.SelectFirst(ranking, held)
		clear(weights)
		for _, c := range ranking[:held] {
			weights[c.Index] = 1 / float64(held)
		}
		return nil
	}}
}

// InverseVolatility weights each asset by one over its standard deviation, or 0 if it has not moved.
func InverseVolatility() Rule {
	var returns numeric.Columns
	return Rule{measuresRisk: true, choose: func(weights []float64, s sample) error {
		returns.Center(s.relatives, len(weights))
		for i, squares := range returns.Squares {
			weights[i] = numeric.InverseLength(squares)
		}
		normalize(weights)
		return nil
	}}
}

// normalize scales weights to sum to 1, or makes them equal if they are all zero.
func normalize(weights []float64) {
	if sum := vec.Sum(weights); sum > 1e-300 {
		vec.Scale(weights, weights, 1/sum)
	} else {
		simplex.Center(weights)
	}
}
