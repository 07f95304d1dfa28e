package simplex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// drawCaps draws wider limits, with one cap for all assets and round bounds on groups, so that many meet at a vertex.
func drawCaps(t *rapid.T) (*Limits, *rand.Rand) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for {
		n, unit := 10+random.IntN(30), []float64{0.1, 0.05, 0.25}[random.IntN(3)]
		l := &Limits{Min: make([]float64, n), Max: slices.Repeat([]float64{unit}, n), Groups: make([]Group, random.IntN(6))}
		for i := range n {
			if k := random.IntN(6); k < len(l.Groups) {
				l.Groups[k].Assets = append(l.Groups[k].Assets, i)
			}
		}
		for k := range l.Groups {
			g := &l.Groups[k]
			g.Min = unit * float64(random.IntN(3))
			g.Max = min(g.Min+unit*float64(random.IntN(4)), 1)
		}
		if least, most, unmet := l.Reach(); least <= 1+Slack && most >= 1-Slack && unmet < 0 {
			return l, random
		}
	}
}

func drawAnyLimits(t *rapid.T) (*Limits, *rand.Rand) {
	if rapid.Bool().Draw(t, "caps") {
		return drawCaps(t)
	}
	return drawLimits(t)
}

// gapWithin returns how far a convex function with this gradient at x may be above its minimum.
func gapWithin(l *Limits, x, gradient []float64) float64 {
	vertex := make([]float64, len(x))
	l.Cheapest(vertex, gradient)
	floats.SubTo(vertex, x, vertex)
	return floats.Dot(gradient, vertex)
}

// addOuter adds v v' to h, for a random v of whole numbers, in which neighbours are often equal.
func addOuter(h *Square, random *rand.Rand) []float64 {
	v := make([]float64, h.Size)
	for i := range v {
		v[i] = math.Round(random.NormFloat64())
		if i%4 == 1 {
			v[i] = v[i-1]
		}
	}
	for i := range v {
		floats.AddScaled(h.Row(i), v[i], v)
	}
	return v
}

func drawQuadratic(n int, ridge float64, random *rand.Rand) (h *Square, linear []float64) {
	h, linear = &Square{n, make([]float64, n*n)}, make([]float64, n)
	size := []float64{0, 0.1, 10}[random.IntN(3)]
	for i := range n {
		h.Row(i)[i], linear[i] = ridge, size*math.Round(2*random.NormFloat64())
	}
	for range random.IntN(n + 2) {
		addOuter(h, random)
	}
	return h, linear
}

func TestQuadraticMeetsItsConditionsWithinLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, random := drawAnyLimits(t)
		n := len(l.Min)
		h, linear := drawQuadratic(n, []float64{1, 1e-3, 1e-6}[random.IntN(3)], random)
		x, q := make([]float64, n), Quadratic{Limits: l}
		if random.IntN(2) == 0 {
			l.Center(x)
		}
		for range 6 {
			if err := q.Minimize(x, h, linear); err != nil {
				t.Fatal(err)
			}
			requireWithin(t, l, x)
			gradient := slices.Clone(linear)
			for i, weight := range x {
				floats.AddScaled(gradient, weight, h.Row(i))
			}
			if gap := gapWithin(l, x, gradient); !(gap < 1e-11) {
				t.Fatalf("%v has the gap %v in %+v", x, gap, l)
			}
			q.Update(addOuter(h, random))
			linear[random.IntN(n)] += random.NormFloat64()
		}
	})
}

// bruteForce solves the equations of every choice of constraints, and returns the best answer that is feasible.
func bruteForce(l *Limits, h *Square, linear []float64) (best []float64) {
	n, least := h.Size, math.Inf(1)
	rows, bounds := halfSpaces(l)
	var choose func(next int, chosen []int)
	choose = func(next int, chosen []int) {
		if next < len(rows) && len(chosen) < n-1 {
			choose(next+2, chosen)
			choose(next+2, append(chosen, next))
			choose(next+2, append(chosen, next+1))
			return
		}
		size := n + 1 + len(chosen)
		system, right := mat.NewDense(size, size, nil), mat.NewVecDense(size, nil)
		right.SetVec(n, 1)
		for i := range n {
			copy(system.RawRowView(i), h.Row(i))
			right.SetVec(i, -linear[i])
			system.Set(i, n, 1)
			system.Set(n, i, 1)
			for c, k := range chosen {
				system.Set(i, n+1+c, rows[k][i])
				system.Set(n+1+c, i, rows[k][i])
				right.SetVec(n+1+c, bounds[k])
			}
		}
		var solution mat.VecDense
		if solution.SolveVec(system, right) != nil {
			return
		}
		x := mat.NewVecDense(n, solution.RawVector().Data[:n])
		value := mat.Inner(x, mat.NewDense(n, n, h.Cells), x)/2 + floats.Dot(linear, x.RawVector().Data)
		if l.Contains(x.RawVector().Data) && value < least {
			best, least = x.RawVector().Data, value
		}
	}
	choose(0, nil)
	return best
}

func TestQuadraticAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, random := drawLimits(t)
		for len(l.Min) > 5 {
			l, random = drawLimits(t)
		}
		h, linear := drawQuadratic(len(l.Min), 0.5, random)
		x, q := make([]float64, h.Size), Quadratic{Limits: l}
		if err := q.Minimize(x, h, linear); err != nil {
			t.Fatal(err)
		}
		if want := bruteForce(l, h, linear); !floats.EqualApprox(x, want, 1e-9) {
			t.Fatalf("got %v, want %v, in %+v", x, want, l)
		}
	})
}

func TestSolverCertifiesAwkwardMarketsWithinLimits(t *testing.T) {
	kinds := [][]float64{nil, {1, 1, 0.5, 2}, {0, 1, 1.1, 3}, {1, 1, 1, 1, 1.01}, {1e-9, 1, 1.01, 1e9}}
	rapid.Check(t, func(t *rapid.T) {
		l, random := drawAnyLimits(t)
		n, values := len(l.Min), kinds[random.IntN(len(kinds))]
		rows := make([]float64, n*(1+random.IntN(20)))
		for i := range rows {
			rows[i] = math.Exp(0.05 * random.NormFloat64())
			if values != nil {
				rows[i] = values[random.IntN(len(values))]
			}
		}
		center, ridge := make([]float64, n), []float64{0, 0, 1e-3, 1, 100}[random.IntN(5)]
		l.Center(center)
		check := func(rows []float64, s Solution) {
			requireWithin(t, l, s.Weights)
			gradient := make([]float64, n)
			floats.AddScaled(gradient, ridge, s.Weights)
			for row := range slices.Chunk(rows, n) {
				if floats.Dot(row, center) > 0 {
					floats.AddScaled(gradient, -1/floats.Dot(row, s.Weights), row)
				}
			}
			// A slope is as large as one over its weight, and multiplies that weight's rounding.
			allowed := 1e-10 + 1e-15*floats.Norm(gradient, math.Inf(1))
			if gap := gapWithin(l, s.Weights, gradient); !(gap < allowed && s.Gap < allowed) {
				t.Fatalf("%v has the gap %v, and claims %v, with the ridge %v on %v in %+v", s.Weights, gap, s.Gap, ridge, rows, l)
			}
		}
		growing, jumping := Solver{Ridge: ridge, Limits: l}, Solver{Ridge: ridge, Limits: l}
		for at := n; at <= len(rows); at += n {
			check(rows[:at], growing.Extend(rows[:at], n))
			check(rows[at-n:], jumping.Solve(rows[at-n:], n))
		}
	})
}

func TestRestrict(t *testing.T) {
	l := &Limits{
		Min: []float64{0, 0.1, 0, 0, 0, 0.05}, Max: []float64{0.2, 0.2, 0.1, 0.05, 1, 1},
		Groups: []Group{{Assets: []int{2, 3, 4}, Min: 0.3, Max: 1}},
	}
	x := make([]float64, 6)
	restricted, budget := l.Restrict(x, []int{0, 1, 2})
	if want := []float64{0, 0, 0, 0.05, 0.15, 0.05}; !floats.EqualApprox(x, want, 1e-15) || math.Abs(budget-0.5) > 1e-15 {
		t.Errorf("the others get %v and the budget is %v, want %v and 0.5", x, budget, want)
	}
	got := slices.Concat(restricted.Min, restricted.Max, []float64{restricted.Groups[0].Min})
	if want := []float64{0, 0.2, 0, 0.4, 0.4, 0.2, 0.2}; !floats.EqualApprox(got, want, 1e-15) {
		t.Errorf("the bounds are %v, want %v", got, want)
	}
}
