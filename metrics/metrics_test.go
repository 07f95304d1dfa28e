package metrics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

var daily = Basis{PeriodsPerYear: 252}

// near checks a relative error. It takes NaN and infinities as equal to themselves.
func near(t rapid.TB, name string, got, want, tolerance float64) {
	t.Helper()
	if got != want && (!math.IsNaN(got) || !math.IsNaN(want)) && !(math.Abs(got-want) <= tolerance*math.Abs(want) && !math.IsInf(want, 0)) {
		t.Errorf("%s = %.17g, want %.17g", name, got, want)
	}
}

func randomGrowth(seed uint64, periods int) []float64 {
	random, growth := rand.New(rand.NewPCG(seed, 1)), make([]float64, periods)
	for i := range growth {
		growth[i] = math.Exp(0.0003 + 0.02*random.NormFloat64())
	}
	return growth
}

func excessReturns(growth []float64, rate float64) (returns []float64) {
	for _, g := range growth {
		returns = append(returns, g-1-rate)
	}
	return returns
}

// Returns of 10%, -20%, 5% and 25% have mean 0.05, and squared deviations that sum to 0.105.
func TestCoreByHand(t *testing.T) {
	c := Summarize([]float64{1.1, 0.8, 1.05, 1.25}, Basis{PeriodsPerYear: 4})
	near(t, "cagr", c.CAGR, 0.155, 1e-14)
	near(t, "volatility", c.Volatility, 2*math.Sqrt(0.035), 1e-14)
	near(t, "sharpe", c.Sharpe, 0.1/math.Sqrt(0.035), 1e-14)
	near(t, "sortino", c.Sortino, 1, 1e-14)
	near(t, "max drawdown", c.MaxDrawdown, 0.2, 1e-14)
	near(t, "calmar", c.Calmar, 0.775, 1e-14)
}

func TestCasesThatBacktestersGetWrong(t *testing.T) {
	near(t, "first-day loss", Summarize([]float64{0.9, 75.0 / 90}, daily).MaxDrawdown, 0.25, 1e-14)
	near(t, "weekly cagr", Summarize(slices.Repeat([]float64{1.006}, 26), Basis{PeriodsPerYear: 52}).CAGR, 0.3649, 1e-4)
	near(t, "daily rate", Basis{PeriodsPerYear: 252, RiskFree: 0.01}.PeriodRate(), 3.9486e-5, 1e-5)
	rising := Summarize([]float64{1.01, 103.0 / 101}, daily)
	near(t, "sortino without a loss", rising.Sortino, math.NaN(), 0)
	near(t, "calmar without a loss", rising.Calmar, math.NaN(), 0)
	near(t, "volatility of one period", Summarize([]float64{1.1}, daily).Volatility, math.NaN(), 0)
}

func TestFiguresMatchTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, periods := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(30, 400).Draw(t, "periods")
		basis := Basis{PeriodsPerYear: 252, RiskFree: rapid.Float64Range(0, 0.1).Draw(t, "rate")}
		growth, benchmark := randomGrowth(seed, periods), randomGrowth(seed+1, periods)
		rate, n, root := math.Pow(1+basis.RiskFree, 1.0/252)-1, float64(periods), math.Sqrt(252)
		y, x := excessReturns(growth, rate), excessReturns(benchmark, rate)

		var downside, deepest, wins float64
		var leads []float64
		wealth, peak, under, longest := 1.0, 1.0, 0, 0
		for i, g := range growth {
			downside += math.Pow(min(y[i], 0), 2)
			wealth *= g
			under++
			if wealth >= peak {
				peak, under = wealth, 0
			}
			deepest, longest = max(deepest, 1-wealth/peak), max(longest, under)
			leads = append(leads, g-benchmark[i])
			if g > benchmark[i] {
				wins++
			}
		}
		worst := slices.Sorted(slices.Values(growth))[:int(math.Ceil(n/20))]
		alpha, beta := stat.LinearRegression(x, y, nil, false)

		f := Measure(growth, benchmark, basis)
		for name, pair := range map[string][2]float64{
			"final wealth":       {f.FinalWealth.Float(), wealth},
			"cagr":               {f.CAGR, math.Pow(wealth, 252/n) - 1},
			"volatility":         {f.Volatility, stat.StdDev(y, nil) * root},
			"sharpe":             {f.Sharpe, stat.Mean(y, nil) / stat.StdDev(y, nil) * root},
			"sortino":            {f.Sortino, stat.Mean(y, nil) / math.Sqrt(downside/n) * root},
			"max drawdown":       {f.MaxDrawdown, deepest},
			"calmar":             {f.Calmar, (math.Pow(wealth, 252/n) - 1) / deepest},
			"longest drawdown":   {float64(f.LongestDrawdown), float64(longest)},
			"value at risk":      {f.ValueAtRisk, 1 - worst[len(worst)-1]},
			"expected shortfall": {f.ExpectedShortfall, 1 - stat.Mean(worst, nil)},
			"excess return":      {f.ExcessReturn, 252 * stat.Mean(leads, nil)},
			"information ratio":  {f.InformationRatio, stat.Mean(leads, nil) / stat.StdDev(leads, nil) * root},
			"win rate":           {f.WinRate, wins / n},
			"alpha":              {f.Alpha, 252 * alpha},
			"beta":               {f.Beta, beta},
		} {
			if !(math.Abs(pair[0]-pair[1]) < 1e-10*(1+math.Abs(pair[1]))) {
				t.Errorf("%s = %v, want %v", name, pair[0], pair[1])
			}
		}
	})
}

