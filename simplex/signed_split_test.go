package simplex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/backtest/internal/vec"
)

func oneOf(random *rand.Rand, values ...float64) float64 { return values[random.IntN(len(values))] }

// drawSigned draws limits around a portfolio in tenths, so that they can be met, and often meet each other.
func drawSigned(t *rapid.T) (set Signed, n int, random *rand.Rand) {
	random = rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	n, set.AnyNet = int(oneOf(random, 1, 2, 3, 3, 5, 12)), random.IntN(3) == 0
	long, short, lean := make([]float64, n), make([]float64, n), oneOf(random, -9, 0, 0.3, 0.3, 9)
	for i := range n {
		weight := math.Round(6*(random.Float64()-0.5+lean)) / 10
		if math.Abs(lean) > 1 {
			weight = math.Copysign(oneOf(random, 0, 0.2, 0.9), lean)
		}
		long[i], short[i] = max(weight, 0), max(-weight, 0)
	}
	unused := oneOf(random, 0, 0, 0.3, 2)
	set.Long, set.Short = floats.Sum(long)+unused, floats.Sum(short)+unused
	if random.IntN(4) == 0 {
		return set, n, random
	}
	around := func(long, short float64) (least, most float64) {
		if short == 0 {
			least = min(long, 1) * oneOf(random, 0, 0, 0, 0.5, 1)
		}
		return least, min(max(long, short)+oneOf(random, 0, 0.1, 0.3, 1), 1)
	}
	l := &Limits{Min: make([]float64, n), Max: make([]float64, n), Groups: make([]Group, random.IntN(4))}
	for i := range n {
		l.Min[i], l.Max[i] = around(long[i], short[i])
		if k := random.IntN(4); k < len(l.Groups) {
			l.Groups[k].Assets = append(l.Groups[k].Assets, i)
		}
	}
	for k, g := range l.Groups {
		l.Groups[k].Min, l.Groups[k].Max = around(g.sum(long), g.sum(short))
	}
	set.Limits = l
	return set, n, random
}

// allows is the definition of the set.
func allows(set Signed, w []float64) bool {
	const slack = 1e-11
	long, short := make([]float64, len(w)), make([]float64, len(w))
	for i, weight := range w {
		long[i], short[i] = max(weight, 0), max(-weight, 0)
	}
	if l := set.Limits; l != nil {
		groups := slices.Clone(l.Groups)
		for i := range w {
			groups = append(groups, Group{[]int{i}, l.Min[i], l.Max[i]})
		}
		for _, g := range groups {
			bought, sold := g.sum(long), g.sum(short)
			if g.Max < 1 && max(bought, sold) > g.Max+slack || g.Min > 0 && (bought < g.Min-slack || sold > slack) {
				return false
			}
		}
	}
	return floats.Sum(long) <= set.Long+slack && floats.Sum(short) <= set.Short+slack &&
		(set.AnyNet || math.Abs(floats.Sum(w)-set.Long+set.Short) <= slack)
}

// rivals returns portfolios of the set: a grid for up to three assets, and small trades from w between two assets or
// an asset and cash. Those trades span every feasible direction, so they test the conditions of optimality.
func rivals(set Signed, w []float64) (all [][]float64) {
	n := len(w)
	var grid func(head []float64)
	grid = func(head []float64) {
		switch {
		case len(head) == n:
			all = append(all, slices.Clone(head))
		case len(head) == n-1 && !set.AnyNet:
			grid(append(head, set.Long-set.Short-floats.Sum(head)))
		default:
			for step := range 11 {
				grid(append(head, (set.Long+set.Short)*float64(step)/10-set.Short))
			}
		}
	}
	if n <= 3 {
		grid(nil)
	}
	for pair := range (n + 1) * (n + 1) {
		for _, size := range []float64{1e-6, 1e-3} {
			traded := append(slices.Clone(w), 0)
			traded[pair/(n+1)] += size
			traded[pair%(n+1)] -= size
			all = append(all, traded[:n])
		}
	}
	return slices.DeleteFunc(all, func(rival []float64) bool { return !allows(set, rival) })
}

