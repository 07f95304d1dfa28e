package step

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// Lazy moves b to the w that minimises -eta w·f / b·f + alpha |w - b|₁ + beta |w - b|² / 2 on the simplex:
// w = max(0, b + soft(eta f / b·f - level, alpha) / beta), at the level that makes it sum to 1.
func Lazy(u *engine.Universe, eta, alpha, beta float64) Func {
	rate, band := eta/beta, 2*alpha/beta
	var lean float64 // a moving average of (level - middle) / spread, which gives the search its first guess
	var next []float64
	u.TrackValues(&next, 0)
	return func(b *Portfolio, f []float64) {
		// An asset is bought if scale (f - most) is above the level, and sold if it is below level - band.
		sum, least, most := vec.Range(f)
		scale := rate / numeric.Bounded(vec.Dot(b.Weights, f))
		spread := scale * (most - least)
		if !(spread > band && spread < vec.Ceiling) {
			return
		}
		low, high := max(band-spread, -1), 0.0
		middle := scale*(sum/float64(len(f))-most) + band/2
		level, total := middle+lean*spread, 0.0
		if !(level >= low && level <= high) { // a branch, unlike min and max, does not delay the search
			level = (low + high) / 2
		}
		for range 100 { // Newton's method on a piecewise linear function, kept within a bracket
			var free float64
			total, free = vec.SoftStep(next, b.Weights, f, scale, most, level, band)
			if math.Abs(total-1) < 1e-14 {
				copy(b.Weights, next)
				lean += ((level-middle)/spread - lean) / 16
				return
			}
			if total > 1 {
				low = level
			} else {
				high = level
			}
			level += (total - 1) / free
			if !(level > low && level < high) {
				level = (low + high) / 2
			}
		}
		if total > 0.5 { // rounding kept the total from reaching 1
			vec.Scale(b.Weights, next, 1/total)
		}
	}
}
