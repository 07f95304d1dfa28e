package research

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/backtest/internal/testenv"
	"example.com/backtest/metrics"
)

// A noise returns a source of draws with mean 0 and variance 1.
type noise func(*rand.Rand) func() float64

func normalNoise(random *rand.Rand) func() float64 { return random.NormFloat64 }

func heavyNoise(random *rand.Rand) func() float64 {
	student := distuv.StudentsT{Sigma: math.Sqrt(4.0 / 6), Nu: 6, Src: random}
	return student.Rand
}

func garchNoise(random *rand.Rand) func() float64 {
	variance := 1.0
	return func() float64 {
		x := math.Sqrt(variance) * random.NormFloat64()
		variance = 0.05 + 0.1*x*x + 0.85*variance
		return x
	}
}

func autoregressiveNoise(random *rand.Rand) func() float64 {
	const slope = 0.2
	x := random.NormFloat64()
	return func() float64 {
		x = slope*x + math.Sqrt(1-slope*slope)*random.NormFloat64()
		return x
	}
}

// A pairModel is a strategy and its benchmark, with known Sharpe ratios for one period. The strategy is twice as volatile.
type pairModel struct {
	noise                   noise
	periods                 int
	sharpe, benchmarkSharpe float64
}

const pairCorrelation = 0.5

func pairBasis() metrics.Basis { return metrics.Basis{PeriodsPerYear: 252, RiskFree: 0.05} }

func (m pairModel) draw(seed uint64) (growth, benchmark []float64) {
	random := rand.New(rand.NewPCG(seed, 7))
	common, own, riskless := m.noise(random), m.noise(random), 1+pairBasis().PeriodRate()
	for range m.periods {
		x := common()
		y := pairCorrelation*x + math.Sqrt(1-pairCorrelation*pairCorrelation)*own()
		growth = append(growth, riskless+0.02*(m.sharpe+y))
		benchmark = append(benchmark, riskless+0.01*(m.benchmarkSharpe+x))
	}
	return growth, benchmark
}

// checkRejections allows a rate within three standard deviations of the range that is wanted.
func (m pairModel) checkRejections(t *testing.T, test func(_, _ []float64, _ metrics.Basis) float64, least, most float64) {
	t.Helper()
	draws, rejected := 1000.0, 0.0
	if testenv.Long() {
		draws = 10000
	}
	for seed := range uint64(draws) {
		if growth, benchmark := m.draw(seed); test(growth, benchmark, pairBasis()) < Significance {
			rejected++
		}
	}
	rate, margin := rejected/draws, 3*math.Sqrt(most*(1-most)/draws)
	t.Logf("%d periods: %.1f%% of %v draws pass; wanted %.1f%% to %.1f%%", m.periods, 100*rate, draws, 100*least, 100*most)
	if rate < least-margin || rate > most+margin {
		t.Error("that is too far off")
	}
}

func TestEqualRiskAdjustedReturnsPassAtTheNominalRate(t *testing.T) {
	for name, c := range map[string]struct {
		noise noise
		// most is above the nominal rate where neighbouring blocks are correlated. Blocks of 4 periods then miss a tenth
		// of the variance, which gives 6%.
		most float64
	}{
		"normal": {normalNoise, Significance}, "heavy tails": {heavyNoise, Significance},
		"GARCH": {garchNoise, Significance}, "autoregressive": {autoregressiveNoise, 0.06},
	} {
		for _, periods := range []int{120, 1260} {
			t.Run("sharpe/"+name, func(t *testing.T) {
				pairModel{c.noise, periods, 0.1, 0.1}.checkRejections(t, SharpePValue, Significance, c.most)
			})
			t.Run("alpha/"+name, func(t *testing.T) {
				pairModel{c.noise, periods, pairCorrelation * 0.1, 0.1}.checkRejections(t, AlphaPValue, Significance, c.most)
			})
		}
	}
}

// For independent normal returns, T times the variance of the difference of two Sharpe ratios a and b is
// 2 - 2ρ + (a² + b² - 2abρ²)/2 (Jobson and Korkie 1981, Memmel 2003). The large ratios make its last term count.
func TestTheSharpeTestHasThePowerOfNormalTheory(t *testing.T) {
	const periods, rho = 1260, pairCorrelation
	for _, ratios := range [][2]float64{{0.06, 0.03}, {0.1, 0.03}, {1.6, 1.5}} {
		a, b := ratios[0], ratios[1]
		deviation := math.Sqrt((2 - 2*rho + (a*a+b*b-2*a*b*rho*rho)/2) / periods)
		power := distuv.UnitNormal.CDF((a-b)/deviation - distuv.UnitNormal.Quantile(1-Significance))
		pairModel{normalNoise, periods, a, b}.checkRejections(t, SharpePValue, power, power)
	}
}

// The intercept's variance is σ² (1 + b²) / T, where σ² = 1 - ρ² is that of the residuals.
func TestTheAlphaTestHasThePowerOfNormalTheory(t *testing.T) {
	const periods, rho, alpha, b = 1260, pairCorrelation, 0.06, 1.0
	deviation := math.Sqrt((1 - rho*rho) * (1 + b*b) / periods)
	power := distuv.UnitNormal.CDF(alpha/deviation - distuv.UnitNormal.Quantile(1-Significance))
	pairModel{normalNoise, periods, alpha + rho*b, b}.checkRejections(t, AlphaPValue, power, power)
}

func TestLeverageChangesNeitherTestOfRisk(t *testing.T) {
	basis := pairBasis()
	lever := func(growth []float64) []float64 {
		return convert(growth, func(g float64) float64 { return 3*g - 2*(1+basis.PeriodRate()) })
	}
	growth, benchmark := pairModel{heavyNoise, 500, 0.1, 0.05}.draw(1)
	for _, test := range []func(_, _ []float64, _ metrics.Basis) float64{SharpePValue, AlphaPValue} {
		if plain, levered := test(growth, benchmark, basis), test(lever(growth), benchmark, basis); !(math.Abs(plain-levered) < 1e-9) {
			t.Errorf("leverage turns a p-value of %v into %v", plain, levered)
		}
		if p := test(lever(benchmark), benchmark, basis); !(math.Abs(p-0.5) < 0.01) {
			t.Errorf("the benchmark, levered, has a p-value of %v", p)
		}
	}
}

func TestRiskIsTestedOnlyWhereItIsDefined(t *testing.T) {
	basis := pairBasis()
	growth, benchmark := pairModel{normalNoise, 400, 0.1, 0.05}.draw(2)
	cash, ruined := slices.Repeat([]float64{1 + basis.PeriodRate()}, 400), append(slices.Clone(growth[1:]), 0)
	for name, p := range map[string]float64{
		"a short history":    SharpePValue(growth[:31], benchmark[:31], basis),
		"a ruin":             SharpePValue(ruined, benchmark, basis),
		"a ruined benchmark": AlphaPValue(growth, ruined, basis),
		"cash":               SharpePValue(cash, benchmark, basis),
		"alpha against cash": AlphaPValue(growth, cash, basis),
	} {
		if !math.IsNaN(p) {
			t.Errorf("%s has a p-value of %v", name, p)
		}
	}
	// Against cash the test is nearly Student's of the mean.
	mean, deviation := stat.MeanStdDev(basis.Excess(growth), nil)
	want := (mean - 1) / deviation * math.Sqrt(400)
	if got := -distuv.UnitNormal.Quantile(SharpePValue(growth, cash, basis)); !(math.Abs(got/want-1) < 0.25) {
		t.Errorf("against cash the statistic is %v, and Student's %v", got, want)
	}
}