func requireBest(t *rapid.T, set Signed, w []float64, tolerance float64, objective func([]float64) float64) {
	if !allows(set, w) {
		t.Fatalf("%v is outside %+v %+v", w, set, set.Limits)
	}
	for _, rival := range rivals(set, w) {
		if objective(rival) > objective(w)+tolerance {
			t.Fatalf("%v has %v, but %v has %v, in %+v %+v", w, objective(w), rival, objective(rival), set, set.Limits)
		}
	}
}

func drawNormal(random *rand.Rand, n int, scale float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = scale * math.Round(8*random.NormFloat64()) / 8
	}
	return values
}

func TestSignedProjectionIsNearest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, n, random := drawSigned(t)
		var split Split
		split.Reset(set, n)
		v := drawNormal(random, n, oneOf(random, 0, 0.3, 3, 1e9))
		if split.Contains(v) != allows(set, v) {
			t.Fatalf("Contains(%v) is %v in %+v %+v", v, split.Contains(v), set, set.Limits)
		}
		w := slices.Clone(v)
		split.Project(w)
		scale := 1 + floats.Norm(v, 2)
		requireBest(t, set, w, 1e-12, func(w []float64) float64 { return -floats.Distance(w, v, 2) / scale })

		var face Face
		split.FindFace(&face, w)
		for i, fixed := range face.Fixed {
			if !slices.Contains(face.Free, i) && math.Abs(fixed-w[i]) > 1e-11 {
				t.Fatalf("%+v does not fix %v", face, w)
			}
		}
		for _, block := range face.Blocks {
			if sum := (Group{Assets: face.Free[block.From:block.To]}).sum(w); math.Abs(sum-block.Sum) > 1e-11 {
				t.Fatalf("%+v does not hold %v", face, w)
			}
		}
	})
}

type wholeCovariance struct{ Square }

func (c *wholeCovariance) Times(dst, x []float64) { vec.Dots(dst, slices.Clone(x), c.Cells, c.Size) }

func TestSignedQuadraticIsLeast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, n, random := drawSigned(t)
		var split Split
		split.Reset(set, n)
		w := drawNormal(random, n, 1)
		for range 3 {
			periods := 1 + random.IntN(2*n)
			factors, h := mat.NewDense(periods, n, drawNormal(random, periods*n, oneOf(random, 0, 1, 1))), mat.NewDense(n, n, nil)
			h.Mul(factors.T(), factors)
			ridge := oneOf(random, 1e-6, 0.1)
			for i := range n {
				h.Set(i, i, h.At(i, i)+ridge)
			}
			linear := drawNormal(random, n, oneOf(random, 0, 1, 30))
			if err := split.Minimize(w, &wholeCovariance{Square{n, h.RawMatrix().Data}}, h.At(0, 0), linear, nil); err != nil {
				t.Fatal(err)
			}
			requireBest(t, set, w, 1e-11, func(w []float64) float64 {
				x := mat.NewVecDense(n, w)
				return -mat.Inner(x, h, x)/2 - floats.Dot(linear, w)
			})
		}
	})
}

func TestRestrictedSplitKeepsTheOthersAtTheirLeast(t *testing.T) {
	// Asset 0 is left out, and its minimum takes from its group's long side only.
	limits := &Limits{Min: []float64{0.1, 0, 0, 0}, Max: []float64{1, 1, 1, 0.9}, Groups: []Group{{[]int{0, 1}, 0, 0.4}}}
	for _, c := range []struct {
		chosen     []int
		from, want []float64
	}{
		{[]int{1, 2, 3}, []float64{9, -9, 8}, []float64{0.3, -0.3, 0.9}},
		{[]int{1, 2, 3}, []float64{-9, 9, 0}, []float64{-0.3, 1.2, 0}},
		{[]int{1}, []float64{0}, []float64{0.3}}, // the net exposure is out of reach
	} {
		var split Split
		others := make([]float64, 4)
		split.Restrict(Signed{Long: 1.3, Short: 0.3, Limits: limits}, others, c.chosen)
		split.Project(c.from)
		if !slices.Equal(others, limits.Min) || !floats.EqualApprox(c.from, c.want, 1e-12) {
			t.Errorf("got %v beside %v, want %v", c.from, others, c.want)
		}
	}
}

