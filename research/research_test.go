package research

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/testenv"
	"example.com/backtest/strategies"
)

func experiment(t testing.TB, market data.Synthetic, specs string) Experiment {
	t.Helper()
	m, err := data.Generate(market)
	if err != nil {
		t.Fatal(err)
	}
	return Experiment{Market: m, Specs: []string{specs}, Validate: true, Rules: engine.Rules{Seed: market.Seed}}
}

func prepare(t testing.TB, e Experiment) Sweep {
	t.Helper()
	grid, err := strategies.Builtin().ParseGrid(e.Specs...)
	if err != nil {
		t.Fatal(err)
	}
	sweep, err := e.Sweep(grid)
	if err != nil {
		t.Fatal(err)
	}
	return sweep
}

func playShard(t testing.TB, s Sweep, shard Shard) *Part {
	t.Helper()
	part, err := s.Play(t.Context(), shard, nil)
	if err != nil {
		t.Fatal(err)
	}
	return part
}

func combine(t testing.TB, s Sweep, parts ...*Part) *Result {
	t.Helper()
	result, err := s.Combine(t.Context(), parts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// returnsOf plays a setting again, for its period returns.
func returnsOf(t *testing.T, s Sweep, setting int) []float64 {
	t.Helper()
	entry, err := s.Settings.Entry(setting)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := s.Simulator.Play(t.Context(), entry, engine.Recording{})
	if err != nil {
		t.Fatal(err)
	}
	floats.AddConst(-1, outcome.Growth)
	return outcome.Growth
}

func sharpe(returns []float64) float64 { return stat.Mean(returns, nil) / stat.StdDev(returns, nil) }

func TestNoiseIsCalledLuckAtTheNominalRate(t *testing.T) {
	seeds, grid := uint64(60), "olmar:window=2..11:eps=1..1.1@5,pamr:eps=0.9..1.02@25,eg:eta=0.01..20@25log"
	if testenv.Long() {
		seeds, grid = 300, "olmar:window=2..21:eps=1..1.1@25,pamr:eps=0.9..1.02@250,eg:eta=0.01..20@250log"
	}
	var fooled, meanPBO float64
	for seed := range seeds {
		s := prepare(t, experiment(t, data.Synthetic{Model: "noise", Assets: 8, Periods: 750, Seed: seed}, grid))
		v := combine(t, s, playShard(t, s, Whole())).Validation
		if meanPBO += v.PBO / float64(seeds); !v.Lucky() {
			fooled++
		}
	}
	t.Logf("fooled in %v of %d markets; mean PBO %.3f", fooled, seeds, meanPBO)
	count := distuv.Binomial{N: float64(seeds), P: Significance}
	if math.Abs(fooled-count.Mean()) > 3*count.StdDev() || math.Abs(meanPBO-0.5) > 0.1 {
		t.Error("that is far from the nominal rate and a half")
	}
}

func TestPlantedMeanReversionIsNotCalledLuck(t *testing.T) {
	for seed := range uint64(5) {
		s := prepare(t, experiment(t, data.Synthetic{Model: "mean-reversion", Seed: seed}, "olmar:window=2..11:eps=1/10,eg:eta=0.01..20@20log"))
		r := combine(t, s, playShard(t, s, Whole()))
		if v := r.Validation; v.Lucky() || v.PBO > 0.1 || v.WalkForward.LogWealth < r.BuyAndHold.LogWealth {
			t.Errorf("seed %d: %+v", seed, v)
		}
	}
}

func TestOverfittingAgreesWithItsDefinition(t *testing.T) {
	const periods, settings = 64, 6
	s := prepare(t, experiment(t, data.Synthetic{Model: "noise", Assets: 4, Periods: periods}, "ppt:window=2..7:eps=0.1")) // no two tie
	var returns [settings][]float64
	for i := range returns {
		returns[i] = returnsOf(t, s, i)
	}
	overfitted, choices := 0.0, combin.Combinations(foldCount, foldCount/2)
	for _, chosen := range choices {
		var inside, outside []float64
		for _, all := range returns {
			var in, out []float64
			for period, r := range all {
				if slices.Contains(chosen, period*foldCount/periods) {
					in = append(in, r)
				} else {
					out = append(out, r)
				}
			}
			inside, outside = append(inside, sharpe(in)), append(outside, sharpe(out))
		}
		winner := outside[floats.MaxIdx(inside)]
		if rank := 1 + floats.Count(func(other float64) bool { return other < winner }, outside); 2*rank < settings+1 {
			overfitted++
		}
	}
	if got, want := combine(t, s, playShard(t, s, Whole())).Validation.PBO, overfitted/float64(len(choices)); got != want {
		t.Errorf("PBO is %v, want %v", got, want)
	}
}

func TestDeflatedSharpeAgreesWithItsDefinition(t *testing.T) {
	const periods, settings = 500, 20
	s := prepare(t, experiment(t, data.Synthetic{Assets: 4, Periods: periods}, "olmar:window=2..21"))
	r := combine(t, s, playShard(t, s, Whole()))
	var sharpes []float64
	for i := range settings {
		returns := returnsOf(t, s, i)
		sharpes = append(sharpes, sharpe(returns))
	}
	normal := distuv.UnitNormal
	lucky := stat.StdDev(sharpes, nil) * (0.4227843351*normal.Quantile(1-1.0/settings) + 0.5772156649*normal.Quantile(1-1/(settings*math.E)))
	returns := returnsOf(t, s, r.Winner)
	best, variance := floats.Max(sharpes), stat.Moment(2, returns, nil)
	skewness, kurtosis := stat.Moment(3, returns, nil)/math.Pow(variance, 1.5), stat.Moment(4, returns, nil)/(variance*variance)
	want := normal.CDF((best - lucky) * math.Sqrt(periods-1) / math.Sqrt(1-skewness*best+(kurtosis-1)/4*best*best))
	if got := r.DeflatedSharpe(r.Winner); math.Abs(got-want) > 1e-9 {
		t.Errorf("the deflated Sharpe ratio is %v, want %v", got, want)
	}
}

func TestWalkForwardPicksFromThePastAndPaysToSwitch(t *testing.T) {
	const periods, fee = 320, 0.01
	e := experiment(t, data.Synthetic{Model: "noise", Assets: 2, Periods: periods, Seed: 3}, "crp:weights=1/0,crp:weights=0/1")
	e.Rules.Fee = fee
	s := prepare(t, e)
	v := combine(t, s, playShard(t, s, Whole())).Validation
	first := returnsOf(t, s, 0)
	second := returnsOf(t, s, 1)

	values, changes := []float64{0.5 / (1 + fee), 0.5 / (1 + fee)}, 0
	for now := range periods {
		if now > 0 && now%(periods/foldCount) == 0 {
			pick := floats.MaxIdx([]float64{sharpe(first[:now]), sharpe(second[:now])})
			if values[1-pick] > 0 {
				changes++
			}
			values[pick], values[1-pick] = values[pick]+values[1-pick]*(1-fee)/(1+fee), 0
		}
		floats.Mul(values, e.Market.Row(now+1))
	}
	if got, want := math.Exp(v.WalkForward.LogWealth), floats.Sum(values); math.Abs(got-want) > 1e-10 || changes < 2 {
		t.Errorf("the walk-forward ends at %v, want %v after %d changes", got, want, changes)
	}
}

func TestShardsGiveTheSameBits(t *testing.T) {
	e := experiment(t, data.Synthetic{Model: "listings", Assets: 6, Periods: 200}, "pamr:eps=0.9..1@4,bah,crp")
	e.Rules = engine.Rules{Fee: 0.001, Delay: 1, ScoreFrom: 20, Schedule: engine.Every(2)}
	s := prepare(t, e)
	describe := func(r *Result) string {
		return fmt.Sprint(r.Scores, r.Validation.PBO, r.Validation.SPAPValue, r.Validation.WalkForward.Growth)
	}
	want := describe(combine(t, s, playShard(t, s, Whole())))
	for _, count := range []int{2, 9} {
		var parts []*Part
		for index := count; index > 0; index-- {
			parts = append(parts, playShard(t, s, Shard{index, count}))
		}
		if got := describe(combine(t, s, parts...)); got != want {
			t.Errorf("%d shards give\n%s, want\n%s", count, got, want)
		}
	}
}

func ExampleSweep() {
	market, err := data.Generate(data.Synthetic{Model: "mean-reversion", Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	grid, err := strategies.Builtin().ParseGrid("olmar:window=2..10")
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := Experiment{Market: market, Validate: true}.Sweep(grid)
	if err != nil {
		log.Fatal(err)
	}
	part, err := sweep.Play(context.Background(), Whole(), nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := sweep.Combine(context.Background(), []*Part{part})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(result.Scores), "settings; luck:", result.Validation.Lucky())
	// Output: 9 settings; luck: false
}
