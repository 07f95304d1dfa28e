package simplex_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/simplex"
)

func requireOnSimplex(t rapid.TB, x []float64) {
	t.Helper()
	if !(math.Abs(floats.Sum(x)-1) < 1e-13) || floats.Min(x) < 0 {
		t.Fatalf("%v is off the simplex", x)
	}
}

// projectBySorting is the textbook method.
func projectBySorting(v []float64) []float64 {
	x := slices.Clone(v)
	floats.AddConst(-floats.Max(v), x)
	sorted := slices.Sorted(slices.Values(x))
	slices.Reverse(sorted)
	threshold, sum := math.Inf(-1), 0.0
	for k, s := range sorted {
		sum += s
		threshold = max(threshold, (sum-1)/float64(k+1))
	}
	for i := range x {
		x[i] = max(x[i]-threshold, 0)
	}
	return x
}

func TestProjectAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.SliceOfN(rapid.Float64Range(-1, 1), 1, 70).Draw(t, "v")
		floats.Scale(rapid.SampledFrom([]float64{1e-9, 0.01, 1, 1e3, 1e18, 1e200}).Draw(t, "scale"), v)
		want := projectBySorting(v)
		simplex.Project(v)
		requireOnSimplex(t, v)
		if !floats.EqualApprox(v, want, 1e-11) {
			t.Fatalf("got %v, want %v", v, want)
		}
	})
}

// requireQuadraticMinimum checks the Karush-Kuhn-Tucker conditions.
func requireQuadraticMinimum(t *testing.T, x []float64, h *simplex.Square, linear []float64) {
	t.Helper()
	requireOnSimplex(t, x)
	gradient := slices.Clone(linear)
	for i := range x {
		gradient[i] += floats.Dot(h.Row(i), x)
	}
	if gap := floats.Dot(gradient, x) - floats.Min(gradient); gap > 1e-11 {
		t.Fatalf("%v is %v short of the minimum", x, gap)
	}
}

func TestQuadraticFollowsRankOneUpdates(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 5, 40} {
		h := &simplex.Square{Size: n, Cells: make([]float64, n*n)}
		x, v, linear := make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range n {
			h.Row(i)[i] = 1
		}
		simplex.Center(x)
		var q simplex.Quadratic
		for range 300 {
			for i := range v {
				v[i], linear[i] = random.NormFloat64()/3, linear[i]+random.NormFloat64()/20
			}
			for i := range v {
				floats.AddScaled(h.Row(i), v[i], v)
			}
			q.Update(v)
			if err := q.Minimize(x, h, linear); err != nil {
				t.Fatal(err)
			}
			requireQuadraticMinimum(t, x, h, linear)
		}
	}
}

// plainGap computes the certificate from its definition.
func plainGap(rows, x []float64, ridge float64) float64 {
	gradient := make([]float64, len(x))
	floats.AddScaled(gradient, -ridge, x)
	for row := range slices.Chunk(rows, len(x)) {
		if gain := floats.Dot(row, x); floats.Max(row) > 0 {
			for i, r := range row {
				gradient[i] += r/gain - 1
			}
		}
	}
	return floats.Max(gradient) - floats.Dot(gradient, x)
}

var awkwardRelatives = []*rapid.Generator[float64]{
	rapid.Float64Range(0.9, 1.1),
	rapid.Float64Range(0.01, 5),
	rapid.SampledFrom([]float64{1, 1, 0.5, 2}),
	rapid.SampledFrom([]float64{0, 1, 1.1, 3}),
	rapid.SampledFrom([]float64{1e-300, 1e-9, 1, 1.01, 1e9, 1e300}),
}

func TestSolverCertifiesAwkwardMarkets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, m := rapid.IntRange(1, 14).Draw(t, "n"), rapid.IntRange(1, 30).Draw(t, "m")
		rows := rapid.SliceOfN(rapid.SampledFrom(awkwardRelatives).Draw(t, "kind"), n*m, n*m).Draw(t, "rows")
		ridge := rapid.SampledFrom([]float64{0, 0, 1e-3, 1, 100}).Draw(t, "ridge")
		growing, jumping := simplex.Solver{Ridge: ridge}, simplex.Solver{Ridge: ridge}
		check := func(rows []float64, s simplex.Solution) {
			requireOnSimplex(t, s.Weights)
			if gap := plainGap(rows, s.Weights, ridge); !(gap < 1e-10 && s.Gap < 1e-10) {
				t.Fatalf("%v has gap %v, and claims %v, on %v", s.Weights, gap, s.Gap, rows)
			}
		}
		for at := n; at <= len(rows); at += n {
			check(rows[:at], growing.Extend(rows[:at], n))
			check(rows[at-n:], jumping.Solve(rows[at-n:], n))
		}
	})
}

