package step

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// ADMM holds the settings of [Sparse].
type ADMM struct {
	// Lambda weighs the penalty, Gamma is the soft threshold, Eta the dual step, and Zeta scales the answer.
	Lambda, Gamma, Eta, Zeta float64
	// The method stops when |Σy - 1| < Tolerance, or after Iterations.
	Tolerance  float64
	Iterations int
}

// Sparse is b ← P(zeta y), where y approaches the maximum of y·(1 + 1.1 log f) - lambda |y|₁ on Σy = 1 by the
// alternating direction method of multipliers.
func Sparse(u *engine.Universe, settings ADMM) Func {
	s := &admm{ADMM: settings}
	u.TrackValues(&s.reward, 0)
	u.TrackValues(&s.sparse, 0)
	u.TrackValues(&s.dense, 0)
	return s.step
}

type admm struct {
	ADMM
	reward, sparse, dense []float64
}

func (s *admm) step(b *Portfolio, forecast []float64) {
	a, n := s.Lambda/s.Gamma, float64(len(forecast))
	var rewards, multiplier float64
	for i, f := range forecast {
		s.reward[i] = 1 + 1.1*math.Log(numeric.Bounded(f))
		rewards += s.reward[i]
	}
	copy(s.sparse, b.Weights)
	sparseSum := vec.Sum(b.Weights)
	for range s.Iterations {
		vec.Yield()
		// With z = a sparse + eta - multiplier + reward, dense = (z - eta Σz / (a + n eta)) / a.
		level := s.Eta - multiplier
		level -= s.Eta * (a*sparseSum + n*level + rewards) / (a + n*s.Eta)
		sum, _ := vec.AddScaled(s.dense, s.sparse, s.reward, 1/a, -level)
		sparseSum = vec.Shrink(s.sparse, s.dense, s.Gamma)
		multiplier += s.Eta * (sum - 1)
		if math.Abs(sum-1) < s.Tolerance {
			break
		}
	}
	if sum, least, most := vec.Range(s.dense); !math.IsNaN(sum) && max(most, -least) < vec.Ceiling {
		vec.Scale(b.Weights, s.dense, s.Zeta)
		b.Project()
	}
}
