package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// A forecast predicts the next relatives after a period, or returns nil if it cannot yet. The result
// lasts until the next call.
type forecast func(p *engine.Period) []float64

// longestWindow limits windows whose cost grows only in proportion.
const longestWindow = 100_000

func priceWindow() Parameter {
	return Integer("window", 5, 1, longestWindow, "how many prices the forecast looks at")
}

func lastRelatives(p *engine.Period) []float64 { return p.Relatives }

// overWindow folds the last prices into one, over the current price. Up to period window it gives the
// last relatives instead, as the authors' programs do.
func overWindow(u *engine.Universe, window, prices int, fold func(dst, rows []float64, a float64), a float64) forecast {
	var f []float64
	u.TrackValues(&f, 1)
	return func(p *engine.Period) []float64 {
		if p.Number <= window {
			return p.Relatives
		}
		fold(f, p.Past(prices-1), a)
		return f
	}
}

// movingAverage forecasts that each price returns to its mean over the window.
func movingAverage(u *engine.Universe, window int) forecast {
	return overWindow(u, window, window, vec.MeanPrice, 1/float64(window))
}

// peakPrice forecasts that each price returns to its highest in the window.
func peakPrice(u *engine.Universe, window int) forecast {
	return overWindow(u, window, window, vec.PeakPrice, 1)
}

func smoothing() Parameter {
	return Number("alpha", 0.5, 0, 1, "the weight of the latest price in the exponential average")
}

// exponentialAverage forecasts that each price returns to its exponentially weighted mean.
func exponentialAverage(u *engine.Universe, alpha float64) forecast {
	var f []float64
	u.TrackValues(&f, 1)
	return func(p *engine.Period) []float64 {
		for i, x := range p.Relatives {
			f[i] = bounded(alpha + (1-alpha)*f[i]/bounded(x))
		}
		return f
	}
}
