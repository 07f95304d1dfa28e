package research

import (
	"fmt"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
)

// An Attribution regresses strategies' returns over the risk-free rate on some factors.
type Attribution struct {
	*data.Factors
	regression *metrics.Regression
	opening    int
}

// NewAttribution prepares for growth that starts at the close opening. The factors' own risk-free returns are used if they
// have any. Otherwise cash grows as in cashGrowth, which has an element for each of the market's periods or is nil.
func NewAttribution(factors data.Factors, opening int, cashGrowth []float64) (*Attribution, error) {
	if count, least := len(factors.Returns[0]), len(factors.Names)+2; count < least {
		return nil, fmt.Errorf("shares %s with the scored periods, and a regression on %s takes %d; "+
			"give factors that end their periods on the data's closes, such as daily ones",
			text.Count(count, "period"), text.Count(len(factors.Names), "factor"), least)
	}
	regression, err := metrics.NewRegression(factors.Returns)
	if err != nil {
		return nil, err
	}
	a := &Attribution{&factors, regression, opening}
	if a.RiskFree == nil {
		a.RiskFree = make([]float64, len(a.Closes)-1)
		if cashGrowth != nil {
			a.RiskFree = a.compound(cashGrowth[opening:])
		}
	}
	return a, nil
}

// compound returns the return of each stretch.
func (a *Attribution) compound(growth []float64) []float64 {
	returns := make([]float64, len(a.Closes)-1)
	for i := range returns {
		product := 1.0
		for _, g := range growth[a.Closes[i]-a.opening : a.Closes[i+1]-a.opening] {
			product *= g
		}
		returns[i] = product - 1
	}
	return returns
}

// Of returns the fit of an account's growth, with the constant scaled to a year. All is NaN for an account that lost everything.
func (a *Attribution) Of(growth []float64) metrics.Fit {
	excess := a.compound(growth)
	for i, rate := range a.RiskFree {
		excess[i] -= rate
	}
	if slices.Contains(growth, 0) {
		excess[0] = math.NaN()
	}
	fit := a.regression.Fit(excess)
	fit.Coefficients[0] *= a.PerYear
	return fit
}
