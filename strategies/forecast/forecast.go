// Package forecast predicts a period's price relatives from those before. In the formulas x is the last
// relatives and f the forecast. Package step turns a forecast into a strategy.
package forecast

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/internal/numeric"
)

// A Func predicts the next relatives after a period, or returns nil if it cannot yet. It is called once
// for each period, and its result lasts until the next call.
type Func func(p *engine.Period) []float64

// New returns the forecast that update writes. f holds the last one, which is 1 for a new asset.
// Callers here are marked noinline, since the compiler inlines nothing into an inlined function's closure.
func New(u *engine.Universe, update func(f []float64, p *engine.Period)) Func {
	var f []float64
	u.TrackValues(&f, 1)
	return func(p *engine.Period) []float64 {
		update(f, p)
		return f
	}
}

// Last forecasts x.
func Last(p *engine.Period) []float64 { return p.Relatives }

// Reciprocal forecasts 1 / x: that each price returns to the one before.
//
//go:noinline
func Reciprocal(u *engine.Universe) Func {
	return New(u, func(f []float64, p *engine.Period) {
		for i, x := range p.Relatives {
			f[i] = 1 / numeric.Bounded(x)
		}
	})
}

// MeanRelative forecasts the mean of the last relatives.
func MeanRelative(window int) Func {
	var columns numeric.Columns
	return func(p *engine.Period) []float64 { return columns.Average(p.Past(window), len(p.Relatives)) }
}

// Signal forecasts 1 plus each asset's score in one of the run's signals, which is so taken for the expected return of the
// next period. An asset without a score gets the others' mean. There is no forecast while no asset has a score.
func Signal(name string) Func {
	return func(p *engine.Period) []float64 {
		f := p.Signal(name)
		var sum, count float64
		for _, score := range f {
			if !math.IsNaN(score) {
				sum, count = sum+score, count+1
			}
		}
		if count == 0 {
			return nil
		}
		for i, score := range f {
			if math.IsNaN(score) {
				score = sum / count
			}
			f[i] = 1 + score
		}
		return f
	}
}
