package forecast

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// MovingAverage forecasts that each price returns to its mean over the window.
func MovingAverage(u *engine.Universe, window int) Func {
	return overWindow(u, window, window, vec.MeanPrice, 1/float64(window))
}

// Peak forecasts that each price returns to its highest in the window.
func Peak(u *engine.Universe, window int) Func {
	return overWindow(u, window, window, vec.PeakPrice, 1)
}

// overWindow folds the last prices into one, over the current price. Up to period window it gives the
// last relatives instead, as the authors' programs do.
func overWindow(u *engine.Universe, window, prices int, fold func(dst, rows []float64, a float64), a float64) Func {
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

// PublishedAverage is [MovingAverage] with the oldest price left out of the sum, but not of the divisor.
func PublishedAverage(u *engine.Universe, window int) Func {
	return overWindow(u, window, window-1, vec.MeanPrice, 1/float64(window))
}

// PartialAverage is [MovingAverage] over the prices so far, until there is a full window.
func PartialAverage(u *engine.Universe, window int) Func {
	return New(u, func(f []float64, p *engine.Period) {
		prices := min(window, p.Number+1)
		vec.MeanPrice(f, p.Past(prices-1), 1/float64(prices))
	})
}

// ExponentialAverage forecasts f ← alpha + (1 - alpha) f / x: a return to the exponentially weighted mean price.
//
//go:noinline
func ExponentialAverage(u *engine.Universe, alpha float64) Func {
	return New(u, func(f []float64, p *engine.Period) {
		for i, x := range p.Relatives {
			f[i] = numeric.Bounded(alpha + (1-alpha)*f[i]/numeric.Bounded(x))
		}
	})
}

// ReweightedAverage is [ExponentialAverage] with alpha = theta x / (theta x + f) for each asset.
//
//go:noinline
func ReweightedAverage(u *engine.Universe, theta float64) Func {
	return New(u, func(f []float64, p *engine.Period) {
		for i, x := range p.Relatives {
			x = numeric.Bounded(x)
			alpha := theta * x / (theta*x + f[i])
			f[i] = numeric.Bounded(alpha + (1-alpha)*f[i]/x)
		}
	})
}

// GaussianAverage is the mean of two forecasts: the mean of the last prices, with the weight
// exp(-k² / 2tau²) on the k-th latest, and the same with today's price replaced by yesterday's forecast of it.
func GaussianAverage(u *engine.Universe, window int, tau float64) Func {
	weights := make([]float64, window)
	for i := range weights {
		weights[i] = math.Exp(-float64((i+1)*(i+1)-1) / (2 * tau * tau))
	}
	sum := vec.Sum(weights)
	vec.Scale(weights, weights, 1/sum)
	var f, price []float64
	u.TrackValues(&f, 1)
	u.TrackValues(&price, 1)
	return func(p *engine.Period) []float64 {
		if p.Number <= window {
			return nil
		}
		past, n, half := p.Past(window), len(f), weights[0]/2
		vec.Fill(price, 1)
		vec.Fill(f, -half)
		for k, weight := range weights {
			vec.AddScaled(f, f, price, weight, 0)
			vec.Quotient(price, price, past[len(past)-(k+1)*n:], 1/vec.Ceiling)
			vec.AddScaled(f, f, price, half*weight, 0)
		}
		return f
	}
}
