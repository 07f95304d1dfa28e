package metrics

import (
	"cmp"
	"math"

	"example.com/backtest/data"
)

// A Basis turns figures per period into yearly ones.
type Basis struct {
	// PeriodsPerYear scales means and deviations.
	PeriodsPerYear float64
	// RiskFree is the yearly rate, such as 0.02.
	RiskFree float64
	// PeriodsPerCalendarYear, unless it is 0, takes the place of PeriodsPerYear in compound growth.
	PeriodsPerCalendarYear float64
	// Rates, unless it is nil, takes the place of RiskFree. It has a risk-free return for each period of the growth.
	Rates []float64
}

// NewBasis returns the basis of a market's periods after the close opening. The yearly risk-free rate
// applies unless the market has its own series.
func NewBasis(m *data.Market, opening int, yearlyRate float64) Basis {
	b := Basis{RiskFree: yearlyRate}
	b.PeriodsPerYear, b.PeriodsPerCalendarYear = m.Year(opening)
	if rates := m.RiskFreeReturns(yearlyRate); rates != nil {
		b.Rates = rates[opening:]
	}
	return b
}

// Within returns the basis of the periods between the closes from and to. The receiver must be the basis of the
// periods after the close opening.
func (b Basis) Within(m *data.Market, opening, from, to int) Basis {
	if b.Rates != nil {
		b.Rates = b.Rates[from-opening : to-opening]
	}
	if byCalendar := b.PeriodsPerCalendarYear != b.PeriodsPerYear; byCalendar && m.Times != nil && !m.Times[from].IsZero() {
		const millisInYear = 365.25 * 24 * 60 * 60 * 1000
		b.PeriodsPerCalendarYear = float64(to-from) * millisInYear / float64(m.Times[to].UnixMilli()-m.Times[from].UnixMilli())
	}
	return b
}

// Years returns how many years a number of periods takes.
func (b Basis) Years(periods int) float64 {
	return float64(periods) / cmp.Or(b.PeriodsPerCalendarYear, b.PeriodsPerYear)
}

// PeriodRate returns the return of one period at the yearly rate RiskFree.
func (b Basis) PeriodRate() float64 { return math.Expm1(math.Log1p(b.RiskFree) / b.PeriodsPerYear) }

// Excess returns each period's growth less its risk-free return. That is growth itself if the rate is 0.
func (b Basis) Excess(growth []float64) []float64 {
	if b.Rates == nil && b.RiskFree == 0 {
		return growth
	}
	excess := make([]float64, len(growth))
	rate := b.PeriodRate()
	for i, g := range growth {
		if b.Rates != nil {
			rate = b.Rates[i]
		}
		excess[i] = g - rate
	}
	return excess
}
