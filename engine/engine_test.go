package engine_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/simplex"
	"example.com/backtest/strategies"
)

func letters(n int) (names []string) {
	for i := range n {
		names = append(names, string(rune('A'+i)))
	}
	return names
}

func twoAssets(t testing.TB, kind data.Kind, cells ...float64) *data.Market {
	t.Helper()
	m, err := data.NewMarket(data.Values{Assets: letters(2), Cells: cells, Kind: kind}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t testing.TB, m *data.Market, specs string, o hindsight.Options) *engine.Result {
	t.Helper()
	entries, err := strategies.Builtin().Entries(specs)
	if err != nil {
		t.Fatal(err)
	}
	result, err := hindsight.Run(context.Background(), m, entries, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func generate(t testing.TB, model string, assets, periods int) *data.Market {
	t.Helper()
	m, err := data.Generate(data.Synthetic{Model: model, Assets: assets, Periods: periods, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func requireNear(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(got == want || math.Abs(got-want) <= 1e-11*(1+math.Abs(want))) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func TestHoldingsSurviveUnderflow(t *testing.T) {
	sudden := twoAssets(t, data.Relatives, 1e-300, 1e300, 1e-300, 1e300, 1e300, 1e-300, 1e300, 1e-300)
	requireNear(t, "log wealth", run(t, sudden, "bah", hindsight.Options{}).Outcomes[0].LogWealth, 0)

	there, back := slices.Repeat([]float64{2, 0.5}, 700), slices.Repeat([]float64{0.5, 2}, 700)
	gradual := twoAssets(t, data.Relatives, slices.Concat(there, back)...)
	requireNear(t, "log wealth", run(t, gradual, "bah", hindsight.Options{}).Outcomes[0].LogWealth, 0)
}

func TestTotalLossEndsOneStrategyOnly(t *testing.T) {
	m := twoAssets(t, data.Prices, 10, 10, 10, 0, 20, 0)
	result := run(t, m, "crp:weights=0/1,crp", hindsight.Options{})
	ruined, other := result.Outcomes[0], result.Outcomes[1]
	requireNear(t, "the ruined log wealth", ruined.LogWealth, math.Inf(-1))
	requireNear(t, "its regret", ruined.Detail.AnytimeRegret[1], math.Inf(1))
	requireNear(t, "the other log wealth", other.LogWealth, 0)
}

func TestProceedsWaitInCashWhileAllIsHalted(t *testing.T) {
	m := &data.Market{Assets: letters(2), Relatives: []float64{1, 1, 1, 3, 1, 2}, Absences: []data.Absence{
		{Asset: 0, From: 1, Gone: 1, Until: 4}, {Asset: 1, From: 1, Gone: 2, Until: 2},
	}}
	requireNear(t, "log wealth", run(t, m, "bah", hindsight.Options{}).Outcomes[0].LogWealth, math.Log((0.5+1.5)*2))
}

func TestWealthWaitsUntilTheFirstAssetLists(t *testing.T) {
	m := &data.Market{Assets: letters(2), Relatives: []float64{1, 1, 1, 1, 1, 3, 1, 2}, Absences: []data.Absence{
		{Asset: 0, Until: 5}, {Asset: 1, Until: 2},
	}}
	for _, o := range run(t, m, "bah,crp,ogd,olmar,ons", hindsight.Options{}).Outcomes {
		requireNear(t, o.Label, o.LogWealth, math.Log(6))
	}
}

func TestScoringStartsAfreshButLearningDoesNot(t *testing.T) {
	const from = 40
	m := generate(t, "gbm", 4, 100)
	whole := run(t, m, "ogd", hindsight.Options{})
	late := run(t, m, "ogd,bah", hindsight.Options{Rules: engine.Rules{ScoreFrom: from}})
	if !floats.EqualApprox(late.Outcomes[0].Growth, whole.Outcomes[0].Growth[from:], 1e-14) {
		t.Error("ogd did not learn from the earlier periods")
	}
	rest := &data.Market{Assets: m.Assets, Relatives: m.Relatives[from*4:]}
	for _, rules := range []engine.Rules{{Fee: 0.01}, {Fee: 0.01, Delay: 3, Schedule: engine.Every(7)}} {
		want := run(t, rest, "bah,crp", hindsight.Options{Rules: rules})
		rules.ScoreFrom = from
		for i, outcome := range run(t, m, "bah,crp", hindsight.Options{Rules: rules}).Outcomes {
			requireNear(t, outcome.Label, outcome.LogWealth, want.Outcomes[i].LogWealth)
		}
	}
}

func TestCalendarSchedules(t *testing.T) {
	m := twoAssets(t, data.Relatives, slices.Repeat([]float64{1, 1.01}, 400)...)
	for day := range 401 {
		m.Times = append(m.Times, time.Date(2020, 12, 29+day, 0, 0, 0, 0, time.UTC))
	}
	for name, starts := range map[string]func(time.Time) bool{
		"weekly":    func(d time.Time) bool { return d.Weekday() == time.Monday },
		"monthly":   func(d time.Time) bool { return d.Day() == 1 },
		"Quarterly": func(d time.Time) bool { return d.Day() == 1 && d.Month()%3 == 1 },
		"yearly":    func(d time.Time) bool { return d.YearDay() == 1 },
	} {
		schedule, err := engine.ParseSchedule(name)
		if err != nil {
			t.Fatal(err)
		}
		rules := engine.Rules{Schedule: schedule}
		run(t, m, "crp", hindsight.Options{Rules: rules, Watch: func(_ int, label string) func(engine.Holding) error {
			if label == engine.BestStockLabel { // it is only held
				return nil
			}
			return func(h engine.Holding) error {
				if day := m.Times[h.Close]; h.Traded != (h.Close == 0 || starts(day)) {
					t.Errorf("%s: traded is %v on %v", name, h.Traded, day)
				}
				return nil
			}
		}})
	}
}

func TestDetailByHand(t *testing.T) {
	m := twoAssets(t, data.Prices, 100, 100, 200, 100, 200, 100)
	d := run(t, m, "crp", hindsight.Options{Rules: engine.Rules{Fee: 0.01}}).Outcomes[0].Detail
	requireNear(t, "fees paid", math.Exp(d.LogFeesPaid), (0.01+0.005)/1.01)
	requireNear(t, "effective assets", d.EffectiveAssets, 2)
	requireNear(t, "A's contribution", d.Contributions[0], math.Log(1.5))
	requireNear(t, "B's contribution", d.Contributions[1], 0)
	requireNear(t, "anytime regret", d.AnytimeRegret[1], math.Log(2/1.5))
}

func TestDetailAddsUpOnAChangingMarket(t *testing.T) {
	result := run(t, generate(t, "listings", 9, 900), "ogd,olmar,bah", hindsight.Options{})
	for _, outcome := range result.Outcomes {
		requireNear(t, outcome.Label+"'s contributions", floats.Sum(outcome.Detail.Contributions), outcome.LogWealth)
		for k := range result.Checkpoints {
			var sum float64
			for _, exposure := range outcome.Detail.Exposures {
				sum += exposure.Weights[k]
			}
			if outcome.Label != engine.BestStockLabel { // that is in cash until its asset lists
				requireNear(t, outcome.Label+"'s exposure", sum, 1)
			}
		}
	}
}

func TestAnytimeRegretUsesTheBestPortfolioSoFar(t *testing.T) {
	m := generate(t, "regimes", 6, 450)
	result := run(t, m, "eg", hindsight.Options{})
	eg := result.Outcomes[0]
	for k, period := range result.Checkpoints {
		rows := m.Relatives[:period*6]
		want := simplex.LogWealth(rows, simplex.LogOptimal(rows, 6).Weights) - math.Log(floats.Prod(eg.Growth[:period]))
		requireNear(t, fmt.Sprint("regret at ", period), eg.Detail.AnytimeRegret[k], want)
	}
}

func TestBoundsAppearOnlyWhereTheyHold(t *testing.T) {
	complete := generate(t, "gbm", 4, 300)
	for name, c := range map[string]struct {
		market         *data.Market
		rules          engine.Rules
		final, anytime bool
	}{
		"plain":    {complete, engine.Rules{}, true, true},
		"fees":     {complete, engine.Rules{Fee: 0.001}, false, true},
		"delay":    {complete, engine.Rules{Delay: 1}, false, false},
		"schedule": {complete, engine.Rules{Schedule: engine.Every(2)}, false, false},
		"late":     {complete, engine.Rules{ScoreFrom: 5}, false, false},
		"listings": {generate(t, "listings", 4, 300), engine.Rules{}, false, false},
	} {
		ogd := run(t, c.market, "ogd", hindsight.Options{Rules: c.rules}).Outcomes[0]
		if math.IsNaN(ogd.RegretBound) == c.final || math.IsNaN(ogd.Detail.AnytimeBound[0]) == c.anytime {
			t.Errorf("%s: the bounds are %v and %v", name, ogd.RegretBound, ogd.Detail.AnytimeBound[0])
		}
	}
}

// spy hands the test each period, and asks for fixed weights.
type spy struct {
	see     func(*engine.Period)
	weights []float64
}

func (s spy) Observe(p *engine.Period)                { s.see(p) }
func (s spy) Target(*engine.Close) ([]float64, error) { return s.weights, nil }

func playSpy(ctx context.Context, m *data.Market, build func(*engine.Universe) spy) error {
	entry := engine.Entry{Label: "spy", New: func(u *engine.Universe) (engine.Strategy, error) { return build(u), nil }}
	_, err := hindsight.Run(ctx, m, []engine.Entry{entry}, hindsight.Options{})
	return err
}

func TestThePastIsWholeAndTheFutureOutOfReach(t *testing.T) {
	for _, m := range []*data.Market{generate(t, "gbm", 5, 60), generate(t, "listings", 9, 300)} {
		err := playSpy(t.Context(), m, func(u *engine.Universe) spy {
			return spy{see: func(p *engine.Period) {
				count := []int{3, 1, 20}[p.Number%3]
				past := p.Past(count)
				var want []float64
				for period := max(p.Number-count, 0) + 1; period <= p.Number; period++ {
					for i := range u.Size() {
						want = append(want, m.Row(period)[slices.Index(m.Assets, u.Name(i))])
					}
				}
				if !slices.Equal(past[:cap(past)], want) || cap(p.Relatives) != u.Size() {
					t.Errorf("period %d shows %v, want %v", p.Number, past[:cap(past)], want)
				}
			}}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestTrackedStateFollowsItsAssets(t *testing.T) {
	err := playSpy(t.Context(), generate(t, "listings", 12, 300), func(u *engine.Universe) spy {
		var (
			rows  []float64
			slots []int
		)
		const unknown = -1
		bySlot := make([]float64, 12)
		u.TrackRows(&rows, 2, unknown)
		u.TrackSlots(&slots, func(slot int) { bySlot[slot] = unknown })
		return spy{see: func(p *engine.Period) {
			for i, slot := range slots {
				tag := float64(crc32.ChecksumIEEE([]byte(u.Name(i))))
				if first := rows[i]; first != tag && first != unknown || rows[u.Size()+i] != first || bySlot[slot] != first {
					t.Errorf("period %d: the state of %s is mixed up", p.Number, u.Name(i))
				}
				rows[i], rows[u.Size()+i], bySlot[slot] = tag, tag, tag
			}
		}}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestBadWeightsAreErrors(t *testing.T) {
	for _, weights := range [][]float64{{0.5, 0.6}, {1.5, -0.5}, {math.NaN(), 1}, {1}} {
		err := playSpy(t.Context(), generate(t, "gbm", 2, 5), func(*engine.Universe) spy { return spy{weights: weights} })
		if err == nil || !strings.Contains(err.Error(), "spy: period 0") {
			t.Errorf("%v: the error is %v", weights, err)
		}
	}
}

func TestCancellingStopsARun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := playSpy(ctx, generate(t, "gbm", 2, 100_000), func(*engine.Universe) spy {
		return spy{see: func(*engine.Period) {
			cancel()
			time.Sleep(time.Millisecond)
		}}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestNothingIsAllocatedPerPeriod(t *testing.T) {
	short, long := generate(t, "gbm", 8, 1000), generate(t, "gbm", 8, 3000)
	entries, err := strategies.Builtin().Entries("default,mean-reversion,trend,follow-the-winner")
	if err != nil {
		t.Fatal(err)
	}
	allocations := func(m *data.Market) float64 {
		sim, err := engine.NewSimulator(m, engine.Rules{Fee: 0.001, Delay: 1})
		if err != nil {
			t.Fatal(err)
		}
		return testing.AllocsPerRun(1, func() {
			for _, entry := range entries {
				play(t, sim, entry, engine.Recording{Detail: true})
			}
		})
	}
	if extra := allocations(long) - allocations(short); extra > 200 {
		t.Errorf("2000 more periods take %v more allocations", extra)
	}
}

func BenchmarkPlay(b *testing.B) {
	for _, shape := range [][2]int{{36, 5651}, {500, 5000}} {
		sim, err := engine.NewSimulator(generate(b, "gbm", shape[0], shape[1]), engine.Rules{})
		if err != nil {
			b.Fatal(err)
		}
		entries, err := strategies.Builtin().Entries("default,pamr,cwmr,rmr")
		if err != nil {
			b.Fatal(err)
		}
		for _, entry := range entries {
			b.Run(fmt.Sprint(shape[0], "/", entry.Label), func(b *testing.B) {
				for b.Loop() {
					if _, err := sim.Play(b.Context(), entry, engine.Recording{}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*shape[0]*shape[1]), "ns/asset-period")
			})
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for _, c := range []data.Synthetic{{Model: "gbm", Assets: 36}, {Model: "gbm", Assets: 500}, {Model: "listings", Assets: 500}} {
		m := generate(b, c.Model, c.Assets, 5000)
		b.Run(fmt.Sprint(c.Model, "/", c.Assets), func(b *testing.B) {
			for b.Loop() {
				run(b, m, "default", hindsight.Options{})
			}
		})
	}
}
