package research

import (
	"context"
	"errors"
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
	"example.com/backtest/metrics"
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
	entry, err := s.Grid.Entry(setting)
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

func TestOverfittingAgreesWithItsDefinition(t *testing.T) {
	sortino := func(returns []float64) float64 {
		downside := 0.0
		for _, r := range returns {
			downside += math.Pow(min(r, 0), 2)
		}
		return stat.Mean(returns, nil) / math.Sqrt(downside)
	}
	wealth := func(returns []float64) float64 {
		return floats.Prod(convert(returns, func(r float64) float64 { return 1 + r }))
	}
	for ranking, measure := range map[Ranking]func([]float64) float64{BySharpe: sharpe, BySortino: sortino, ByWealth: wealth} {
		t.Run(ranking.String(), func(t *testing.T) { checkOverfitting(t, ranking, measure) })
	}
}

func checkOverfitting(t *testing.T, ranking Ranking, measure func([]float64) float64) {
	const periods, settings = 64, 6
	s := prepare(t, experiment(t, data.Synthetic{Model: "noise", Assets: 4, Periods: periods}, "ppt:window=2..7:eps=0.1")) // no two tie
	s.RankBy = ranking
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
			inside, outside = append(inside, measure(in)), append(outside, measure(out))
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
	benchmark := slices.Clone(r.Benchmark.Growth)
	floats.AddConst(-1, benchmark)
	lucky := sharpe(benchmark) + stat.StdDev(sharpes,
		nil)*(0.4227843351*normal.Quantile(1-1.0/settings)+0.5772156649*normal.Quantile(1-1/(settings*math.E)))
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
	v := combine(t, s, playShard(t, s, Whole())).WalkForward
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
	if got, want := math.Exp(v.Account.LogWealth), floats.Sum(values); math.Abs(got-want) > 1e-10 || changes < 2 {
		t.Errorf("the walk-forward ends at %v, want %v after %d changes", got, want, changes)
	}
}

func TestLeadsAreInLogReturns(t *testing.T) {
	const periods, length = 512, 8 // 64 blocks
	s := prepare(t, experiment(t, data.Synthetic{Assets: 4, Periods: periods}, "olmar:window=2..4"))
	r := combine(t, s, playShard(t, s, Whole()))
	for setting, score := range r.Scores {
		returns, leads := returnsOf(t, s, setting), make([]float64, periods/length)
		for i, own := range returns {
			leads[i/length] += math.Log1p(own) - math.Log(r.Benchmark.Growth[i])
		}
		n := float64(len(leads))
		statistic := stat.Mean(leads, nil) / stat.StdErr(stat.StdDev(leads, nil), n)
		if want := statistic * math.Sqrt(n/(n-1)); math.Abs(score.Lead-want) > 1e-9 {
			t.Errorf("the lead of setting %d is %v, want %v", setting, score.Lead, want)
		}
		floats.AddConst(1, returns)
		if got, want := LeadPValue(returns, r.Benchmark.Growth),
			1-(distuv.StudentsT{Sigma: 1, Nu: n - 1}).CDF(statistic); math.Abs(got-want) > 1e-9 {
			t.Errorf("its p-value alone is %v, want %v", got, want)
		}
	}
}

func TestEachRankingPicksItsOwnWinner(t *testing.T) {
	nan := math.NaN()
	r := Result{Scores: []Score{
		{Core: metrics.Core{Sharpe: 9, Sortino: 9, Calmar: 9}, LogWealth: math.Inf(-1)},
		{Core: metrics.Core{Sharpe: 2, Sortino: 1, Calmar: 1, MaxDrawdown: 0.5, Volatility: 0.1}, Turnover: 0.3},
		{Core: metrics.Core{Sharpe: 1, Sortino: 3, Calmar: 2, MaxDrawdown: 0.4, Volatility: 0.3}, LogWealth: 2, Turnover: 0.1},
		{Core: metrics.Core{Sharpe: nan, Sortino: nan, Calmar: nan, CAGR: 0.01, Volatility: 0.2}, LogWealth: 1, Turnover: 0.1},
	}}
	for name, want := range map[string][]int{
		"Sharpe": {1, 2, 0}, "sortino": {2, 1, 0}, "wealth": {2, 3, 1}, "final_wealth": {2, 3, 1}, "cagr": {2, 3, 1}, "regret": {2, 3, 1},
		"calmar": {3, 2, 1}, "drawdown": {3, 2, 1}, "max-drawdown": {3, 2, 1}, "volatility": {1, 3, 2}, "turnover": {2, 3, 1},
	} {
		var err error
		if r.RankBy, err = ParseRanking(name); err != nil || !slices.Equal(r.Top(3), want) {
			t.Errorf("%s ranks %v, want %v; %v", name, r.Top(3), want, err)
		}
	}
}

func TestWalkForwardIsTheDefaultBenchmarkUntilItsFirstSwitch(t *testing.T) {
	e := experiment(t, data.Synthetic{Model: "listings", Assets: 40, Periods: 660}, "olmar")
	e.Rules = engine.Rules{Fee: 0.01, Delay: 2, ScoreFrom: 20, Schedule: engine.Every(3)}
	s := prepare(t, e)
	r := combine(t, s, playShard(t, s, Whole()))
	if got, want := r.WalkForward.Account.Growth[:40], r.Benchmark.Growth[:40]; r.Benchmark.Label != "market" || !slices.Equal(got, want) {
		t.Errorf("the walk-forward grows by %v, and %s by %v", got, r.Benchmark.Label, want)
	}
}

// closers are settings that count their open strategies. Setting 1 fails to start, and setting 2 to trade.
type closers struct{ open *int }

func (closers) Len() int { return 3 }

func (c closers) Entry(setting int) (engine.Entry, error) {
	return engine.Entry{Label: string(rune('a' + setting)), New: func(*engine.Universe) (engine.Strategy, error) {
		if setting == 1 {
			return nil, errors.New("no start")
		}
		*c.open++
		return closer{c, setting == 2}, nil
	}}, nil
}

type closer struct {
	closers
	fails bool
}

func (closer) Observe(*engine.Period) {}

func (c closer) Target(*engine.Close) ([]float64, error) {
	if c.fails {
		return nil, errors.New("no target")
	}
	return nil, nil
}

func (c closer) Close() error {
	*c.open--
	return nil
}

func TestWalkForwardClosesItsExperts(t *testing.T) {
	for second := range 3 {
		s, open := prepare(t, experiment(t, data.Synthetic{Periods: 40}, "crp")), 0
		s.Grid = closers{&open}
		if _, err := s.follow(t.Context(), []Switch{{Close: 5}, {Close: 10, Setting: second}}); open != 0 || (err != nil) != (second > 0) {
			t.Errorf("with setting %d, %d are left open, and the error is %v", second, open, err)
		}
	}
}

func TestShardsGiveTheSameBits(t *testing.T) {
	e := experiment(t, data.Synthetic{Model: "listings", Assets: 6, Periods: 200}, "pamr:eps=0.9..1@4,bah,crp")
	e.Rules = engine.Rules{Fee: 0.001, Delay: 1, ScoreFrom: 20, Schedule: engine.Every(2)}
	s := prepare(t, e)
	describe := func(r *Result) string {
		return fmt.Sprint(r.Scores, r.Validation.PBO, r.Validation.SPAPValue, r.WalkForward.Account.Growth)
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
	fmt.Println(len(result.Scores), "settings; luck:", result.Validation.SPAPValue >= Significance)
	// Output: 9 settings; luck: false
}
