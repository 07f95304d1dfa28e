package oco_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/oco"
)

// allPaths returns every path from a node to the sink, as a flow.
func allPaths(edges []oco.Edge, node, sink int) (paths [][]float64) {
	if node == sink {
		return [][]float64{make([]float64, len(edges))}
	}
	for i, e := range edges {
		if e.From == node {
			for _, path := range allPaths(edges, e.To, sink) {
				path[i] = 1
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func requireUnitFlow(t rapid.TB, edges []oco.Edge, sink int, flow []float64) {
	balance := make([]float64, sink+2)
	balance[0], balance[sink] = 1, -1
	for i, e := range edges {
		balance[e.From] -= flow[i]
		balance[e.To] += flow[i]
	}
	if floats.Norm(balance, 1) > 1e-12 || floats.Min(flow) < 0 {
		t.Fatalf("%v is not a unit flow of %v", flow, edges)
	}
}

// A point of a polytope is the projection exactly if no vertex lies further toward the goal.
func TestFlowsAgreeWithListingEveryPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		flows, edges, sink := randomGraph(t, random)
		paths, x, cheapest := allPaths(edges, 0, sink), make([]float64, len(edges)), make([]float64, len(edges))
		flows.Center(x)
		for range 20 {
			requireUnitFlow(t, edges, sink, x)
			direction, size := normals(random, len(x)), math.Exp(2*random.NormFloat64()-1)
			goal := floats.AddScaledTo(make([]float64, len(x)), x, size, direction)
			flows.Step(x, x, direction, size)
			flows.Cheapest(cheapest, direction)
			requireUnitFlow(t, edges, sink, cheapest)
			floats.Sub(goal, x)
			for _, path := range paths {
				if floats.Dot(goal, path) > floats.Dot(goal, x)+1e-10*(1+size) {
					t.Fatalf("%v is not the projection: %v leads closer", x, path)
				}
				if floats.Dot(direction, path) < floats.Dot(direction, cheapest)-1e-12 ||
					floats.Distance(path, x, 2) > flows.Diameter()+1e-12 {
					t.Fatalf("%v is cheaper than %v, or too far from %v", path, cheapest, x)
				}
			}
		}
	})
}

func TestBadGraphsAreRefused(t *testing.T) {
	for want, edges := range map[string][]oco.Edge{
		"cycle":    {{0, 1}, {1, 2}, {2, 1}},
		"a cycle":  {{0, 2}, {1, 1}},
		"no path":  {{0, 1}, {2, 1}},
		"negative": {{0, -1}},
	} {
		if _, err := oco.NewFlows(edges, 0, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: the error is %v", edges, err)
		}
	}
}

func TestWeightedProjectionsAreOptimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		n := 1 + random.IntN(8)
		for _, set := range []oco.WeightedSet{oco.Simplex(n), oco.Ball{Coordinates: n, Radius: 1.5}} {
			goal, weights := normals(random, n), normals(random, n)
			for i, w := range weights {
				weights[i] = math.Exp(2 * w)
			}
			x, inside, vertex := slices.Clone(goal), make([]float64, n), make([]float64, n)
			set.ProjectWeighted(x, weights)
			set.Step(inside, x, x, 0)
			gradient := floats.MulTo(make([]float64, n), weights, floats.SubTo(goal, x, goal))
			set.Cheapest(vertex, gradient)
			if gap := floats.Dot(gradient, x) - floats.Dot(gradient, vertex); gap > 1e-9*floats.Max(weights) ||
				!floats.EqualApprox(inside, x, 1e-12) {
				t.Fatalf("%v: %v is outside, or %v short of the minimum", set, x, gap)
			}
		}
	})
}

func TestGradientsAgreeWithDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	losses := []oco.Loss{oco.Linear{1, -2, 3}, &oco.Log{Payoffs: []float64{1, 2, 0}}, &oco.Log{Payoffs: []float64{1e300, 2e299, 0}}}
	for _, penalty := range penalties {
		f := &oco.Regression{Penalty: penalty, Features: normals(random, 15), Targets: normals(random, 5)}
		losses = append(losses, f, &oco.Regularized{Loss: f, Strength: 2, Center: []float64{1, 0, 1}})
	}
	x := []float64{0.2, 0.5, 0.3}
	for i, f := range losses {
		want := fd.Gradient(nil, f.Value, x, &fd.Settings{Formula: fd.Central})
		g, length := f.Gradient(x)
		if got := floats.ScaleTo(make([]float64, 3), g.Scale, g.Direction); !floats.EqualApprox(got, want, 1e-7) ||
			math.Abs(length-floats.Norm(want, 2)) > 1e-7 {
			t.Errorf("loss %d: the gradient is %v of length %v, want %v", i, got, length, want)
		}
	}
}

func TestBallTotalBeatsEveryGridPoint(t *testing.T) {
	random, ball := rand.New(rand.NewPCG(4, 0)), oco.Ball{Coordinates: 2, Radius: 1}
	for range 12 {
		g, best := regressionGame(ball, random, false, 0), make([]float64, 2)
		for range 9 {
			g.next(best)
		}
		total := g.total.(*oco.BallTotal)
		if gap := total.Minimize(best, 0); gap > 1e-9 || floats.Norm(best, 2) > 1 {
			t.Fatalf("%v has a gap of %v", best, gap)
		}
		for radius := 1.0; radius > 0; radius -= 0.05 {
			for angle := 0.0; angle < 2*math.Pi; angle += 0.02 {
				if x := []float64{radius * math.Cos(angle), radius * math.Sin(angle)}; total.Value(x) < total.Value(best)-1e-9 {
					t.Fatalf("%v beats %v", x, best)
				}
			}
		}
	}
}

func ExampleOGD() {
	set := oco.Ball{Coordinates: 2, Radius: 1}
	learner, total := oco.NewOGD(set, oco.Anytime(1)), oco.LinearTotal{Set: set}
	var suffered float64
	for range 100 {
		loss := oco.Linear{0.6, 0.8}
		suffered += loss.Value(learner.Point())
		learner.Descend(loss.Gradient(learner.Point()))
		total.Add(loss)
	}
	best := make([]float64, 2)
	total.Minimize(best, 0)
	fmt.Printf("regret %.0f, bound %.0f\n", suffered-total.Cost.Value(best), learner.Bound())
	// Output: regret 1, bound 30
}
