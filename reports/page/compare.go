package page

import (
	"fmt"
	"io"

	"example.com/backtest/reports/chart"
)

// Comparison is the page of the same strategies on several data sets.
type Comparison struct {
	Frame
	Measures, Ranks, Fees []Panel
	Charts                chart.Comparison
}

// A Panel is a table and what it shows.
type Panel struct {
	Table
	Caption string
}

// Write writes the page.
func (p Comparison) Write(out io.Writer) error {
	series := map[string][]float64{}
	for set, curves := range p.Charts.DataSets {
		for strategy, values := range curves.LogWealth {
			series[fmt.Sprint(strategy, "-fees", set)] = values
		}
	}
	return write(out, "compare.html", p, p.Charts, series)
}
