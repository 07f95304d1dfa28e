package step

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// Lazy moves b to the w that minimises -eta w·f / b·f + alpha |w - b|₁ + beta |w - b|² / 2 on the simplex:
// w = max(0, b + soft(eta f / b·f - level, alpha) / beta), at the level that makes it sum to 1.
func Lazy(eta, alpha, beta float64) Func {
	var pulls, next []float64
	return func(b *Portfolio, f []float64) {
		// Measured from the top and over beta, an asset is bought above the level, and sold below level - band.
		sum, least, most := vec.Range(f)
		scale, band := eta/beta/numeric.Bounded(vec.Dot(b.Weights, f)), 2*alpha/beta
		if spread := scale * (most - least); !(spread > band && spread < vec.Ceiling) {
			return
		}
		pulls, next = vec.Resize(pulls, len(f)), vec.Resize(next, len(f))
		clear(pulls)
		vec.AddScaled(pulls, pulls, f, scale, most)
		low, high := max(band-scale*(most-least), -1), 0.0
		level := max(scale*(sum/float64(len(f))-most)+band/2, low)
		for range 100 { // Newton's method on a broken line, kept within a bracket
			total, moving := moveLazily(next, b.Weights, pulls, level, band)
			if math.Abs(total-1) < 1e-14 {
				break
			}
			if total > 1 {
				low = level
			} else {
				high = level
			}
			if level += (total - 1) / moving; !(level > low && level < high) {
				level = (low + high) / 2
			}
		}
		total, _, _ := vec.Range(next)
		vec.Scale(b.Weights, next, 1/total)
	}
}

// moveLazily writes the weights at a level, and returns their sum and how many of them move with the level.
func moveLazily(dst, from, pulls []float64, level, band float64) (total, moving float64) {
	var count uint64
	for i, pull := range pulls {
		bought, buying := vec.PositivePart(pull - level)
		sold, selling := vec.PositivePart(level - band - pull)
		weight, held := vec.PositivePart(from[i] + bought - sold)
		dst[i], total, count = weight, total+weight, count+(buying|selling)&held
	}
	return total, float64(count)
}
