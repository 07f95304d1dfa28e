package oco

import (
	"math"
	"math/rand/v2"

	"example.com/backtest/internal/vec"
)

// A Ball is the Euclidean ball around the origin.
type Ball struct {
	Coordinates int
	Radius      float64
}

// Dim implements [Set].
func (b Ball) Dim() int { return b.Coordinates }

// Diameter implements [Set].
func (b Ball) Diameter() float64 { return 2 * b.Radius }

// Center implements [Set].
func (Ball) Center(dst []float64) { clear(dst) }

// Step implements [Set].
func (b Ball) Step(dst, x, direction []float64, size float64) {
	vec.AddScaled(dst, x, direction, size, 0)
	b.project(dst)
}

func (b Ball) project(x []float64) {
	if length := norm(x); length > b.Radius {
		vec.Scale(x, x, b.Radius/length)
	}
}

// Cheapest implements [Set].
func (b Ball) Cheapest(dst, cost []float64) {
	clear(dst)
	if length := norm(cost); length > 0 {
		vec.Scale(dst, cost, -b.Radius/length)
	}
}

// Width implements [WeightedSet].
func (b Ball) Width() float64 { return 2 * b.Radius }

// ProjectWeighted implements [WeightedSet]. The answer is x w / (w + shift) for the shift that puts it
// on the sphere. One over its length is concave in the shift, so Newton's method converges from below.
func (b Ball) ProjectWeighted(x, weights []float64) {
	var shift float64
	for range 100 {
		var squares, slope float64
		for i, w := range weights {
			y := x[i] * w / (w + shift)
			squares += y * y
			slope += y * y / (w + shift)
		}
		next := shift + (math.Sqrt(squares)/b.Radius-1)*squares/slope
		if !(next > shift) {
			break
		}
		shift = next
	}
	for i, w := range weights {
		x[i] *= w / (w + shift)
	}
	b.project(x)
}

// RandomDirection implements [SolidSet].
func (b Ball) RandomDirection(dst []float64, random *rand.Rand) (dim, reach float64) {
	fillNormal(dst, random)
	vec.Scale(dst, dst, 1/norm(dst))
	return float64(len(dst)), b.Radius
}
