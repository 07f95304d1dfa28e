package strategies_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies"
)

// An inspector shows a strategy's targets to a function before the engine has changed them, and never trades.
type inspector struct {
	engine.Strategy
	inspect func(c *engine.Close, target []float64)
	observe func(p *engine.Period) // or nil
	// decides, unless it is nil, picks the closes at which the strategy is asked to decide.
	decides func(now int) bool
}

func (s inspector) Observe(p *engine.Period) {
	if s.observe != nil {
		s.observe(p)
	}
	s.Strategy.Observe(p)
}

func (s inspector) Target(c *engine.Close) ([]float64, error) {
	view := *c
	view.Decides = s.decides == nil || s.decides(c.Number)
	target, err := s.Strategy.Target(&view)
	s.inspect(&view, target)
	return nil, err
}

// inspect plays a spec with the inspector that start makes.
func inspect(t rapid.TB, m *data.Market, spec string, rules engine.Rules, start func(*engine.Universe) inspector) {
	t.Helper()
	sim, entry := prepare(t, m, spec, rules)
	_, err := sim.Play(context.Background(), engine.Entry{Label: spec, New: func(u *engine.Universe) (engine.Strategy, error) {
		s := start(u)
		inner, err := entry.New(u)
		s.Strategy = inner
		return s, err
	}}, engine.Recording{})
	if err != nil {
		t.Fatal(err)
	}
}

// targets returns a spec's own target at each close.
func targets(t rapid.TB, m *data.Market, spec string, rules engine.Rules, decides func(int) bool) (all [][]float64) {
	t.Helper()
	inspect(t, m, spec, rules, func(*engine.Universe) inspector {
		return inspector{decides: decides, inspect: func(_ *engine.Close, target []float64) { all = append(all, slices.Clone(target)) }}
	})
	return all
}

