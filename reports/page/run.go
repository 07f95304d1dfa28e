package page

import (
	"fmt"
	"io"

	"example.com/backtest/engine"
	"example.com/backtest/reports/chart"
)

// Run is the page of a run.
type Run struct {
	Frame
	Tables                       []Table
	Survival, Capacity, Bindings Table
	Charts                       chart.Run
	// Bounds holds sentences on the bounds on regret.
	Bounds []string

	Rules engine.Rules
	// Costs names what trading costs.
	Benchmark, SharpeWindow, YearsNote, Costs string
	// Short reports a history shorter than SharpeWindow.
	Short bool
	// Reference reports that the benchmark is never traded, and Ruined that some strategy lost everything.
	Reference, Ruined, Absences, Switching bool
	BCRP                                   engine.BCRP
}

// Write writes the page.
func (p Run) Write(out io.Writer) error {
	series := map[string][]float32{}
	for i, s := range p.Charts.Strategies {
		for name, values := range map[string][]float32{
			"wealth": s.LogWealth, "regret": s.Regret, "drawdown": s.Drawdown, "sharpe": s.Sharpe,
			"years": s.YearLogReturns, "fees": s.FeeLogWealth, "sizes": s.SizeLogWealth, "anytime": s.AnytimeRegret, "bound": s.AnytimeBound,
		} {
			series[fmt.Sprint(i, "-", name)] = values
		}
		for k, weights := range s.Weights {
			series[fmt.Sprint(i, "-weight", k)] = weights
		}
	}
	return write(out, "run.html", p, p.Charts, series)
}
