package metrics_test

import (
	"fmt"

	"example.com/backtest/metrics"
)

func Example() {
	quarters := []float64{1.1, 0.8, 1.05, 1.25}
	figures := metrics.Measure(quarters, nil, metrics.Basis{PeriodsPerYear: 4})
	for _, m := range metrics.Select("final_wealth", "sharpe", "max_drawdown") {
		fmt.Printf("%s: %s\n", m.Title, m.Text(&figures))
	}
	// Output:
	// Final wealth: 1.155
	// Sharpe: 0.53
	// Max drawdown: 20.0%
}
