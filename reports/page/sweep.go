package page

import (
	"io"
	"slices"

	"example.com/backtest/reports/chart"
)

// Sweep is the page of a sweep.
type Sweep struct {
	Frame
	// Measure names what ranks the Leaders.
	Measure         string
	Leaders         Table
	WalkForwardNote string
	Charts          chart.Sweep
}

// Write writes the page.
func (p Sweep) Write(out io.Writer) error {
	series := map[string][]float64{}
	for _, s := range slices.Concat(p.Charts.HeatMaps, p.Charts.Curves) {
		for name, spread := range map[string]chart.Spread{s.ID + "-measure": s.Measure, s.ID + "-wealth": s.Log10Wealth} {
			series[name+"-lowest"], series[name+"-mean"], series[name+"-highest"] = spread.Lowest, spread.Mean, spread.Highest
		}
	}
	if w := p.Charts.WalkForward; w != nil {
		series["walk-forward"], series["benchmark"] = w.LogWealth, w.BenchmarkLogWealth
	}
	return write(out, "sweep.html", p, p.Charts, series)
}
