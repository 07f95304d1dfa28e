package step

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/forecast"
	"example.com/backtest/strategies/internal/numeric"
)

// AtLeast is the passive-aggressive step to b·f >= eps: b ← P(b + max(eps - b·f, 0) c / |c|²).
func AtLeast(eps float64) Func {
	return func(b *Portfolio, f []float64) {
		if expected, mean, spread, usable := numeric.Measure(b.Weights, f); usable && expected < eps {
			b.Move(f, (eps-expected)/spread, mean)
		}
	}
}

// AtMost is the passive-aggressive step to b·f <= eps: b ← P(b - tau c), for
// tau = min(limit, max(b·f - eps, 0) / (|c|² + damping)).
func AtMost(eps, limit, damping float64) Func {
	return func(b *Portfolio, f []float64) {
		if expected, mean, spread, usable := numeric.Measure(b.Weights, f); usable && expected > eps {
			b.Move(f, -min(limit, (expected-eps)/(spread+damping)), mean)
		}
	}
}

// Scaled is [AtLeast] with each asset's move multiplied by another forecast, which is called only for
// the periods that move, and so must keep no state.
func Scaled(u *engine.Universe, eps float64, scales forecast.Func) Func {
	var direction []float64
	u.TrackValues(&direction, 0)
	return func(b *Portfolio, f []float64) {
		if expected, mean, spread, usable := numeric.Measure(b.Weights, f); usable && expected < eps {
			for i, scale := range scales(b.Period) {
				direction[i] = numeric.Bounded(scale) * (f[i] - mean)
			}
			b.Move(direction, (eps-expected)/spread, 0)
		}
	}
}

// FixedLength is b ← P(b + eps c / |c|).
func FixedLength(eps float64) Func {
	return func(b *Portfolio, f []float64) {
		if _, mean, spread, usable := numeric.Measure(b.Weights, f); usable {
			b.Move(f, eps/math.Sqrt(spread), mean)
		}
	}
}

// SoftThreshold is b ← P(h + eta c / h·f) from the drifted weights h, with each asset's move shortened
// by lambda plus perFee times its fee.
func SoftThreshold(u *engine.Universe, eta, lambda, perFee float64) Func {
	var fees []float64
	u.TrackFees(&fees)
	return func(b *Portfolio, f []float64) {
		b.Drift()
		h := b.Weights
		expected, mean, _, _ := numeric.Measure(h, f)
		scale := eta / numeric.Bounded(expected)
		for i, fee := range fees {
			move := scale * (f[i] - mean)
			threshold := lambda + perFee*fee
			h[i] += move - min(max(move, -threshold), threshold)
		}
		b.Project()
	}
}
