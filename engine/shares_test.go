package engine_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// A world is a random market with rules and a scripted strategy.
type world struct {
	prices      [][]float64 // by close; NaN where there is none
	scores      [][]float64 // the strategy's target before it is normalised; nil for no trade
	fixed       []float64   // if not nil, weights that take the place of the scores
	fees        []float64
	every       int
	delay       int
	delistAfter int
	mandate
}

func drawWorld(t *rapid.T, mostAssets int) world {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	n, closes := 1+random.IntN(mostAssets), 2+random.IntN(50)
	w := world{every: 1 + random.IntN(3), delay: random.IntN(3), delistAfter: random.IntN(4)}
	prices, missing, free := slices.Repeat([]float64{50}, n), make([]bool, n), random.IntN(4) == 0
	complete := random.IntN(4) == 0
	for i := range n {
		missing[i] = i > 0 && !complete && random.IntN(3) == 0
		if w.fees = append(w.fees, 0); !free {
			w.fees[i] = 0.05 * float64(random.IntN(4)) * random.Float64()
		}
	}
	for now := range closes {
		row, scores := make([]float64, n), make([]float64, n)
		for i := range row {
			prices[i] *= math.Exp(0.1 * random.NormFloat64())
			if i > 0 && !complete && random.IntN(8) == 0 {
				missing[i] = !missing[i]
			}
			if i > 0 && !complete && now > 0 && w.prices[now-1][i] > 0 && !missing[i] && random.IntN(60) == 0 {
				prices[i] = 0
			}
			if row[i], scores[i] = prices[i], float64(random.IntN(3))*random.Float64(); missing[i] {
				row[i] = math.NaN()
			}
		}
		if scores[0] += 0.01 * float64(random.IntN(2)); now > 0 && random.IntN(4) == 0 {
			scores = nil
		}
		w.prices, w.scores = append(w.prices, row), append(w.scores, scores)
	}
	return w
}

// target returns the strategy's weights over the listed assets, or nil.
func (w world) target(now int, listed []bool) []float64 {
	target, count := slices.Clone(w.scores[now]), 0.0
	if w.fixed != nil {
		target = slices.Clone(w.fixed)
	}
	for i := range target {
		if count++; !listed[i] {
			target[i], count = 0, count-1
		}
	}
	if absent := 1 - floats.Sum(target); w.fixed != nil && absent > 1e-12 {
		for i := range target {
			if listed[i] {
				target[i] += absent / count
			}
		}
	}
	if floats.Sum(target) == 0 {
		return nil
	}
	floats.Scale(1/floats.Sum(target), target)
	return target
}

// An account counts shares and cash, and follows the written rules one step at a time.
type account struct {
	world
	shares, last []float64
	listed       []bool
	unpriced     []int
	cash         float64
	now          int
	invested     bool
}

func (a *account) wealth() float64 { return a.cash + floats.Dot(a.shares, a.last) }

func (a *account) weights() []float64 {
	weights := floats.MulTo(make([]float64, len(a.shares)), a.shares, a.last)
	floats.Scale(1/a.wealth(), weights)
	return weights
}

func (a *account) tradable(i int) bool {
	return a.listed[i] && a.unpriced[i] == 0 && a.hasVolume(i, a.now)
}

func (a *account) mark(now int) {
	a.now = now
	for i, price := range a.prices[now] {
		if math.IsNaN(price) {
			a.unpriced[i]++
		} else {
			a.last[i], a.unpriced[i], a.listed[i] = price, 0, price > 0 && a.isMember(i, now)
		}
	}
}

// delist sells what is gone, and reports whether it held any.
func (a *account) delist(now int) (sold bool) {
	for i := range a.shares {
		returns := slices.ContainsFunc(a.prices[now:], func(row []float64) bool { return !math.IsNaN(row[i]) })
		if a.listed[i] && a.unpriced[i] > 0 && (a.unpriced[i] == a.delistAfter || a.delistAfter == 0 && !returns && a.unpriced[i] == 10) {
			a.listed[i] = false
		}
		if value := a.shares[i] * a.last[i]; !a.listed[i] {
			sold, a.cash, a.shares[i] = sold || value > 0, a.cash+value-a.cost(i, value), 0
		}
	}
	return sold
}

// trade finds by bisection the largest multiple of the target that leaves no debt. wealth is that before any sale.
func (a *account) trade(target []float64, wealth float64, sold bool) bool {
	wanted := make([]float64, len(target))
	for i, weight := range target {
		if a.tradable(i) {
			wanted[i] = weight
		}
	}
	if floats.Sum(wanted) == 0 {
		return false
	}
	floats.Scale(1/floats.Sum(wanted), wanted)
	if wanted = a.constrain(wanted, wealth, sold); wanted == nil {
		return true
	}
	low, high := 0.0, a.wealth()
	for range 200 {
		size, cash := (low+high)/2, a.cash
		for i, weight := range wanted {
			if a.tradable(i) {
				bought := size*weight - a.shares[i]*a.last[i]
				cash -= bought + a.cost(i, math.Abs(bought))
			}
		}
		if cash >= 0 {
			low = size
		} else {
			high = size
		}
	}
	for i, weight := range wanted {
		if a.tradable(i) {
			a.shares[i] = low * weight / a.last[i]
		}
	}
	a.cash, a.invested = 0, true
	return true
}

