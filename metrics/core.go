package metrics

import (
	"math"

	"example.com/backtest/internal/vec"
)

// Core holds the figures that one pass over the growth gives. Returns and ratios are yearly.
type Core struct {
	CAGR, Volatility, Sharpe, Sortino, MaxDrawdown, Calmar float64
}

// Summarize measures one or more periods of growth, in a few nanoseconds each and without allocating.
func Summarize(growth []float64, basis Basis) Core {
	rate := basis.PeriodRate()
	unit := 1.0 // of the sums; raised if the squares overflow
	s := scan(growth, rate, unit)
	if math.IsInf(s.squares, 0) {
		unit = 0x1p600
		s = scan(growth, rate, unit)
	}
	logWealth := math.Log(s.wealth)
	if !(s.wealth <= math.MaxFloat64 && s.trough > 1e-300) { // the product has left float64's range
		logWealth = Compound(growth).Log()
		s.trough = 1
		for _, fall := range Drawdowns(growth) {
			s.trough = min(s.trough, 1-fall)
		}
	}
	count, root := float64(len(growth)), math.Sqrt(basis.PeriodsPerYear)
	mean := snapToOne(growth[0]) - 1 + s.sum/count*unit
	excess := snapToZero(mean-rate, 1)
	spread := snapToZero(deviation(s.sum, s.squares, count)*unit, 1+mean)
	excessSpread := spread
	if basis.Rates != nil {
		var sum, squares float64
		sum, squares, s.downside = scanExcess(growth, basis.Rates, unit)
		excess = snapToZero(growth[0]-basis.Rates[0]-1+sum/count*unit, 1)
		excessSpread = snapToZero(deviation(sum, squares, count)*unit, 1+mean)
	}
	cagr := math.Expm1(logWealth / basis.Years(len(growth)))
	return Core{
		CAGR:        cagr,
		Volatility:  spread * root,
		Sharpe:      ratio(excess, excessSpread) * root,
		Sortino:     ratio(excess, snapToZero(math.Sqrt(s.downside/count), 1)) * root,
		MaxDrawdown: 1 - s.trough,
		Calmar:      ratio(cagr, 1-s.trough),
	}
}

type sums struct {
	sum, squares float64 // of each growth less the first growth, in the scan's unit
	downside     float64 // the sum of the squared shortfalls below the risk-free rate
	trough       float64 // the lowest wealth as a share of the peak before it
	wealth       float64
}

func scan(growth []float64, rate, unit float64) sums {
	sum, squares, downside := vec.Dispersion(growth, 1/unit, snapToOne(growth[0]), 1+rate, rounding)
	wealth, peak, trough := 1.0, 1.0, 1.0
	for _, g := range growth {
		wealth *= snapToOne(g)
		if wealth > peak {
			peak = wealth
		} else if wealth < trough*peak {
			trough = wealth / peak
		}
	}
	return sums{sum, squares, downside, trough, wealth}
}

// scanExcess is scan for a risk-free rate that varies. It sums each period's growth less that period's rate.
func scanExcess(growth, rates []float64, unit float64) (sum, squares, downside float64) {
	first, scale := growth[0]-rates[0], 1/unit
	for i, rate := range rates[:len(growth)] {
		excess := growth[i] - rate
		d := (excess - first) * scale
		shortfall := min(excess-1, 0)
		sum += d
		squares += d * d
		downside += shortfall * shortfall
	}
	return sum, squares, downside
}
