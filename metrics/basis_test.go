package metrics

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"example.com/backtest/data"
)

// growing returns a market on the given days of 2020 whose asset gains 10% in each calendar year.
func growing(t *testing.T, days []int) *data.Market {
	v := data.Values{Assets: []string{"A"}, Kind: data.Prices}
	for _, day := range days {
		v.Times = append(v.Times, time.Date(2020, 1, day, 0, 0, 0, 0, time.UTC))
		v.Cells = append(v.Cells, math.Pow(1.1, float64(day)/365.25))
	}
	m, err := data.NewMarket(v, 0)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestYearsFollowTheScoredDates(t *testing.T) {
	var weeks, weekdays []int
	for day := 3; day < 700; day += 7 {
		weeks, weekdays = append(weeks, day), append(weekdays, day+703, day+704, day+705, day+706, day+707)
	}
	for name, c := range map[string]struct {
		days          []int
		opening       int
		perYear, cagr float64
	}{
		"weekdays":              {weekdays, 0, 252, 0.1},
		"the last few":          {weekdays, len(weekdays) - 2, 252, 0.1},
		"weekdays after weeks":  {append(weeks[:100:100], weekdays[:60]...), 100, 252, 0.1},
		"weeks are counted":     {weeks, 0, 52, math.Pow(1.1, 364/365.25) - 1},
		"unless one is missing": {append(weeks[:50:50], weeks[51:]...), 0, 52, 0.1},
	} {
		m := growing(t, c.days)
		basis := NewBasis(m, c.opening, 0.03)
		near(t, name+": periods a year", basis.PeriodsPerYear, c.perYear, 0)
		near(t, name+": cagr", Summarize(m.Relatives[c.opening:], basis).CAGR, c.cagr, 1e-9)

		m, err := m.WithCash(0.03)
		if err != nil {
			t.Fatal(err)
		}
		var growth []float64
		for period := c.opening; period < m.Periods(); period++ {
			growth = append(growth, m.Row(period + 1)[1])
		}
		cash := Summarize(growth, basis)
		if c.perYear == m.PeriodsPerYear {
			near(t, name+": cash", growth[0], math.Pow(1.03, 1/c.perYear), 1e-15)
		} else { // no usual calendar fits the whole
			near(t, name+": cash", cash.CAGR, 0.03, 1e-9)
		}
		if !math.IsNaN(cash.Sharpe) || !math.IsNaN(cash.Sortino) {
			t.Errorf("%s: cash has %+v", name, cash)
		}
	}
	m := growing(t, weekdays)
	m.PeriodsPerYear = 100
	near(t, "overridden", NewBasis(m, 5, 0).Years(250), 2.5, 0)
}

func TestRatiosUseEachPeriodsRate(t *testing.T) {
	const periods = 200
	random, basis := rand.New(rand.NewPCG(1, 2)), Basis{PeriodsPerYear: 12}
	var growth, benchmark, y, x []float64
	downside := 0.0
	for i := range periods {
		rate := 0.02 * random.Float64()
		x, y = append(x, 0.03*random.NormFloat64()), append(y, 0.005+0.02*random.NormFloat64())
		growth, benchmark, basis.Rates = append(growth, 1+rate+y[i]), append(benchmark, 1+rate+x[i]), append(basis.Rates, rate)
		downside += math.Pow(min(y[i], 0), 2) / periods
	}
	f := Measure(growth, benchmark, basis)
	alpha, beta := stat.LinearRegression(x, y, nil, false)
	near(t, "sharpe", f.Sharpe, stat.Mean(y, nil)/stat.StdDev(y, nil)*math.Sqrt(12), 1e-9)
	near(t, "sortino", f.Sortino, stat.Mean(y, nil)/math.Sqrt(downside/12), 1e-9)
	near(t, "volatility", f.Volatility, stat.StdDev(growth, nil)*math.Sqrt(12), 1e-9)
	near(t, "alpha", f.Alpha, 12*alpha, 1e-9)
	near(t, "beta", f.Beta, beta, 1e-9)
	for _, sharpe := range RollingSharpe(growth, periods, basis) {
		near(t, "rolling", sharpe, f.Sharpe, 1e-9)
	}
}
