package simplex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
	"pgregory.net/rapid"
)

// drawLimits draws bounds around a random portfolio, so that they can be met.
func drawLimits(t *rapid.T) (*Limits, *rand.Rand) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	n := 1 + random.IntN(9)
	inside := make([]float64, n)
	for i := range inside {
		inside[i] = random.ExpFloat64()
	}
	floats.Scale(1/floats.Sum(inside), inside)
	around := func(x float64) (low, high float64) {
		return x * []float64{0, 0, random.Float64(), 1}[random.IntN(4)], min(
			x+[]float64{1, 0.1, 0.2 * random.Float64(), 0}[random.IntN(4)], 1)
	}
	l := &Limits{Min: make([]float64, n), Max: make([]float64, n), Groups: make([]Group, random.IntN(4))}
	for i, x := range inside {
		l.Min[i], l.Max[i] = around(x)
		if k := random.IntN(4); k < len(l.Groups) {
			l.Groups[k].Assets = append(l.Groups[k].Assets, i)
		}
	}
	for k, g := range l.Groups {
		l.Groups[k].Min, l.Groups[k].Max = around(g.sum(inside))
	}
	return l, random
}

// halfSpaces returns the limits as rows a and bounds b with a·x <= b, apart from the sum of 1.
func halfSpaces(l *Limits) (rows [][]float64, bounds []float64) {
	groups := slices.Clone(l.Groups)
	for i := range l.Min {
		groups = append(groups, Group{[]int{i}, l.Min[i], l.Max[i]})
	}
	for _, g := range groups {
		if len(g.Assets) == 0 {
			continue
		}
		up, down := make([]float64, len(l.Min)), make([]float64, len(l.Min))
		for _, i := range g.Assets {
			up[i], down[i] = 1, -1
		}
		rows, bounds = append(rows, up, down), append(bounds, g.Max, -g.Min)
	}
	return rows, bounds
}

// dykstra projects on any intersection of half-spaces, by turns.
func dykstra(l *Limits, v []float64) []float64 {
	rows, bounds := halfSpaces(l)
	n := len(v)
	rows, bounds = append(rows, slices.Repeat([]float64{1}, n), slices.Repeat([]float64{-1}, n)), append(bounds, 1, -1)
	x, multipliers := slices.Clone(v), make([]float64, len(rows))
	for moved := 1.0; moved > 1e-14; {
		moved = 0
		for k, a := range rows {
			change := max((floats.Dot(a, x)-bounds[k])/floats.Dot(a, a), -multipliers[k])
			floats.AddScaled(x, -change, a)
			multipliers[k], moved = multipliers[k]+change, max(moved, math.Abs(change))
		}
	}
	return x
}

func requireWithin(t *rapid.T, l *Limits, x []float64) {
	if !l.Contains(x) || math.Abs(floats.Sum(x)-1) > 1e-12 {
		t.Fatalf("%v is outside %+v", x, l)
	}
}

func TestProjectionAgreesWithDykstra(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, random := drawLimits(t)
		for range 3 {
			v, got := make([]float64, len(l.Min)), make([]float64, len(l.Min))
			for i := range v {
				v[i] = math.Round(30*random.NormFloat64()) / 60
			}
			l.Step(got, got, v, 1, 0.25)
			requireWithin(t, l, got)
			if want := dykstra(l, v); !floats.EqualApprox(got, want, 1e-7) {
				t.Fatalf("%v goes to %v, want %v, in %+v", v, got, want, l)
			}
		}
	})
}

func TestCheapestAgreesWithALinearProgramAndAHugeStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, random := drawLimits(t)
		n := len(l.Min)
		cost, got, far := make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range cost {
			cost[i] = random.NormFloat64()
		}
		l.Cheapest(got, cost)
		requireWithin(t, l, got)
		l.Step(far, far, cost, -1e200, cost[0])
		if !floats.EqualApprox(got, far, 1e-12) {
			t.Fatalf("the cheapest is %v, and a huge step ends at %v", got, far)
		}
		rows, bounds := halfSpaces(l)
		floats.AddConst(1e-9, bounds) // the simplex method dislikes degenerate corners
		c, a, b := lp.Convert(cost, mat.NewDense(len(rows), n, slices.Concat(rows...)),
			bounds, mat.NewDense(1, n, slices.Repeat([]float64{1}, n)), []float64{1})
		want, _, err := lp.Simplex(c, a, b, 1e-12, nil)
		if err != nil {
			t.Skip(err)
		}
		if math.Abs(floats.Dot(cost, got)-want) > 1e-7 {
			t.Fatalf("%v costs %v, want %v", got, floats.Dot(cost, got), want)
		}
	})
}

func TestProjectedAscentDoesNotBeatTheSolverWithinLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, random := drawLimits(t)
		n := len(l.Min)
		rows := make([]float64, n*(2+random.IntN(60)))
		for i := range rows {
			rows[i] = math.Exp(0.2 * random.NormFloat64())
		}
		solver := Solver{Limits: l}
		solver.Solve(rows[:len(rows)/n/2*n], n)
		best := solver.Extend(rows, n)
		requireWithin(t, l, best.Weights)
		x, gradient := make([]float64, n), make([]float64, n)
		l.Center(x)
		for range 500 {
			clear(gradient)
			for row := range slices.Chunk(rows, n) {
				floats.AddScaled(gradient, 1/floats.Dot(row, x), row)
			}
			l.Step(x, x, gradient, float64(n)/float64(len(rows)), 0)
		}
		if got, rival := LogWealth(rows, best.Weights), LogWealth(rows, x); best.Gap > 1e-9 || rival > got+1e-10 ||
			math.Abs(solver.LogWealth()-got) > 1e-12 {
			t.Fatalf("%+v makes %v, and %v makes %v", best, got, x, rival)
		}
	})
}