// drawLimitedMarket draws a market, which may have listings, twins, a flat asset and CASH, and limits that it can meet.
func drawLimitedMarket(t *rapid.T, model string) (*data.Market, engine.Rules) {
	seed := rapid.Uint64().Draw(t, "seed")
	random := rand.New(rand.NewPCG(seed, 0))
	for {
		m, err := data.Generate(data.Synthetic{Model: model, Assets: 4 + random.IntN(24), Periods: 40, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		if m.Absences == nil && random.IntN(3) == 0 {
			for row := range slices.Chunk(m.Relatives, len(m.Assets)) {
				row[1], row[2] = row[0], 1
			}
		}
		if random.IntN(2) == 0 {
			m, err = m.WithCash(0.03)
		}
		if err != nil {
			t.Fatal(err)
		}
		rules := engine.Rules{MaxWeight: []float64{1, 0.5, 0.25, 0.1}[random.IntN(4)]}
		groups := make([][]string, 6)
		for _, name := range m.Assets {
			k := random.IntN(len(groups))
			groups[k] = append(groups[k], name)
			if random.IntN(8) == 0 {
				rules.Limits = append(rules.Limits, engine.Limit{Name: name, Assets: []string{name}, Min: 0.05 * random.Float64(), Max: 1})
			}
		}
		for k, assets := range groups[:random.IntN(4)] {
			least := 0.1 * float64(random.IntN(3))
			rules.Limits = append(rules.Limits,
				engine.Limit{Name: fmt.Sprint("group", k), Assets: assets, Min: least, Max: least + 0.1*float64(random.IntN(4))})
		}
		if _, err := engine.NewSimulator(m, rules); err == nil {
			return m, rules
		}
	}
}

// limitsOf returns a copy of the universe's limits that the caller may change, even if there are none.
func limitsOf(u *engine.Universe) *simplex.Limits {
	l := u.Limits()
	if l == nil {
		return &simplex.Limits{Min: make([]float64, u.Size()), Max: slices.Repeat([]float64{1}, u.Size())}
	}
	return &simplex.Limits{Min: slices.Clone(l.Min), Max: slices.Clone(l.Max), Groups: l.Groups}
}

// optimalityGap returns the most that a linear function with this gradient can fall from w, among the portfolios within
// the limits that have the same sum. It is infinite if w is not within them.
func optimalityGap(l *simplex.Limits, w, gradient []float64) float64 {
	rest := 1 - floats.Sum(w)
	if !l.Contains(w) || rest < -1e-12 {
		return math.Inf(1)
	}
	withRest := simplex.Limits{Min: append(l.Min, rest), Max: append(l.Max, rest), Groups: l.Groups}
	vertex := make([]float64, len(w)+1)
	withRest.Cheapest(vertex, append(gradient, 0))
	return floats.Dot(gradient, floats.SubTo(vertex[:len(w)], w, vertex[:len(w)]))
}

// windowMoments returns the means and the shrunk covariance of the assets that are judged, and zeros for the others.
func windowMoments(past []float64, judged []bool, shrink float64) (means []float64, c *mat.SymDense) {
	n := len(judged)
	rows := mat.NewDense(len(past)/n, n, past)
	c = &mat.SymDense{}
	stat.CovarianceMatrix(c, rows, nil)
	var trace, count float64
	for i := range n {
		means = append(means, stat.Mean(mat.Col(nil, i, rows), nil)-1)
		if judged[i] {
			trace, count = trace+c.At(i, i), count+1
			continue
		}
		for j := range n {
			c.SetSym(i, j, 0)
		}
	}
	c.ScaleSym(1-shrink, c)
	for i := range n {
		if judged[i] {
			c.SetSym(i, i, c.At(i, i)+shrink*trace/count)
		}
	}
	return means, c
}

// judgedAssets marks the assets whose risk can be measured at a close.
func judgedAssets(m *data.Market, u *engine.Universe, c *engine.Close, window int) []bool {
	periods, judged := min(window, c.Number), make([]bool, u.Size())
	for i, priced := range c.Priced(periods) {
		column := slices.Index(m.Assets, u.Name(i))
		isYoung := slices.ContainsFunc(m.Absences, func(a data.Absence) bool {
			return a.Asset == column && a.Gone < a.Until && a.Until > c.Number-periods && a.Until <= c.Number
		})
		judged[i] = !isYoung && 2*priced >= periods && i != u.Cash()
	}
	return judged
}

// riskGradients holds the gradient of what each rule minimises, in units of about 1.
var riskGradients = map[string]func(w, means []float64, c *mat.SymDense) []float64{
	"min-variance": func(w, _ []float64, c *mat.SymDense) []float64 {
		return floats.ScaleTo(make([]float64, len(w)), 1/c.Trace(), times(c, w))
	},
	"mean-variance:gamma=50": func(w, means []float64, c *mat.SymDense) []float64 {
		floats.AddScaled(means, -50, times(c, w))
		return floats.ScaleTo(means, -100, means)
	},
	"max-diversification": func(w, _ []float64, c *mat.SymDense) []float64 {
		marginal, volatilities := times(c, w), make([]float64, len(w))
		for i := range w {
			volatilities[i] = math.Sqrt(c.At(i, i))
		}
		floats.AddScaled(marginal, -floats.Dot(marginal, w)/max(floats.Dot(volatilities, w), 1e-300), volatilities)
		return floats.ScaleTo(marginal, 1/c.Trace(), marginal)
	},
}

func TestRiskRulesAreOptimalWithinLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawLimitedMarket(t, rapid.SampledFrom([]string{"gbm", "noise", "listings"}).Draw(t, "model"))
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(riskGradients))).Draw(t, "rule")
		window, shrink := rapid.IntRange(3, 15).Draw(t, "window"), rapid.SampledFrom([]float64{0.1, 1, 1e-6}).Draw(t, "shrink")
		inspect(t, m, fmt.Sprintf("%s:window=%d:shrink=%v", name, window, shrink), rules, func(u *engine.Universe) inspector {
			return inspector{inspect: func(c *engine.Close, w []float64) {
				l, judged := limitsOf(u), judgedAssets(m, u, c, window)
				if c.Number < 2 || !slices.Contains(judged, true) {
					return
				}
				least, free := slices.Clone(l.Min), []int{}
				for i := range w {
					if judged[i] || i == u.Cash() && name == "mean-variance:gamma=50" {
						free = append(free, i)
					} else {
						l.Min[i], l.Max[i] = w[i], w[i]
					}
				}
				requireLeftOutAtLeast(t, l, w, least, free)
				if _, most, _ := l.Reach(); math.Abs(floats.Sum(w)-min(most, 1)) > 1e-12 {
					t.Fatalf("close %d: %v could sum to %v", c.Number, w, most)
				}
				means, covariance := windowMoments(c.Past(window), judged, shrink)
				if gap := optimalityGap(l, w, riskGradients[name](w, means, covariance)); !(gap < 1e-11) {
					t.Fatalf("close %d: %v has the gap %v in %+v", c.Number, w, gap, l)
				}
			}}
		})
	})
}

