package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// Within limits, a Solver's working set holds vertices in the place of assets: it is the fully corrective
// Frank-Wolfe method, with Newton's for the corrections.

// maxVertices ends a search that rounding keeps from settling. Its gap is then wider, and still true.
const maxVertices = 100_000

// startWithin starts from the centre, where no row's gain is needlessly zero.
func (s *Solver) startWithin() {
	s.Limits.Center(s.weights)
	s.vertices = append(s.vertices[:0], slices.Clone(s.weights))
	s.set.restart([]float64{0})
}

// addVertex adds the vertex at which the tangent plane is highest, forgets those that have left the working
// set, and returns the gradient along each.
func (s *Solver) addVertex() []float64 {
	best := make([]float64, len(s.gradient))
	vec.Scale(s.scratch, s.gradient, -1)
	s.Limits.Cheapest(best, s.scratch)
	s.byVertex = s.byVertex[:0]
	for id, vertex := range s.vertices {
		gradient := math.Inf(-1)
		if slices.Contains(s.set.assets, id) {
			gradient = vec.Dot(vertex, s.gradient)
		} else {
			s.vertices[id] = nil
		}
		s.byVertex = append(s.byVertex, gradient)
	}
	if !slices.ContainsFunc(s.vertices, func(vertex []float64) bool { return slices.Equal(vertex, best) }) {
		s.vertices, s.byVertex = append(s.vertices, best), append(s.byVertex, vec.Dot(best, s.gradient))
	}
	return s.byVertex
}

// column writes the relatives of an asset, or a vertex, in the rows from one on.
func (s *Solver) column(dst []float64, id, from int) {
	if s.Limits == nil {
		s.table.column(dst, id, from)
	} else {
		s.table.dots(dst, s.scratch, s.vertices[id], from)
	}
}

// mixVertices sets the weights from those of the working set.
func (s *Solver) mixVertices() {
	clear(s.weights)
	for j, id := range s.set.assets {
		vec.AddScaled(s.weights, s.weights, s.vertices[id], s.set.weights[j], 0)
	}
}
