package lab

import (
	"fmt"
	"math"
	"math/rand/v2"

	"example.com/backtest/internal/vec"
	"example.com/backtest/oco"
	"example.com/backtest/strategies"
)

// A game has the losses costs·x + curvature |x - centre|² / 2 on the simplex.
type game struct {
	size      int
	curvature float64
	// costs fills in the costs of a round, counted from 0. The slice starts at zero.
	costs func(costs []float64, round int, random *rand.Rand)
}

// learner returns a strategy's learner, or an error if it needs a market.
func (g *game) learner(spec strategies.Spec) (oco.Learner, error) {
	if spec.Definition.Learner != nil {
		if l := spec.Definition.Learner(oco.Simplex(g.size), spec.Settings); l != nil {
			return l, nil
		}
	}
	return nil, fmt.Errorf("%s needs price relatives", spec.Label)
}

// total is the sum of a game's losses.
type total struct {
	oco.LinearTotal
	curvature float64
}

func (t *total) Minimize(dst []float64, ridge float64) float64 {
	return t.LinearTotal.Minimize(dst, ridge+t.curvature)
}

func (g *game) play(learner oco.Learner, rounds int, seed uint64) trial {
	set := oco.Simplex(g.size)
	random := rand.New(rand.NewPCG(seed, 1))
	costs, center, best := make(oco.Linear, g.size), make([]float64, g.size), make([]float64, g.size)
	set.Center(center)
	var suffered float64
	loss := &oco.Regularized{Loss: costs, Strength: g.curvature, Center: center}
	sum := &total{LinearTotal: oco.LinearTotal{Set: set}}
	for round := range rounds {
		vec.Fill(costs, 0)
		g.costs(costs, round, random)
		sum.Add(costs)
		sum.curvature += g.curvature
		suffered += loss.Value(learner.Point())
		switch l := learner.(type) {
		case oco.GradientLearner:
			l.Descend(loss.Gradient(l.Point()))
		case *oco.Leader:
			l.Follow(loss, sum)
		}
	}
	sum.Minimize(best, 0)
	loss.Loss, loss.Strength = sum.Cost, sum.curvature
	t := trial{regret: suffered - loss.Value(best), bound: learner.Bound()}
	if l, ok := learner.(*oco.OGD); ok && l.Curvature() > g.curvature {
		t.bound, t.noBound = math.NaN(), "the losses are less strongly convex than m"
	} else if math.IsInf(t.bound, 0) {
		t.bound, t.noBound = math.NaN(), "these settings have no guarantee"
	}
	return t
}