// requireLeftOutAtLeast checks that an asset that is not free has its minimum, unless its group needs more.
func requireLeftOutAtLeast(t *rapid.T, l *simplex.Limits, w, least []float64, free []int) {
	for i, weight := range w {
		needed := slices.ContainsFunc(l.Groups, func(g simplex.Group) bool {
			var most float64
			for _, j := range g.Assets {
				most += l.Max[j]
			}
			return slices.Contains(g.Assets, i) && math.Abs(most-g.Min) < 1e-12
		})
		if !slices.Contains(free, i) && (weight < least[i] || weight > least[i]+1e-12 && !needed) {
			t.Fatalf("asset %d is left out, and has %v for a minimum of %v", i, weight, least[i])
		}
	}
}

// logGradient returns the gradient of ridge |w|²/2 - Σ log(row·w).
func logGradient(rows, w []float64, ridge float64) []float64 {
	gradient := floats.ScaleTo(make([]float64, len(w)), ridge, w)
	for row := range slices.Chunk(rows, len(w)) {
		floats.AddScaled(gradient, -1/floats.Dot(row, w), row)
	}
	return gradient
}

func TestLeadersAreOptimalWithinLimits(t *testing.T) {
	// With rho=-1, corn matches every period that has a window before it.
	leaders := []struct {
		spec    string
		ridge   float64
		skipped int
	}{{"ftl", 0, 0}, {"ftrl-exact:lambda=0.5", 0.5, 0}, {"corn:window=2:rho=-1", 0, 2}}
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawLimitedMarket(t, rapid.SampledFrom([]string{"gbm", "noise", "listings"}).Draw(t, "model"))
		leader := rapid.SampledFrom(leaders).Draw(t, "leader")
		inspect(t, m, leader.spec, rules, func(u *engine.Universe) inspector {
			changed := false
			u.OnChange(func() { changed = true })
			return inspector{inspect: func(c *engine.Close, w []float64) {
				if changed || c.Number < leader.skipped+2 { // a learner gives a newcomer an equal share
					changed = false
					return
				}
				if gap := optimalityGap(limitsOf(u), w, logGradient(c.Past(c.Number-leader.skipped), w, leader.ridge)); !(gap < 1e-10) {
					t.Fatalf("close %d: %v has the gap %v", c.Number, w, gap)
				}
			}}
		})
	})
}

func TestNewtonStepProjectsInItsOwnNormWithinLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawLimitedMarket(t, rapid.SampledFrom([]string{"noise", "listings"}).Draw(t, "model"))
		inspect(t, m, "ons:delta=1:beta=0.1", rules, func(u *engine.Universe) inspector {
			var excess, held []float64 // each row of excess has x / x·b - 1, and 0 for an asset that was not listed
			u.TrackRows(&excess, m.Periods(), 0)
			changed := false
			u.OnChange(func() { changed = true })
			observe := func(p *engine.Period) {
				row := excess[(p.Number-1)*u.Size():][:u.Size()]
				floats.ScaleTo(row, 1/floats.Dot(held, p.Relatives), p.Relatives)
				floats.AddConst(-1, row)
			}
			return inspector{observe: observe, inspect: func(c *engine.Close, w []float64) {
				held = slices.Clone(w)
				gradient := slices.Clone(w)
				for row := range slices.Chunk(excess, len(w)) {
					floats.AddScaled(gradient, floats.Dot(row, w)-10, row) // 10 is delta (1 + 1/beta) - 1
				}
				if gap := optimalityGap(limitsOf(u), w, gradient); !changed && !(gap < 1e-11) {
					t.Fatalf("close %d: %v has the gap %v", c.Number, w, gap)
				}
				changed = false
			}}
		})
	})
}

