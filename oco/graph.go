package oco

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// An Edge joins two nodes, which are numbered from 0.
type Edge struct{ From, To int }

// A graph is directed and acyclic, with a source and a sink.
type graph struct {
	edges        []Edge
	order        []int // of the edges, so that all into a node come before any out of it
	source, sink int
	distance     []float64
	via          []int
}

func newGraph(edges []Edge, source, sink int) (*graph, error) {
	cycle := errors.New("the graph has a cycle")
	directed := simple.NewDirectedGraph()
	nodes := max(source, sink) + 1
	g := &graph{edges: slices.Clone(edges), source: source, sink: sink}
	for i, e := range edges {
		if e.From < 0 || e.To < 0 {
			return nil, fmt.Errorf("edge %d has a negative node number", i)
		}
		if e.From == e.To {
			return nil, cycle
		}
		directed.SetEdge(simple.Edge{F: simple.Node(e.From), T: simple.Node(e.To)})
		nodes = max(nodes, e.From+1, e.To+1)
		g.order = append(g.order, i)
	}
	sorted, err := topo.SortStabilized(directed, nil)
	if err != nil {
		return nil, cycle
	}
	rank := make([]int, nodes)
	for i, node := range sorted {
		rank[node.ID()] = i
	}
	slices.SortStableFunc(g.order, func(a, b int) int { return rank[edges[a].From] - rank[edges[b].From] })
	g.distance, g.via = make([]float64, nodes), make([]int, nodes)
	if source < 0 || sink < 0 || len(g.shortestPath(make([]float64, len(edges)))) == 0 {
		return nil, errors.New("no path leads from the source to the sink")
	}
	return g, nil
}

// shortestPath returns the edges of a cheapest path, from the sink back. Costs may be negative.
func (g *graph) shortestPath(cost []float64) (path []int) {
	for node := range g.distance {
		g.distance[node], g.via[node] = math.Inf(1), -1
	}
	g.distance[g.source] = 0
	for _, i := range g.order {
		if e := g.edges[i]; g.distance[e.From]+cost[i] < g.distance[e.To] {
			g.distance[e.To] = g.distance[e.From] + cost[i]
			g.via[e.To] = i
		}
	}
	for node := g.sink; g.via[node] >= 0; node = g.edges[g.via[node]].From {
		path = append(path, g.via[node])
	}
	return path
}

// evenFlow writes the flow that splits equally, at each node, among the edges that lead to the sink.
func (g *graph) evenFlow(dst []float64) {
	exits, inflow := make([]float64, len(g.via)), make([]float64, len(g.via))
	leads := func(e Edge) bool { return e.To == g.sink || exits[e.To] > 0 }
	for _, i := range slices.Backward(g.order) {
		if e := g.edges[i]; leads(e) {
			exits[e.From]++
		}
	}
	inflow[g.source] = 1
	clear(dst)
	for _, i := range g.order {
		if e := g.edges[i]; leads(e) {
			dst[i] = inflow[e.From] / exits[e.From]
			inflow[e.To] += dst[i]
		}
	}
}