// Anscombe's first data set has the line 3.0001 + 0.5001 x, whose intercept has t = 2.667 and p = 0.0257.
func TestRegressionOnAnscombesData(t *testing.T) {
	x := []float64{10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5}
	y := []float64{8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68}
	for i := range x {
		x[i], y[i] = 1+x[i]/100, 1+y[i]/100
	}
	c := Compare(y, x, Basis{PeriodsPerYear: 1})
	near(t, "alpha", c.Alpha, 0.030001, 2e-5)
	near(t, "beta", c.Beta, 0.5001, 1e-4)
	near(t, "t", c.AlphaT, 2.667, 2e-4)
	near(t, "p", c.AlphaP, 0.0257, 2e-3)
}

func TestPValueOfALongSeriesIsTheNormalOne(t *testing.T) {
	growth, benchmark := randomGrowth(1, 1_000_000), randomGrowth(2, 1_000_000)
	for _, rate := range []float64{0.11, 0.13, 0.134, 0.14} {
		c := Compare(growth, benchmark, Basis{PeriodsPerYear: 252, RiskFree: rate})
		near(t, "p", c.AlphaP, math.Erfc(math.Abs(c.AlphaT)/math.Sqrt2), 1e-3)
	}
}

func TestRoundingMakesNoRatios(t *testing.T) {
	jitter := func(g float64) []float64 {
		return slices.Repeat([]float64{g, g * (1 + 0x1p-52), g * (1 - 0x1p-50)}, 5000)
	}
	flat := Measure(jitter(1), jitter(1)[:15000], daily)
	steady := Measure(jitter(1.006), jitter(1), daily)
	cash := Measure(jitter(math.Pow(1.02, 1.0/252)), nil, Basis{PeriodsPerYear: 252, RiskFree: 0.02})
	for i, zero := range []float64{
		flat.CAGR, flat.Volatility, flat.MaxDrawdown, flat.ValueAtRisk, flat.ExpectedShortfall, flat.ExcessReturn,
		float64(flat.LongestDrawdown), steady.Volatility, cash.Volatility,
	} {
		if zero != 0 {
			t.Errorf("figure %d is %v, want 0", i, zero)
		}
	}
	for i, undefined := range []float64{
		flat.Sharpe, flat.Sortino, flat.Calmar, flat.Beta, flat.AlphaT, flat.WinRate, flat.InformationRatio,
		steady.Sharpe, steady.InformationRatio, steady.Beta, cash.Sharpe, cash.Sortino, cash.Alpha,
	} {
		if !math.IsNaN(undefined) {
			t.Errorf("ratio %d is %v, want none", i, undefined)
		}
	}
	if got := LongestDrawdown([]float64{0.7, 1 / 0.7 * (1 - 0x1p-52), 1, 1}); got != 1 {
		t.Errorf("a price that returns to its peak was under it for %d periods, want 1", got)
	}
}

func TestABenchmarkAgainstItself(t *testing.T) {
	growth := randomGrowth(3, 500)
	c := Compare(growth, growth, Basis{PeriodsPerYear: 252, RiskFree: 0.03})
	if c.Alpha != 0 || c.Beta != 1 || c.ExcessReturn != 0 || !math.IsNaN(c.AlphaT) || !math.IsNaN(c.WinRate) {
		t.Errorf("got %+v", c)
	}
}

func TestExtremeGrowth(t *testing.T) {
	growth := []float64{1e-300, 1e-300, 1e300, 1e300}
	f := Measure(growth, []float64{0.9, 0.9, 1.1, 1.1}, Basis{PeriodsPerYear: 4})
	near(t, "wealth", f.FinalWealth.Float(), 1, 1e-15)
	near(t, "volatility", f.Volatility, 2e300/math.Sqrt(3), 1e-14)
	near(t, "sharpe", f.Sharpe, math.Sqrt(3), 1e-14)
	near(t, "information ratio", f.InformationRatio, math.Sqrt(3), 1e-14)
	near(t, "beta", f.Beta, 5e300, 1e-14)
	near(t, "max drawdown", f.MaxDrawdown, 1, 0)
	near(t, "longest drawdown", float64(f.LongestDrawdown), 3, 0)

	ruin := Measure([]float64{1.5, 0, 1, 1}, nil, daily)
	if ruin.CAGR != -1 || ruin.MaxDrawdown != 1 || ruin.LongestDrawdown != 3 || ruin.FinalWealth.String() != "0" || ruin.ValueAtRisk != 1 {
		t.Errorf("after a total loss: %+v", ruin)
	}
}