func TestOptimumsStayWithinLimitsAtTheCornersOfTheirRanges(t *testing.T) {
	var specs []string
	for _, name := range []string{"min-variance", "mean-variance", "max-diversification", "ons", "ftl", "ftrl-exact", "corn"} {
		d, _ := strategies.Builtin().Find(name)
		specs = append(specs, corners(*d)...)
	}
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawLimitedMarket(t, rapid.SampledFrom([]string{"gbm", "crash", "listings"}).Draw(t, "model"))
		inspect(t, m, rapid.SampledFrom(specs).Draw(t, "spec"), rules, func(u *engine.Universe) inspector {
			return inspector{inspect: func(c *engine.Close, w []float64) {
				if !u.Limits().Contains(w) || !(floats.Sum(w) < 1+1e-12) {
					t.Fatalf("close %d: %v, which sums to %v, is outside %+v", c.Number, w, floats.Sum(w), u.Limits())
				}
			}}
		})
	})
}

func TestRegretStaysUnderItsBoundWithinLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawLimitedMarket(t, "noise")
		entries, err := strategies.Builtin().Entries("ftl,ftrl-exact,ons:delta=1:beta=0.5")
		if err != nil {
			t.Fatal(err)
		}
		sim, err := engine.NewSimulator(m, rules)
		if err != nil {
			t.Fatal(err)
		}
		best, err := sim.Play(t.Context(), hindsight.BestConstant(), engine.Recording{})
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			got, err := sim.Play(t.Context(), entry, engine.Recording{})
			if err != nil {
				t.Fatal(err)
			}
			if regret := best.LogWealth - got.LogWealth; !(regret <= got.RegretBound+1e-12) {
				t.Fatalf("%s has the regret %v and the bound %v; %v", entry.Label, regret, got.RegretBound, got.Obstacles)
			}
		}
	})
}

func TestThereIsNoBoundOnceAListingTakesALearnerOutOfTheLimits(t *testing.T) {
	m := generate(t, "listings", 16, 100)
	m.Absences = slices.DeleteFunc(m.Absences, func(a data.Absence) bool { return a.Gone == a.Until })
	outcome, _ := play(t, m, "ogd:scale=100", engine.Rules{MaxWeight: 0.25})
	if !math.IsNaN(outcome.RegretBound) || !strings.Contains(fmt.Sprint(outcome.Obstacles), "left the limits") {
		t.Errorf("the bound is %v, with the obstacles %v", outcome.RegretBound, outcome.Obstacles)
	}
}

func requireSameTargets(t *testing.T, label string, got, want [][]float64, tolerance float64) {
	t.Helper()
	for now := range want {
		if !floats.EqualApprox(got[now], want[now], tolerance) {
			t.Fatalf("%s at close %d: got %v, want %v", label, now, got[now], want[now])
		}
	}
}

func TestLimitsThatDoNotBindChangeNoOptimum(t *testing.T) {
	m := generate(t, "noise", 9, 80)
	rules := engine.Rules{Limits: []engine.Limit{{Name: "all", Assets: m.Assets, Min: 0.5, Max: 1}}}
	for _, spec := range []string{
		"min-variance", "mean-variance", "max-diversification", "ons:eta=0.1", "ftl", "ftrl-exact", "corn-k", "bk", "bnn",
	} {
		requireSameTargets(t, spec, targets(t, m, spec, rules, nil), targets(t, m, spec, engine.Rules{}, nil), 1e-8)
	}
}

