package oco

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A Set is a closed, bounded, convex set of decisions.
type Set interface {
	// Dim returns the number of coordinates.
	Dim() int
	// Diameter bounds the distance between any two points.
	Diameter() float64
	// Center writes the point at which learners start.
	Center(dst []float64)
	// Step writes the point nearest to x + size direction. dst may be x.
	Step(dst, x, direction []float64, size float64)
	// Cheapest writes a point that minimises cost·x.
	Cheapest(dst, cost []float64)
}

// A WeightedSet can also project in a norm that weighs the coordinates, as [AdaGrad] needs.
type WeightedSet interface {
	Set
	// Width bounds how far two points differ in any one coordinate.
	Width() float64
	// ProjectWeighted replaces x by the point y that minimises Σ weights (y - x)². Weights are positive.
	ProjectWeighted(x, weights []float64)
}

// A SolidSet has room to explore around its centre, as a [Bandit] needs.
type SolidSet interface {
	Set
	// RandomDirection writes a uniformly random unit vector along the set. It returns the dimension
	// of such vectors, and how far the set reaches from its centre along every one.
	RandomDirection(dst []float64, random *rand.Rand) (dim, reach float64)
}

// Simplex is the set of probability vectors with that many coordinates.
type Simplex int

// Dim implements [Set].
func (s Simplex) Dim() int { return int(s) }

// Diameter implements [Set].
func (Simplex) Diameter() float64 { return math.Sqrt2 }

// Center implements [Set].
func (Simplex) Center(dst []float64) { simplex.Center(dst) }

// Step implements [Set].
func (Simplex) Step(dst, x, direction []float64, size float64) {
	simplex.Step(dst, x, direction, size, direction[0])
}

// Cheapest implements [Set].
func (Simplex) Cheapest(dst, cost []float64) {
	clear(dst)
	dst[slices.Index(cost, slices.Min(cost))] = 1
}

// Width implements [WeightedSet].
func (Simplex) Width() float64 { return 1 }

// ProjectWeighted implements [WeightedSet].
func (Simplex) ProjectWeighted(x, weights []float64) { simplex.ProjectWeighted(x, weights) }

// RandomDirection implements [SolidSet].
func (Simplex) RandomDirection(dst []float64, random *rand.Rand) (dim, reach float64) {
	n := float64(len(dst))
	if n == 1 {
		dst[0] = 0
		return 0, 1
	}
	mean := fillNormal(dst, random) / n
	for i := range dst {
		dst[i] -= mean
	}
	vec.Scale(dst, dst, 1/norm(dst))
	return n - 1, 1 / math.Sqrt(n*(n-1))
}

func fillNormal(dst []float64, random *rand.Rand) (sum float64) {
	for i := range dst {
		dst[i] = random.NormFloat64()
		sum += dst[i]
	}
	return sum
}

func norm(x []float64) float64 { return math.Sqrt(vec.Dot(x, x)) }
