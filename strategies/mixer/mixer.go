// Package mixer combines experts' portfolios into one. The experts are whole strategies for [Combine],
// [Hold] and [LeadingHistory], and bare portfolios for an [Ensemble].
package mixer

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies/internal/numeric"
)

// Mix sets dst to Σ share portfolio, scaled to sum to 1. If the portfolios hold nothing, it sets equal weights.
func Mix(dst, shares []float64, portfolios [][]float64) {
	clear(dst)
	var sum float64
	for e, portfolio := range portfolios {
		sum, _ = vec.AddScaled(dst, dst, portfolio, shares[e], 0)
	}
	if sum < 1e-300 {
		simplex.Center(dst)
		return
	}
	vec.Scale(dst, dst, 1/sum)
}

// An Ensemble is the state of a strategy that moves its experts' portfolios itself, and buys and holds
// the experts. Its Observe calls Credit, moves the portfolios, and calls [Mix].
type Ensemble struct {
	engine.Portfolio
	Portfolios [][]float64
	// Growth holds each expert's growth in the last period, and Shares its share of the wealth, both before fees.
	Growth, Shares []float64
}

// NewEnsemble returns experts with equal shares and equal weights.
func NewEnsemble(experts, assets int) Ensemble {
	e := Ensemble{Portfolios: make([][]float64, experts), Growth: make([]float64, experts), Shares: simplex.EqualWeights(experts)}
	e.Weights = simplex.EqualWeights(assets)
	for i := range e.Portfolios {
		e.Portfolios[i] = simplex.EqualWeights(assets)
	}
	return e
}

// Track declares the portfolios to a universe.
func (e *Ensemble) Track(u *engine.Universe) {
	e.Init(u)
	for i := range e.Portfolios {
		u.TrackWeights(&e.Portfolios[i])
	}
}

// Credit sets Growth to portfolio·x, and multiplies Shares by it.
func (e *Ensemble) Credit(x []float64) {
	for i, portfolio := range e.Portfolios {
		e.Growth[i] = vec.Dot(portfolio, x)
	}
	numeric.Drift(e.Shares, e.Growth)
}