// simulate returns the wealth after each period, and the turnover.
func (w world) simulate() (wealth []float64, turnover float64) {
	n := len(w.fees)
	a := account{world: w, shares: make([]float64, n), last: make([]float64, n), listed: make([]bool, n), unpriced: make([]int, n), cash: 1}
	var decided [][]float64
	var pending []float64
	a.mark(0)
	for now := range len(w.prices) - 1 {
		before, worth := a.weights(), a.wealth()
		sold := a.delist(now)
		for _, target := range append(decided, pending) {
			for i := range target {
				if !a.listed[i] {
					target[i] = 0 // a new listing is a new asset
				}
			}
		}
		decided = append(decided, w.target(now, a.listed))
		switch {
		case now > w.delay && decided[now-w.delay] != nil:
			pending = decided[now-w.delay]
		case now <= w.delay && decided[now] != nil && decided[0] != nil:
			pending = decided[0]
		}
		traded := false
		if now%w.every == 0 {
			traded, pending = a.trade(w.project(pending, a.listed), worth, sold), nil
		}
		if sold && !traded && !a.trade(a.weights(), worth, true) {
			a.trade(slices.Repeat([]float64{1}, n), worth, true)
		}
		if now > 0 && a.wealth() > 0 {
			turnover += floats.Distance(a.weights(), before, 1) / 2
		}
		a.mark(now + 1)
		wealth = append(wealth, a.wealth())
	}
	return wealth, turnover / float64(len(wealth)-1)
}

// script plays a world's strategy in the engine.
type script struct {
	world
	universe *engine.Universe
}

func (script) Observe(*engine.Period) {}

func (s script) Target(c *engine.Close) (weights []float64, _ error) {
	listed := make([]bool, len(s.fees))
	for i := range s.universe.Size() {
		listed[s.universe.Name(i)[0]-'A'] = true
	}
	for column, weight := range s.target(c.Number, listed) {
		if listed[column] {
			weights = append(weights, weight)
		}
	}
	return weights, nil
}

func (w world) market(t *rapid.T) (*data.Market, engine.Rules) {
	values := data.Values{Assets: letters(len(w.fees)), Cells: slices.Concat(w.prices...), Kind: data.Prices}
	m, err := data.NewMarket(values, w.delistAfter)
	if err != nil {
		t.Fatal(err)
	}
	rules := engine.Rules{AssetFees: map[string]float64{}, Schedule: engine.Every(w.every), Delay: w.delay}
	for i, name := range values.Assets {
		rules.AssetFees[name] = w.fees[i]
	}
	w.addTo(m, &rules)
	return m, rules
}

func (w world) run(t *rapid.T) *engine.Outcome {
	m, rules := w.market(t)
	entry := engine.Entry{Label: "script", New: func(u *engine.Universe) (engine.Strategy, error) { return script{w, u}, nil }}
	result, err := engine.Run(context.Background(), m, []engine.Entry{entry}, engine.Options{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	return result.Outcomes[0]
}

func TestEngineAgreesWithCountingShares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, 6)
		outcome := w.run(t)
		want, turnover := w.simulate()
		if got := floats.CumProd(make([]float64, len(want)), outcome.Growth); !floats.EqualApprox(got, want, 1e-10) {
			t.Fatalf("wealth is\n%v, and by shares\n%v\nin %+v", got, want, w)
		}
		if math.Abs(outcome.Turnover-turnover) > 1e-10 {
			t.Fatalf("turnover is %v, and by shares %v", outcome.Turnover, turnover)
		}
	})
}

func TestSideBooksAgreeWithCountingShares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, 6)
		detail := w.run(t).Detail
		check := func(name string, logWealth float64, other world) {
			if wealth, _ := other.simulate(); !(math.Abs(math.Exp(logWealth)-wealth[len(wealth)-1]) < 1e-10*(1+math.Exp(logWealth))) {
				t.Fatalf("%s: wealth is %v, and by shares %v", name, math.Exp(logWealth), wealth[len(wealth)-1])
			}
		}
		late := w
		late.delay++
		check("late", detail.LateLogWealth, late)
		for level, fee := range engine.FeeLevels() {
			w.fees = slices.Repeat([]float64{fee}, len(w.fees))
			check(fmt.Sprint("fee ", fee), detail.FeeLogWealth[level], w)
		}
	})
}
