// Package reports shows a finished run: as a table in the terminal, as CSV, JSON, Markdown and LaTeX
// files, and as one HTML page that opens offline.
//
// Open a [Folder] before the run, make a [Report] of its result with [New], write the one to the other,
// and commit.
package reports

import (
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
)

// A Run is a result of [engine.Run] and how it came about. Only Result is required.
type Run struct {
	Result  *engine.Result
	Reading *data.Reading
	// RiskFree is the yearly rate that ratios use.
	RiskFree float64
	Version  string
	// Command holds the program and the arguments that reproduce the run.
	Command []string
	// Flags holds every effective flag.
	Flags      []Setting
	Strategies []StrategyInfo
}

// A Setting is the value of a flag or parameter.
type Setting struct{ Name, Value string }

// StrategyInfo gives the effective parameters of the strategy with a label.
type StrategyInfo struct {
	Label      string
	Parameters []Setting
}

// A Report is a run, measured.
type Report struct {
	background
	table Table // a row for each outcome
	found findings.Run
}

// New measures a run.
func New(run Run) *Report {
	result := run.Result
	r := &Report{newBackground(run), Table{Columns: metrics.Catalogue(), Rows: make([]Row, len(result.Outcomes))}, findings.OfRun(result)}
	sideBySide(len(result.Outcomes), func(i int) {
		outcome := result.Outcomes[i]
		r.table.Rows[i] = rowOf(outcome, r.measure(outcome))
	})
	best := r.table.Rows[len(r.table.Rows)-1].FinalWealth.Log()
	for i := range r.table.Rows {
		row := &r.table.Rows[i]
		row.Regret = engine.Regret(best, row.FinalWealth.Log())
	}
	return r
}

// Table returns every metric of every strategy.
func (r *Report) Table() Table { return r.table }

func (r *Report) measure(o *engine.Outcome) metrics.Figures {
	var benchmarkGrowth []float64
	detail, breakEven := o.Detail, math.NaN()
	if benchmark := r.result.Benchmark; benchmark != nil {
		benchmarkGrowth = benchmark.Growth
		breakEven = findings.BreakEvenFee(o, benchmark)
	}
	f := metrics.Measure(o.Growth, benchmarkGrowth, r.basis)
	f.RegretBound, f.Turnover, f.EffectiveAssets, f.BreakEvenFee = o.RegretBound, o.Turnover, detail.EffectiveAssets, breakEven
	f.FeesPaid = metrics.Exp(detail.LogFeesPaid)
	f.CostlyWealth = sideWealth(o, &f, detail.FeeLogWealth[slices.Index(engine.FeeLevels(), metrics.CostlyFee)])
	f.LateWealth = sideWealth(o, &f, detail.LateLogWealth)
	return f
}

// sideWealth returns the wealth of one of an outcome's extra books. Where that matches the main account,
// it has the same digits.
func sideWealth(o *engine.Outcome, f *metrics.Figures, logWealth float64) metrics.Number {
	if logWealth == o.LogWealth {
		return f.FinalWealth
	}
	return metrics.Exp(logWealth)
}

// sideBySide runs task(0) to task(count-1) on all cores.
func sideBySide(count int, task func(int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			task(i)
			return nil
		})
	}
	_ = group.Wait() // no task fails
}