func TestSolverFollowsALongHistory(t *testing.T) {
	const n = 25
	random, rows := rand.New(rand.NewPCG(5, 6)), make([]float64, 1500*n)
	for i := range rows {
		rows[i] = math.Exp(0.05 * random.NormFloat64())
	}
	var growing, jumping simplex.Solver
	for at := n; at <= len(rows); at += n * (1 + random.IntN(40)) {
		if gap := max(plainGap(rows[:at], growing.Extend(rows[:at], n).Weights, 0),
			plainGap(rows[at-n:], jumping.Solve(rows[at-n:], n).Weights, 0)); !(gap < 1e-10) {
			t.Fatalf("at row %d the gap is %v", at/n, gap)
		}
	}
}

func TestPickedRowsGiveWhatTheirCopiesDo(t *testing.T) {
	const n, periods = 11, 900
	random := rand.New(rand.NewPCG(3, 4))
	rows := make([]float64, n*periods)
	for i := range rows {
		rows[i] = math.Exp(0.1 * random.NormFloat64())
	}
	var solver simplex.Solver
	for range 10 {
		picks, solve := random.Perm(periods), solver.SolveTable
		for _, count := range []int{20, 21, 300, 800} {
			var copies []float64
			for _, pick := range picks[:count] {
				copies = append(copies, rows[pick*n:][:n]...)
			}
			got, want := solve(simplex.Pick(rows, n, picks[:count])).Weights, simplex.LogOptimal(copies, n).Weights
			if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
				t.Fatalf("%d picks: got %v, want %v", count, got, want)
			}
			solve = solver.ExtendTable
		}
	}
}

func TestLogOptimalBeatsEveryGridPoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.Float64Range(0.2, 3), 24, 24).Draw(t, "rows")
		var solver simplex.Solver
		best := simplex.LogWealth(rows, solver.Solve(rows, 3).Weights)
		if math.Abs(best-solver.LogWealth()) > 1e-10 {
			t.Fatalf("log wealth is %v, and %v by the solver", best, solver.LogWealth())
		}
		for a := 0.0; a <= 40; a++ {
			for b := 0.0; a+b <= 40; b++ {
				var wealth float64
				for row := range slices.Chunk(rows, 3) {
					wealth += math.Log((a*row[0] + b*row[1] + (40-a-b)*row[2]) / 40)
				}
				if wealth > best+1e-10 {
					t.Fatalf("(%v, %v)/40 earns %v, over %v", a, b, wealth, best)
				}
			}
		}
	})
}

func TestLogOptimalClosedForms(t *testing.T) {
	for name, c := range map[string]struct{ rows, want []float64 }{
		"no rows":        {nil, []float64{0.2, 0.2, 0.2, 0.2, 0.2}},
		"falling market": {[]float64{0.9, 0.8, 0.9, 0.8}, []float64{1, 0}},
		"horse race":     {[]float64{5, 0, 0, 2, 0, 7, 0, 1}, []float64{0.25, 0.75}},
		"twins":          {[]float64{1, 3, 3, 1, 0.5, 0.5}, []float64{0.25, 0.375, 0.375}},
		"flat":           {[]float64{1, 1, 1, 1}, []float64{0.25, 0.25, 0.25, 0.25}},
	} {
		if got := simplex.LogOptimal(c.rows, len(c.want)).Weights; !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func ExampleLogOptimal() {
	rows := []float64{
		1, 3,
		1, 0.5,
	}
	best := simplex.LogOptimal(rows, 2)
	fmt.Printf("weights %.2f, wealth %.4f\n", best.Weights, math.Exp(simplex.LogWealth(rows, best.Weights)))
	// Output: weights [0.25 0.75], wealth 1.5625
}

func BenchmarkLogOptimal(b *testing.B) {
	for _, shape := range [][2]int{{5000, 36}, {5000, 500}} {
		random, rows := rand.New(rand.NewPCG(3, 4)), make([]float64, shape[0]*shape[1])
		for i := range rows {
			rows[i] = math.Exp(0.02 * random.NormFloat64())
		}
		b.Run(fmt.Sprint(shape), func(b *testing.B) {
			for b.Loop() {
				simplex.LogOptimal(rows, shape[1])
			}
		})
	}
}
