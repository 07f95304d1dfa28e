package oco

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// Flows is the set of unit flows from a source to a sink of a directed acyclic graph, with a
// coordinate for each edge. It is the convex hull of the paths, so a flow gives each edge's
// probability of being taken. It is not safe for concurrent use.
type Flows struct {
	graph    *graph
	diameter float64

	// The last projection as a mixture of paths, from which the next one starts.
	paths     [][]int
	shares    []float64
	overlaps  overlaps
	quadratic simplex.Quadratic

	goal, linear, residual []float64
}

// overlaps counts the edges that each pair of paths share.
type overlaps [][]float64

func (o *overlaps) Row(i int) []float64 { return (*o)[i] }

// NewFlows returns the flows of a graph.
func NewFlows(edges []Edge, source, sink int) (*Flows, error) {
	g, err := newGraph(edges, source, sink)
	if err != nil {
		return nil, err
	}
	longest := g.shortestPath(slices.Repeat([]float64{-1}, len(edges)))
	f := &Flows{graph: g, diameter: math.Sqrt(2 * float64(len(longest)))}
	f.goal, f.residual = make([]float64, len(edges)), make([]float64, len(edges))
	f.add(longest, 1)
	return f, nil
}

// Dim implements [Set].
func (f *Flows) Dim() int { return len(f.graph.edges) }

// Diameter implements [Set]. Two paths differ in at most twice the edges of the longest.
func (f *Flows) Diameter() float64 { return f.diameter }

// Center implements [Set]. It is the flow that splits equally at every node.
func (f *Flows) Center(dst []float64) { f.graph.evenFlow(dst) }

// Cheapest implements [Set]. It is a shortest path.
func (f *Flows) Cheapest(dst, cost []float64) {
	clear(dst)
	for _, edge := range f.graph.shortestPath(cost) {
		dst[edge] = 1
	}
}

// Step implements [Set] by Wolfe's method: find the best mixture of the paths at hand, and add the
// path that most improves on it, until none does.
func (f *Flows) Step(dst, x, direction []float64, size float64) {
	vec.AddScaled(f.goal, x, direction, size, 0)
	f.dropUnusedPaths()
	f.linear = f.linear[:0]
	for {
		for _, path := range f.paths[len(f.linear):] {
			f.linear = append(f.linear, -sumAlong(path, f.goal))
		}
		_ = f.quadratic.Minimize(f.shares, &f.overlaps, f.linear) // even after an error the shares are a flow, tested below
		clear(dst)
		for p, path := range f.paths {
			for _, edge := range path {
				dst[edge] += f.shares[p]
			}
		}
		vec.AddScaled(f.residual, dst, f.goal, -1, 0)
		path := f.graph.shortestPath(f.residual)
		known := slices.ContainsFunc(f.paths, func(p []int) bool { return slices.Equal(p, path) })
		if level := vec.Dot(f.residual, dst); known || !(sumAlong(path, f.residual) < level-1e-13*(1+math.Abs(level))) {
			return
		}
		f.add(path, 0)
	}
}

func (f *Flows) add(path []int, share float64) {
	marks := f.residual
	clear(marks)
	for _, edge := range path {
		marks[edge] = 1
	}
	row := make([]float64, len(f.paths), len(f.paths)+1)
	for p, other := range f.paths {
		row[p] = sumAlong(other, marks)
		f.overlaps[p] = append(f.overlaps[p], row[p])
	}
	f.overlaps = append(f.overlaps, append(row, float64(len(path))))
	f.paths = append(f.paths, path)
	f.shares = append(f.shares, share)
}

// dropUnusedPaths starts afresh once most paths carry nothing.
func (f *Flows) dropUnusedPaths() {
	paths, shares := f.paths, f.shares
	used := 0
	for _, share := range shares {
		if share > 0 {
			used++
		}
	}
	if len(paths) <= 2*used {
		return
	}
	f.paths, f.shares, f.overlaps = nil, nil, nil
	f.quadratic.Reset()
	for p, share := range shares {
		if share > 0 {
			f.add(paths[p], share)
		}
	}
}

func sumAlong(path []int, values []float64) (sum float64) {
	for _, edge := range path {
		sum += values[edge]
	}
	return sum
}
