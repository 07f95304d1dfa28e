package simplex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/backtest/internal/cost"
)

// A costProblem is a portfolio problem with trading costs, stated on the weights themselves.
type costProblem struct {
	set     Signed
	isLong  bool // the set is the limits' part of the simplex
	hessian *mat.Dense
	linear  []float64
	costs   Costs
}

func drawCostProblem(seed uint64) costProblem {
	random := rand.New(rand.NewPCG(seed, 7))
	pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	n, periods := 2+random.IntN(int(pick(4, 12, 40))), 2+random.IntN(30)
	returns := mat.NewDense(periods, n, nil)
	returns.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, returns)
	for t := range periods {
		floats.AddConst(random.NormFloat64(), returns.RawRowView(t))
	}
	p := costProblem{hessian: new(mat.Dense), linear: make([]float64, n), isLong: random.IntN(2) == 0}
	c := &p.costs
	c.Held, c.Borrowing, c.Multiple = make([]float64, n), make([]float64, n+1), pick(0.1, 1, 10)
	c.Trading = cost.Model{Fees: make([]float64, n), Impact: make([]float64, n), Scale: pick(0, 0, 1e-3, 1, 100)}
	limits := &Limits{Min: make([]float64, n), Max: make([]float64, n)}
	p.set = Signed{Long: 1, Limits: limits}
	if !p.isLong {
		p.set.Long, p.set.Short, p.set.AnyNet = pick(1, 1.3, 2), pick(0, 0.3, 1), random.IntN(3) == 0
	}
	even := p.set.Long / float64(n)
	most, fee, size, borrowing := even*pick(1, 1+1e-9, 1.5, 3, 100), pick(0, 0.1, 3), pick(0, 0.3, 10, 1000), pick(0, 0.5)
	for i := range n {
		p.linear[i], c.Trading.Fees[i], c.Trading.Impact[i] = size*random.NormFloat64(), fee*pick(1, 1, 0, 2), pick(0, 1, 1, random.Float64())
		limits.Max[i], c.Borrowing[i], c.Held[i] = min(most, 0.999), borrowing*pick(1, 2), even*pick(0, 0, 1, 3*random.Float64())
		if !p.isLong && random.IntN(3) == 0 {
			c.Held[i] *= -1
		}
		if random.IntN(8) == 0 && p.set.Short < 1 {
			limits.Min[i] = min(even, 0.999) * pick(0.2, 1) * (p.set.Long - p.set.Short) / p.set.Long
		}
		if i > 0 && random.IntN(6) == 0 { // a duplicate
			returns.SetCol(i, mat.Col(nil, i-1, returns))
			p.linear[i] = p.linear[i-1]
		}
	}
	c.Borrowing[n] = pick(0, 1)
	for rest := random.Perm(n); len(rest) > 3 && random.IntN(3) > 0; {
		count := 1 + random.IntN(len(rest)/2)
		share := float64(count) * even
		limits.Groups = append(limits.Groups, Group{rest[:count], share * pick(0, 0, 0.3) * (1 - p.set.Short), min(share*pick(1, 1.2), 0.999)})
		rest = rest[count:]
	}
	p.hessian.Mul(returns.T(), returns)
	ridge := pick(1e-4, 0.1, 0.1) * mat.Trace(p.hessian) / float64(n)
	for i := range n {
		p.hessian.Set(i, i, p.hessian.At(i, i)+ridge)
	}
	return p
}

func (p costProblem) solve(w []float64) error {
	h := &Square{len(w), p.hessian.RawMatrix().Data}
	if p.isLong {
		return (&Quadratic{Limits: p.set.Limits, Costs: &p.costs}).Minimize(w, h, p.linear)
	}
	var split Split
	split.Reset(p.set, len(w))
	return split.Minimize(w, h, h.Cells[0], p.linear, &p.costs)
}

