package page

import (
	"fmt"
	"io"

	"example.com/backtest/reports/chart"
)

// Lab is the page of an experiment on the growth of regret.
type Lab struct {
	Frame
	Table  Table
	Charts chart.Lab
}

// Write writes the page.
func (p Lab) Write(out io.Writer) error {
	series := map[string][]float64{}
	for i, s := range p.Charts.Strategies {
		series[fmt.Sprint(i, "-regret")], series[fmt.Sprint(i, "-bound")] = s.Regret, s.Bound
	}
	return write(out, "lab.html", p, p.Charts, series)
}
