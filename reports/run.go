// Package reports shows a finished run or sweep: as a table and a verdict in the terminal, as CSV, JSON,
// Markdown and LaTeX files, and as one HTML page that opens offline.
//
// The root package does all of this. A program that calls the engine itself calls [OpenFolder] before the run,
// makes a [Report] of its result with [New], writes that to the folder, and commits.
package reports

import (
	"context"
	"io"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/table"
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
	Flags      []NamedValue
	Strategies []StrategyInfo
	Windows    []Window
	// OpensFor is the label of the strategy whose first target accounts waited for, if they did.
	OpensFor string
}

// A NamedValue is the value of a flag or parameter.
type NamedValue struct{ Name, Value string }

// StrategyInfo gives the effective parameters of the strategy with a label.
type StrategyInfo struct {
	Label      string
	Parameters []NamedValue
	// UnnamedExperts holds the labels of its experts, if its spec does not show them.
	UnnamedExperts []string
}

// A Report is a run, measured.
type Report struct {
	runInfo
	summary table.Table // a row for each outcome
	found   findings.Run
}

// New measures a run.
func New(run Run) *Report {
	result := run.Result
	r := &Report{newRunInfo(run), table.Table{Columns: metrics.Catalogue(), Rows: make([]table.Row, len(result.Outcomes))}, findings.OfRun(result)}
	parallel.Each(len(result.Outcomes), func(i int) {
		outcome := result.Outcomes[i]
		r.summary.Rows[i] = table.RowOf(outcome, r.measure(outcome))
	})
	if r.hasImpact() {
		r.summary.Columns = withImpact(r.summary.Columns)
	}
	best := r.summary.Rows[len(r.summary.Rows)-1].FinalWealth.Log()
	for i := range r.summary.Rows {
		row := &r.summary.Rows[i]
		row.Regret = engine.Regret(best, row.FinalWealth.Log())
		if result.Switching != nil {
			row.SwitchingRegret, row.SwitchingBound = engine.Regret(result.Switching.LogWealth, result.Outcomes[i].LogWealth), result.Outcomes[i].SwitchingBound
		}
	}
	if result.Switching != nil {
		r.summary.Columns = append(r.summary.Columns, metrics.Switching()...)
	}
	return r
}

// Table returns every metric of every strategy.
func (r *Report) Table() table.Table { return r.summary }

func (r *Report) measure(o *engine.Outcome) metrics.Figures {
	var benchmarkGrowth []float64
	detail, breakEven := o.Detail, math.NaN()
	if benchmark := r.result.Benchmark; benchmark != nil {
		benchmarkGrowth, breakEven = benchmark.Growth, findings.BreakEvenFee(o, benchmark)
	}
	f := metrics.Measure(o.Growth, benchmarkGrowth, r.basis)
	f.RegretBound, f.Turnover, f.EffectiveAssets, f.BreakEvenFee = o.RegretBound, o.Turnover, detail.EffectiveAssets, breakEven
	f.MeanCash, f.HaltedTrades = detail.MeanCash, detail.HaltedTrades
	f.FeesPaid = metrics.Exp(detail.LogFeesPaid)
	f.CostlyWealth = scenarioWealth(o, &f, detail.FeeLogWealth[slices.Index(engine.FeeLevels(), metrics.CostlyFee)])
	f.LateWealth = scenarioWealth(o, &f, detail.LateLogWealth)
	if c := detail.Capacity; c != nil {
		f.ImpactPaid, f.MaxParticipation, f.BreakEvenSize = c.ImpactPaid, c.MaxParticipation, findings.BreakEvenSize(r.result, o)
	}
	return f
}

// scenarioWealth returns the wealth of one of an outcome's scenarios. Where that matches the main account,
// it has the same digits.
func scenarioWealth(o *engine.Outcome, f *metrics.Figures, logWealth float64) metrics.Number {
	if logWealth == o.LogWealth {
		return f.FinalWealth
	}
	return metrics.Exp(logWealth)
}

// Print writes the main figures and the verdict, within 100 columns.
func (r *Report) Print(w io.Writer, style Style) error {
	figures := r.summary.Only("final_wealth", "cagr", "sharpe", "max_drawdown", "regret", "wealth_at_50bp", "late_wealth", "break_even_fee").Terminal(style.Color, r.found.Winner)
	if r.hasImpact() {
		figures += "\n\n" + r.capacityTable().Terminal(style.Color, r.found.Winner)
	}
	for _, window := range r.run.Windows {
		figures += "\n\n" + table.Wrap(r.describeWindow(window), " ", table.Width) + "\n" + r.windowTable(window).Terminal(style.Color, -1)
	}
	return r.print(w, style, figures, r.headline(), slices.Concat(r.evidence(), []string{""}, r.bounds()))
}

// runFiles lists a run's files.
func runFiles(formats []Format, has Optional) []file[Report] {
	paper := func(r *Report) table.Table {
		columns := []string{"final_wealth", "cagr", "volatility", "sharpe", "max_drawdown", "turnover", "regret", "wealth_at_50bp", "late_wealth"}
		if r.hasImpact() {
			columns = append(columns, "break_even_aum")
		}
		return r.summary.Only(columns...)
	}
	return inFormats(formats, []file[Report]{
		{"report.html", HTML, (*Report).writeHTML},
		{"summary.csv", CSV, tableFile((*Report).Table, table.Table.WriteCSV)},
		{"wealth.csv", CSV, (*Report).writeWealth},
		{"regret.csv", CSV, (*Report).writeRegret},
		{"anytime_regret.csv", CSV, (*Report).writeAnytimeRegret},
		{"survival.csv", CSV, (*Report).writeSurvival},
		{"capacity.csv", csvIf(has.Capacity), (*Report).writeCapacity},
		{"binding.csv", csvIf(has.Bindings), (*Report).writeBindings},
		{"windows.csv", csvIf(has.Windows), (*Report).writeWindows},
		{"monthly.csv", csvIf(has.Months), (*Report).writeMonths},
		{"summary.json", JSON, (*Report).writeSummaryJSON},
		{"summary.md", Markdown, tableFile(paper, table.Table.WriteMarkdown)},
		{"summary.tex", LaTeX, tableFile(paper, table.Table.WriteLaTeX)},
		{"run.json", "", (*Report).writeRunJSON},
	})
}

// Write writes run.json and the files of the formats, side by side. The caller then commits the folder.
func (r *Report) Write(ctx context.Context, f *output.Folder, formats []Format) error {
	return writeFiles(ctx, f, r, formats, runFiles(formats, Optional{
		Capacity: r.hasImpact(), Bindings: r.result.Rules.HasLimits(), Windows: r.run.Windows != nil, Months: r.months().Labels != nil,
	}))
}