// A strategy either keeps the limits itself or knows nothing of them, so that the engine scales the target it has without them.
func TestEveryStrategyKeepsLimitsOrIgnoresThem(t *testing.T) {
	keepers := strings.Fields(`min-variance mean-variance max-diversification ons ftl ftrl-exact corn corn-u corn-k bk bnn
		ogd ftrl optimistic ogd-sc pamr wmamr cwmr olmar olmar2 rmr tco gwr ppt rprt sspo aictr linear`)
	m := generate(t, "listings", 16, 100)
	rules := engine.Rules{MaxWeight: 0.25, Limits: []engine.Limit{{Name: "half", Assets: m.Assets[:8], Min: 0.2, Max: 0.3}}}
	for _, d := range strategies.Builtin().Definitions() {
		if d.Experts == strategies.OneExpert || d.Experts == strategies.SeveralExperts || d.Experts == strategies.OneSignal {
			continue
		}
		if !slices.Contains(keepers, d.Name) {
			requireSameTargets(t, d.Name, targets(t, m, d.Name, rules, nil), targets(t, m, d.Name, engine.Rules{}, nil), 0)
			continue
		}
		inspect(t, m, d.Name, rules, func(u *engine.Universe) inspector {
			return inspector{inspect: func(c *engine.Close, w []float64) {
				if !u.Limits().Contains(w) {
					t.Fatalf("%s at close %d: %v is outside the limits", d.Name, c.Number, w)
				}
			}}
		})
	}
}

var rollingRules = []string{"momentum", "inverse-volatility", "min-variance", "max-diversification", "risk-parity", "hrp"}

func TestRollingRulesNeverSeeCash(t *testing.T) {
	m := generate(t, "listings", 12, 100)
	withCash, err := m.WithCash(0.5)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range rollingRules {
		want := targets(t, m, name+":window=10", engine.Rules{}, nil)
		for now := range want {
			want[now] = append(want[now], 0)
		}
		requireSameTargets(t, name, targets(t, withCash, name+":window=10", engine.Rules{}, nil), want, 0)
	}
}

func TestRollingRulesDoNotDependOnWhichClosesDecide(t *testing.T) {
	m := generate(t, "listings", 20, 100)
	decides := func(now int) bool { return now%7 == 3 }
	for _, name := range append(rollingRules, "mean-variance") {
		for _, rules := range []engine.Rules{{}, {MaxWeight: 0.25}} {
			want := targets(t, m, name+":window=10", rules, nil)
			for now := range want {
				if !decides(now) {
					want[now] = nil
				}
			}
			requireSameTargets(t, name, targets(t, m, name+":window=10", rules, decides), want, 1e-10)
		}
	}
}

func TestAJoinerIsJudgedOnItsHistory(t *testing.T) {
	m := generate(t, "gbm", 6, 40)
	const joins = 20
	var members []engine.Membership
	for _, name := range m.Assets {
		members = append(members, engine.Membership{Asset: name, To: math.MaxInt})
	}
	members[2].From = joins
	for _, name := range append(rollingRules, "mean-variance") {
		got := targets(t, m, name+":window=10", engine.Rules{Members: members}, nil)
		want := targets(t, m, name+":window=10", engine.Rules{}, nil)
		requireSameTargets(t, name, got[joins:], want[joins:], 1e-10)
	}
}

func TestRiskRulesLeaveOutAnAssetThatMostlyHadNoPrice(t *testing.T) {
	m := generate(t, "gbm", 4, 30)
	m.Absences = []data.Absence{{Asset: 0, From: 10, Gone: 16, Until: 16}}
	for now := 10; now < 16; now++ {
		m.Relatives[(now-1)*4] = 1
	}
	for _, name := range rollingRules[1:] {
		for now, target := range targets(t, m, name+":window=10", engine.Rules{}, nil) {
			// The ten closes that end at 15 to 19 hold all six without a price.
			if leftOut := 15 <= now && now <= 19; leftOut && target[0] != 0 || (now == 14 || now == 20) && target[0] == 0 {
				t.Errorf("%s at close %d: %v", name, now, target)
			}
		}
	}
}