// excess returns how far some weights are outside the set.
func (p costProblem) excess(w []float64) float64 {
	l := p.set.Limits
	sides := func(assets []int) (long, short float64) {
		for _, i := range assets {
			long, short = long+max(w[i], 0), short+max(-w[i], 0)
		}
		return long, short
	}
	var all []int
	var excess float64
	for i, weight := range w {
		all, excess = append(all, i), max(excess, math.Abs(weight)-l.Max[i])
		if l.Min[i] > 0 {
			excess = max(excess, l.Min[i]-weight)
		}
	}
	for _, g := range l.Groups {
		long, short := sides(g.Assets)
		excess = max(excess, long-g.Max, short-g.Max, g.Min-long)
		if g.Min > 0 {
			excess = max(excess, short)
		}
	}
	long, short := sides(all)
	if !p.set.AnyNet {
		excess = max(excess, math.Abs(long-short-p.set.Long+p.set.Short))
	}
	return max(excess, long-p.set.Long, short-p.set.Short)
}

// change returns what moving some weight from asset j to asset i adds to the objective. The asset n is cash.
func (p costProblem) change(w, gradient []float64, i, j int, amount float64) (change float64) {
	c, n := p.costs, len(w)
	moves := map[int]float64{i: amount, j: -amount}
	for a, move := range moves {
		if a == n {
			cash := 1 - floats.Sum(w)
			change += c.Borrowing[n] * (max(-cash-move, 0) - max(-cash, 0))
			continue
		}
		change += move*gradient[a] + c.Borrowing[a]*(max(-w[a]-move, 0)-max(-w[a], 0))
		change += c.Multiple * (c.Trading.Cost(a, math.Abs(w[a]+move-c.Held[a])) - c.Trading.Cost(a, math.Abs(w[a]-c.Held[a])))
		for b, other := range moves {
			if b < n {
				change += move * other * p.hessian.At(a, b) / 2
			}
		}
	}
	return change
}

// The limits bound nested sums, so every feasible direction is made of exchanges between two assets, or of one for cash. A
// point is therefore the minimum if no exchange gains. The amount is a tenth of the accuracy that is promised.
func TestNoExchangeImprovesOnTheMinimumWithCosts(t *testing.T) {
	const amount = 1e-8
	solved := 0
	for seed := range uint64(problems) {
		p := drawCostProblem(seed)
		n := len(p.linear)
		w, other := slices.Clone(p.costs.Held), make([]float64, n)
		if err := p.solve(w); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if excess := p.excess(w); excess > 1e-12 {
			if p.isFeasible() {
				t.Fatalf("seed %d: the weights are %g outside a set that has a point", seed, excess)
			}
			continue
		}
		solved++
		if err := p.solve(other); err != nil || floats.Distance(w, other, math.Inf(1)) > 1e-8 {
			t.Fatalf("seed %d: from cash the weights are %g away, with the error %v", seed, floats.Distance(w, other, math.Inf(1)), err)
		}
		var gradient mat.VecDense
		gradient.MulVec(p.hessian, mat.NewVecDense(n, w))
		slopes := floats.AddTo(make([]float64, n), gradient.RawVector().Data, p.linear)
		rounding := 1e-15 * p.costs.Multiple * (10 + p.costs.Trading.Scale)
		for i := range n + 1 {
			for j := range n + 1 {
				if i == j || p.change(w, slopes, i, j, amount) >= -rounding {
					continue
				}
				moved := append(slices.Clone(w), 0)
				moved[i], moved[j] = moved[i]+amount, moved[j]-amount
				if p.excess(moved[:n]) <= 1e-12 {
					t.Fatalf("seed %d: moving weight from %d to %d gains %g", seed, j, i, -p.change(w, slopes, i, j, amount))
				}
			}
		}
	}
	if solved < problems*8/10 {
		t.Errorf("only %d problems had a portfolio", solved)
	}
}

const problems = 4000

// isFeasible looks for a point of the set by projection.
func (p costProblem) isFeasible() bool {
	var split Split
	w := make([]float64, len(p.linear))
	split.Reset(p.set, len(w))
	split.Project(w)
	return p.excess(w) <= 1e-13
}
