package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// stakes are the shares of wealth that some experts hold when each gets an equal sum and keeps it.
type stakes []float64

func equalStakes(experts int) stakes {
	s := make(stakes, experts)
	simplex.Center(s)
	return s
}

// credit applies the factors by which the experts' wealth grew.
func (s stakes) credit(growth []float64) { drift(s, growth) }

// mix sets dst to the mean of the portfolios, weighted by the shares. If they hold nothing, it reports
// false and sets equal weights.
func mix(dst, shares []float64, portfolios [][]float64) bool {
	clear(dst)
	var sum float64
	for e, portfolio := range portfolios {
		if portfolio != nil {
			sum, _ = vec.AddScaled(dst, dst, portfolio, shares[e], 0)
		}
	}
	if sum < 1e-300 {
		simplex.Center(dst)
		return false
	}
	vec.Scale(dst, dst, 1/sum)
	return true
}

// An ensemble is a strategy that mixes its experts' portfolios by their wealth before fees.
type ensemble struct {
	engine.Portfolio
	portfolios [][]float64
	growth     []float64
	stakes     stakes
}

func newEnsemble(experts, assets int) ensemble {
	e := ensemble{portfolios: make([][]float64, experts), growth: make([]float64, experts), stakes: equalStakes(experts)}
	e.Weights = equalStakes(assets)
	for i := range e.portfolios {
		e.portfolios[i] = equalStakes(assets)
	}
	return e
}

func (e *ensemble) track(u *engine.Universe) {
	e.Init(u)
	for i := range e.portfolios {
		u.TrackWeights(&e.portfolios[i])
	}
}

// credit books a period to the experts, before they move.
func (e *ensemble) credit(x []float64) {
	for i, portfolio := range e.portfolios {
		e.growth[i] = vec.Dot(portfolio, x)
	}
	e.stakes.credit(e.growth)
}
