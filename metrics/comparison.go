package metrics

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"example.com/backtest/internal/vec"
)

// A Comparison sets returns against a benchmark's. Returns and ratios are yearly.
type Comparison struct {
	ExcessReturn, InformationRatio, WinRate float64
	// Alpha and Beta are the least-squares line through both returns above the risk-free rate. AlphaT
	// and AlphaP are the t statistic and two-sided p-value of the hypothesis that alpha is 0.
	Alpha, Beta, AlphaT, AlphaP float64
	// PeriodExcessReturn and PeriodAlpha are for one period.
	PeriodExcessReturn, PeriodAlpha float64
}

// Compare measures growth against a benchmark's in the same periods. Without one, nothing is defined.
func Compare(growth, benchmark []float64, basis Basis) Comparison {
	nan := math.NaN()
	c := Comparison{nan, nan, nan, nan, nan, nan, nan, nan, nan}
	if len(benchmark) == 0 {
		return c
	}
	y, x := centre(basis.Excess(growth)), centre(basis.Excess(benchmark))
	c.measureLead(y, x, basis)
	c.regress(y, x, basis)
	c.PeriodExcessReturn = c.ExcessReturn / basis.PeriodsPerYear
	c.PeriodAlpha = c.Alpha / basis.PeriodsPerYear
	return c
}

// RegressOn makes alpha, beta and their tests refer to a market other than the benchmark.
func (c *Comparison) RegressOn(growth, market []float64, basis Basis) {
	line := Compare(growth, market, basis)
	c.Alpha, c.Beta, c.AlphaT, c.AlphaP, c.PeriodAlpha = line.Alpha, line.Beta, line.AlphaT, line.AlphaP, line.PeriodAlpha
}

// OneSidedP returns the p-value of the hypothesis that alpha is at most 0.
func (c *Comparison) OneSidedP() float64 {
	if c.AlphaT < 0 {
		return 1 - c.AlphaP/2
	}
	return c.AlphaP / 2
}

// A centred is a series less its mean, measured in a unit so large that its squares cannot overflow.
type centred struct {
	growth      []float64
	unit, scale float64 // a power of two and its reciprocal
	mean        float64 // in that unit
}

func centre(growth []float64) centred {
	_, _, most := vec.Range(growth)
	_, exponent := math.Frexp(max(most, 1))
	s := centred{growth: growth, unit: math.Ldexp(1, exponent-1), scale: math.Ldexp(1, 1-exponent)}
	for _, g := range growth {
		s.mean += (g - growth[0]) * s.scale
	}
	s.mean = s.mean/float64(len(growth)) + growth[0]*s.scale
	return s
}

func (s *centred) at(i int) float64 { return s.growth[i]*s.scale - s.mean }

func (c *Comparison) measureLead(y, x centred, basis Basis) {
	var sum, squares float64
	wins, losses := 0, 0
	scale := min(y.scale, x.scale)
	first := y.growth[0] - x.growth[0]
	for i, g := range y.growth {
		lead := g - x.growth[i]
		if lead > rounding*math.Abs(g) {
			wins++
		}
		if lead < -rounding*math.Abs(g) {
			losses++
		}
		d := lead*scale - first*scale
		sum += d
		squares += d * d
	}
	if wins+losses == 0 {
		c.ExcessReturn = 0
		return
	}
	count := float64(len(y.growth))
	mean := first + sum/count/scale
	c.ExcessReturn = mean * basis.PeriodsPerYear
	c.InformationRatio = ratio(mean*scale, snapToZero(deviation(sum, squares, count), 1)) * math.Sqrt(basis.PeriodsPerYear)
	c.WinRate = float64(wins) / count
}

func (c *Comparison) regress(y, x centred, basis Basis) {
	var xx, xy, residuals float64
	for i := range y.growth {
		xx += x.at(i) * x.at(i)
		xy += x.at(i) * y.at(i)
	}
	count := float64(len(y.growth))
	if snapToZero(math.Sqrt(xx/count), 1) == 0 {
		return
	}
	slope := snapToZero(xy/xx, 1)
	xExcess := x.mean - x.scale
	intercept := snapToZero(y.mean-y.scale-slope*xExcess, 1)
	c.Alpha = intercept * y.unit * basis.PeriodsPerYear
	c.Beta = slope * y.unit * x.scale

	for i := range y.growth {
		residual := y.at(i) - slope*x.at(i)
		residuals += residual * residual
	}
	freedom := count - 2
	if noise := snapToZero(math.Sqrt(residuals/freedom), 1); freedom > 0 && noise > 0 {
		c.AlphaT = intercept / (noise * math.Sqrt(1/count+xExcess*xExcess/xx))
		c.AlphaP = mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+c.AlphaT*c.AlphaT))
	}
}
