package strategies

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

func sspo() Definition {
	return Definition{
		Name: "sspo", Family: trend, Summary: "a sparse portfolio of the assets furthest below their peak",
		Paper: "Lai, Yang, Fang and Wu 2018", Cost: "max_iter n",
		Parameters: []Parameter{
			priceWindow(),
			Positive("lam", 0.5, "the weight of the sparsity penalty"),
			Positive("gamma", 0.01, "how loosely the sparse copy follows the portfolio"),
			Positive("eta", 0.005, "the dual step"),
			Positive("zeta", 500, "scales the portfolio before it is projected"),
			Number("tol", 1e-4, 0, 1, "stops the iteration; the result depends on it"),
			Integer("max_iter", 10000, 1, 1_000_000, "the most iterations in a period"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			a := &alternating{
				stiffness: s.Number("lam") / s.Number("gamma"), gamma: s.Number("gamma"), eta: s.Number("eta"),
				zeta: s.Number("zeta"), tolerance: s.Number("tol"), iterations: s.Integer("max_iter"),
			}
			u.TrackValues(&a.reward, 0)
			u.TrackValues(&a.sparse, 0)
			u.TrackValues(&a.dense, 0)
			return react(u, peakPrice(u, s.Integer("window")), a.step)
		},
	}
}

// alternating is the paper's alternating direction method of multipliers.
type alternating struct {
	stiffness, gamma, eta, zeta, tolerance float64
	iterations                             int
	reward, sparse, dense                  []float64
}

func (s *alternating) step(b, peak []float64) {
	a, n := s.stiffness, float64(len(b))
	var rewards, multiplier float64
	for i, f := range peak {
		s.reward[i] = 1 + 1.1*math.Log(bounded(f))
		rewards += s.reward[i]
	}
	copy(s.sparse, b)
	sparseSum, _, _ := vec.Range(b)
	for range s.iterations {
		// With z = a sparse + eta - multiplier + reward, dense = (z - eta Σz / (a + n eta)) / a.
		level := s.eta - multiplier
		level -= s.eta * (a*sparseSum + n*level + rewards) / (a + n*s.eta)
		sum, _ := vec.AddScaled(s.dense, s.sparse, s.reward, 1/a, -level)
		sparseSum = vec.Shrink(s.sparse, s.dense, s.gamma)
		multiplier += s.eta * (sum - 1)
		if math.Abs(sum-1) < s.tolerance {
			break
		}
	}
	if sum, least, most := vec.Range(s.dense); !math.IsNaN(sum) && most-least < vec.Ceiling {
		vec.Scale(b, s.dense, s.zeta)
		simplex.Project(b)
	}
}
