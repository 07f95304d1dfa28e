package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/simplex"
)

// drawLeveredRun draws a run with short sales or leverage. Most have no costs or limits on trades, which rule out a certificate.
func drawLeveredRun(t *rapid.T, mostAssets int) *engine.Simulator {
	w := drawWorld(t, mostAssets).withTerms(t)
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "leverage"), 0))
	oneOf := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	if random.IntN(4) > 0 {
		clear(w.fees)
		w.band, w.maxTurnover, w.impact, w.delay, w.delistAfter = 0, 0, 0, w.delay*random.IntN(2), 1
	}
	if random.IntN(2) == 0 {
		w.stays = nil
		for _, row := range w.prices {
			for i, price := range row {
				if !(price > 0) {
					row[i] = 50
				}
			}
		}
	}
	m, rules := w.market(t)
	exposures := []engine.Exposure{{Long: 1.3, Short: 0.3}, {Long: 1, Short: 1}, {Long: 2}, {Long: 0.5, Short: 1}, {Long: 6, Short: 4}}
	rules.Exposure, rules.BorrowFee, rules.MarginSpread = &exposures[random.IntN(len(exposures))], oneOf(0, 0.05, 3), oneOf(0, 0.05, 3)
	if random.IntN(3) == 0 {
		rules.AssetBorrowFees = map[string]float64{"A": 1}
	}
	if random.IntN(3) == 0 && w.impact == 0 {
		withCash, err := m.WithCash(rules.RiskFree)
		if err != nil {
			t.Fatal(err)
		}
		m = withCash
	}
	sim, err := engine.NewSimulator(m, rules)
	if err != nil {
		t.Skip(err)
	}
	return sim
}

func bcrpOf(t *rapid.T, sim *engine.Simulator) (engine.BCRP, float64) {
	best, err := hindsight.BCRP(t.Context(), sim)
	if err != nil {
		t.Fatal(err)
	}
	return best, play(t, sim, hindsight.Fixed(best.Weights), engine.Recording{}).LogWealth
}

func TestNoSignedGridBeatsACertifiedBCRP(t *testing.T) {
	const steps = 8
	certified := 0
	rapid.Check(t, func(t *rapid.T) {
		sim := drawLeveredRun(t, 3)
		best, logWealth := bcrpOf(t, sim)
		if !best.Certified {
			return
		}
		certified++
		set, n := *sim.WholeSigned(), len(best.Weights)
		var split simplex.Split
		split.Reset(set, n)
		varied := n
		if set.AnyNet {
			varied--
		}
		for point := range int(math.Pow(steps+1, float64(varied))) {
			weights := make([]float64, n)
			for i := range varied {
				weights[i] = float64(point%(steps+1))/steps*(set.Long+set.Short) - set.Short
				point /= steps + 1
			}
			split.Project(weights)
			// The optimum is beaten nearby if it is beaten anywhere.
			near := floats.AddScaledTo(make([]float64, n), floats.ScaleTo(make([]float64, n), 0.999, best.Weights), 0.001, weights)
			for _, rival := range [][]float64{weights, near} {
				if got := play(t, sim, hindsight.Fixed(rival), engine.Recording{}).LogWealth; got > logWealth+best.Gap+1e-10 {
					t.Fatalf("%v ends at %v, and %+v at %v, under %+v %v", rival, got, best, logWealth, sim.Rules(), set)
				}
			}
		}
	})
	if certified == 0 {
		t.Error("no run was certified")
	}
}

func TestSignedBCRPIsNeverBelowEqualWeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sim := drawLeveredRun(t, 6)
		best, logWealth := bcrpOf(t, sim)
		equal := simplex.EqualWeights(len(best.Weights))
		floats.Scale(sim.Rules().Sides().Net(), equal)
		if set := sim.WholeSigned(); best.Certified && !set.AnyNet {
			set.Scale(equal, nil)
			if math.Abs(floats.Sum(equal)-set.Long+set.Short) > 1e-9 {
				return // the limits leave crp partly in cash, which bcrp may not be
			}
		}
		if got := play(t, sim, engine.EqualWeights(sim.Market()), engine.Recording{}).LogWealth; got > logWealth+1e-9 {
			t.Fatalf("crp ends at %v, and %+v at %v, under %+v %v", got, best, logWealth, sim.Rules(), sim.Rules().Sides())
		}
	})
}

func marketOf(t *testing.T, assets int, prices ...float64) *data.Market {
	m, err := data.NewMarket(data.Values{Assets: letters(assets), Cells: prices, Kind: data.Prices}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestSignedBCRPSurvivesBetweenTrades(t *testing.T) {
	// B ends at half its price, but first triples, which ruins a short position of a half or more.
	m := marketOf(t, 2, 10, 10, 10, 30, 10, 5)
	sim := simulator(t, m, engine.Rules{Exposure: &engine.Exposure{Long: 1, Short: 1}, Schedule: engine.Every(2)})
	best, err := hindsight.BCRP(t.Context(), sim)
	if err != nil {
		t.Fatal(err)
	}
	wealth := math.Exp(play(t, sim, hindsight.Fixed(best.Weights), engine.Recording{}).LogWealth)
	if best.Certified || best.Weights[1] <= -0.5 || wealth < 1.2499 {
		t.Errorf("%+v ends at %v, want nearly 1.25 with no certificate", best, wealth)
	}
}

func TestSignedBCRPIsCertifiedOnASchedule(t *testing.T) {
	gap := math.NaN()
	whole, delisting := generate(t, "gbm", 5, 120), marketOf(t, 3, 10, 10, 10, 11, 9, 10, 12, gap, 10, 11, gap, 11, 13, gap, 10)
	withCash, err := whole.WithCash(0.03)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range []engine.Exposure{{Long: 1.3, Short: 0.3}, {Long: 1, Short: 1}, {Long: 3, Short: 1}} {
		free := engine.Rules{Exposure: &e, Schedule: engine.Every(21), RiskFree: 0.03}
		costly := free
		costly.BorrowFee, costly.MarginSpread = 0.05, 0.05
		for m, rules := range map[*data.Market]engine.Rules{whole: costly, withCash: costly, delisting: free} {
			if best, err := hindsight.BCRP(t.Context(), simulator(t, m, rules)); err != nil || !(best.Gap < 1e-9) {
				t.Errorf("%v with %v: got %+v, %v", m.Assets, e, best, err)
			}
		}
	}
}

func TestSignedAnytimeRegretIsThatOfAShorterRun(t *testing.T) {
	cells := generate(t, "regimes", 3, 30).Relatives
	for _, schedule := range []engine.Schedule{{}, engine.Every(7)} {
		rules := engine.Rules{Exposure: &engine.Exposure{Long: 3, Short: 2}, BorrowFee: 0.1, MarginSpread: 0.1, Schedule: schedule}
		runTo := func(periods int) *engine.Result {
			m, err := data.NewMarket(data.Values{Assets: letters(3), Cells: slices.Clone(cells[:3*periods]), Kind: data.Relatives}, 0)
			if err != nil {
				t.Fatal(err)
			}
			return run(t, m, "eg", hindsight.Options{Rules: rules})
		}
		for k, got := range runTo(30).Outcomes[0].Detail.AnytimeRegret {
			short := runTo(k + 1)
			requireNear(t, "anytime regret", got, short.Hindsight().LogWealth-short.Outcomes[0].LogWealth)
		}
	}
}