// A signedMarket has rows of relatives, with a borrow fee for each asset.
type signedMarket struct {
	rows, fees   []float64
	cash, spread float64
}

func (m signedMarket) table(rows int) SignedTable {
	n := len(m.fees)
	table := SignedTable{Long: NewTable(n).Append(nil, m.rows[:rows*n])}
	table.Lent, table.Borrowed = slices.Repeat([]float64{m.cash}, rows), slices.Repeat([]float64{m.cash + m.spread}, rows)
	if slices.Max(m.fees) > 0 {
		owed := slices.Clone(m.rows[:rows*n])
		for at := range owed {
			owed[at] += m.fees[at%n]
		}
		short := NewTable(n).Append(nil, owed)
		table.Short = &short
	}
	return table
}

func (m signedMarket) logWealth(w []float64, rows int) (logWealth float64) {
	cash := 1 - floats.Sum(w)
	for row := range slices.Chunk(m.rows[:rows*len(w)], len(w)) {
		gain := floats.Dot(w, row) + cash*m.cash - m.spread*max(-cash, 0)
		for i, weight := range w {
			gain -= m.fees[i] * max(-weight, 0)
		}
		if gain < 1e-10 {
			return math.Inf(-1)
		}
		logWealth += math.Log(gain)
	}
	return logWealth
}

func drawSignedMarket(random *rand.Rand, n, rows int) signedMarket {
	m := signedMarket{rows: drawNormal(random, rows*n, oneOf(random, 0, 0.02, 0.02, 0.2, 1)), fees: make([]float64, n)}
	m.cash, m.spread = oneOf(random, 1, 1.001), oneOf(random, 0, 0.002)
	fee, twins := oneOf(random, 0, 0.003), random.IntN(4) == 0
	for i := range n {
		m.fees[i] = fee * oneOf(random, 0, 1, 2)
	}
	for at, change := range m.rows {
		m.rows[at] = max(1+change, 0)
		if twins && at%n == 1 {
			m.rows[at] = m.rows[at-1]
		}
	}
	return m
}

func TestSignedLogOptimumIsCertified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, n, random := drawSigned(t)
		most := int(oneOf(random, 3, 20, 20, 20, 300))
		m, solver := drawSignedMarket(random, n, most), SignedSolver{Set: set}
		for _, rows := range []int{random.IntN(2), most / 2, most} {
			solve := solver.Extend
			if random.IntN(3) == 0 {
				solve = solver.Solve
			}
			best := solve(m.table(rows))
			got, want := solver.LogWealth(), m.logWealth(best.Weights, rows)
			if !(best.Gap < 1e-8) || got != want && !(math.Abs(got-want) < 1e-8) {
				t.Fatalf("%+v has %v, not %v, over %d rows of %+v in %+v %+v", best, want, got, rows, m, set, set.Limits)
			}
			requireBest(t, set, best.Weights, best.Gap+1e-10, func(w []float64) float64 { return m.logWealth(w, rows) })
		}
	})
}

func TestSignedLogOptimumFindsTheFewThatSurvive(t *testing.T) {
	// At twice the wealth, only weights within about 2 edge of (1, 1) survive both crashes.
	for _, edge := range []float64{1e-2, 1e-5, 1e-9, 0, -1e-9} {
		rows := append(slices.Repeat([]float64{1.1, 1}, 500), 0, 1+edge, 1+edge, 0)
		m, solver := signedMarket{rows: rows, fees: []float64{0, 0}, cash: 1}, SignedSolver{Set: Signed{Long: 2}}
		best := solver.Solve(m.table(502))
		rounding := 1e-10 + 1e-14/(edge*edge) // of a slope, which is about 1 / edge
		if survives := solver.LogWealth() > math.Inf(-1); survives != (edge > 0) || !(best.Gap < rounding) || !survives && best.Gap != 0 {
			t.Errorf("with an edge of %g, got %+v", edge, best)
		}
	}
}