func TestRollingSharpeForgetsAnOutlier(t *testing.T) {
	for _, window := range []int{2, 7, 50, 100, 101} {
		growth, seen := randomGrowth(4, 100), 0
		growth[20] = 1e100
		for i, got := range RollingSharpe(growth, window, Basis{PeriodsPerYear: 252, RiskFree: 0.02}) {
			returns := excessReturns(growth[i+1-window:i+1], math.Pow(1.02, 1.0/252)-1)
			near(t, "sharpe", got, stat.Mean(returns, nil)/stat.StdDev(returns, nil)*math.Sqrt(252), 1e-9)
			seen++
		}
		if seen != 101-window {
			t.Errorf("%d windows of %d, want %d", seen, window, 101-window)
		}
	}
}

// Swapping everything at each close keeps (1-c)/(1+c) of the wealth, so a gain of 2 atanh(c) breaks even at c.
func TestBreakEvenFee(t *testing.T) {
	fees := []float64{0, 0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05}
	solve := func(gain float64) float64 {
		var logWealth []float64
		for _, c := range fees {
			logWealth = append(logWealth, 1000*(gain+math.Log((1-c)/(1+c))))
		}
		return BreakEvenFee(fees, logWealth, make([]float64, len(fees)))
	}
	for _, fee := range []float64{0.00003, 0.0007, 0.005, 0.02, 0.045} {
		near(t, "fee", solve(2*math.Atanh(fee)), fee, 1e-6)
	}
	near(t, "no lead", solve(0), math.NaN(), 0)
	near(t, "a lasting lead", solve(1), math.Inf(1), 0)
}

func TestALeadThatEndsInATieEndsBeforeTheFirstTiedFee(t *testing.T) {
	fees := []float64{0, 0.005, 0.01, 0.05}
	for _, rounding := range []float64{0, 1e-15, -1e-15} {
		var logWealth []float64
		for _, fee := range fees {
			logWealth = append(logWealth, max(100*(0.012-fee), 0)+rounding) // no trades from 120 bp on
		}
		near(t, "fee", BreakEvenFee(fees, logWealth, make([]float64, len(fees))), 0.012, 1e-9)
	}
	near(t, "one fee ahead", BreakEvenFee(fees, []float64{1, 0, 0, 0}, make([]float64, len(fees))), 0.0025, 1e-9)
}

func TestSummarizeDoesNotAllocate(t *testing.T) {
	growth := randomGrowth(5, 100)
	if n := testing.AllocsPerRun(10, func() { Summarize(growth, daily) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkSummarize(b *testing.B) {
	growth := randomGrowth(6, 5651)
	for b.Loop() {
		Summarize(growth, daily)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(growth)), "ns/period")
}

func BenchmarkMeasure(b *testing.B) {
	growth, benchmark := randomGrowth(6, 5651), randomGrowth(7, 5651)
	for b.Loop() {
		Measure(growth, benchmark, daily)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(growth)), "ns/period")
}

func TestBreakEvenSizeNextToRuin(t *testing.T) {
	sizes, ruin := []float64{0, 1, 4, 25}, math.Inf(-1)
	wealth := func(size float64) float64 { return -2 * math.Log(0.25+0.25*math.Sqrt(size)) } // 1 at a size of 9
	for _, c := range []struct {
		own, benchmark []float64
		want           float64
	}{
		{[]float64{wealth(0), wealth(1), wealth(4), wealth(25)}, []float64{0, 0, 0, 0}, 9},
		{[]float64{wealth(0), wealth(1), wealth(4), ruin}, []float64{0, 0, 0, 0}, 9},
		{[]float64{wealth(0), wealth(1), wealth(4), ruin}, []float64{0, 0, 0, ruin}, 9},
		{[]float64{1, 1, 1, ruin}, []float64{0, 0, 0, 0}, 3.5 * 3.5},
	} {
		if got := BreakEvenSize(sizes, c.own, c.benchmark); !(math.Abs(got-c.want) < 1e-9) {
			t.Errorf("%v against %v: got %g, want %g", c.own, c.benchmark, got, c.want)
		}
	}
}

func TestAFeeThatRuinsBothAccountsEndsTheLead(t *testing.T) {
	ruin := math.Inf(-1)
	if fee := BreakEvenFee([]float64{0, 0.01, 0.05}, []float64{2, 1, ruin}, []float64{0, -1, ruin}); !(fee > 0.01 && fee <= 0.05) {
		t.Errorf("the break-even fee is %v", fee)
	}
}
