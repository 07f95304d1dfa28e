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
	rate, unit := basis.PeriodRate(), 1.0
	s := scan(growth, rate, unit)
	if math.IsInf(s.squares, 0) {
		unit = 0x1p600
		s = scan(growth, rate, unit)
	}
	count, root := float64(len(growth)), math.Sqrt(basis.PeriodsPerYear)
	mean := settled(growth[0]) - 1 + s.sum/count*unit
	excess := significant(mean-rate, 1)
	spread := significant(deviation(s.sum, s.squares, count)*unit, 1+mean)
	cagr := math.Expm1(s.logWealth * basis.PeriodsPerYear / count)
	return Core{
		CAGR:        cagr,
		Volatility:  spread * root,
		Sharpe:      ratio(excess, spread) * root,
		Sortino:     ratio(excess, significant(math.Sqrt(s.downside/count), 1)) * root,
		MaxDrawdown: 1 - s.trough,
		Calmar:      ratio(cagr, 1-s.trough),
	}
}

type sums struct {
	sum, squares float64 // of the growth less the first, in the scan's unit
	downside     float64
	trough       float64 // the lowest wealth as a share of the peak before it
	logWealth    float64
}

func scan(growth []float64, rate, unit float64) sums {
	var sum, squares, downside float64
	first, scale, hurdle := settled(growth[0]), 1/unit, 1+rate
	level, trough, wealth := 1.0, 1.0, vec.NewCompound()
	for _, g := range growth {
		g = settled(g)
		d := (g - first) * scale
		sum += d
		squares += d * d
		shortfall := min(g-hurdle, 0)
		downside += shortfall * shortfall
		if level = min(level*g, 1); level < trough {
			trough = level
		}
		wealth.Times(g)
	}
	return sums{sum, squares, downside, trough, wealth.Log()}
}
