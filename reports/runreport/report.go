// Package runreport shows a finished run: as a table and a verdict in the terminal, as CSV, JSON, Markdown and
// LaTeX files, and as one HTML page that opens offline.
//
// The root package does all of this. A program that calls the engine itself gives [FileNames] to [output.Open] before
// the run, makes a [Report] of the result with [New], writes the report to the folder, and commits the folder.
package runreport

import (
	"cmp"
	"io"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
	"example.com/backtest/research/diagnostics"
)

// A Run is a result of [hindsight.Run] and how it came about. Only Result is required.
type Run struct {
	Result  *engine.Result
	Reading *data.Reading
	// RiskFree is the yearly rate that ratios use.
	RiskFree   float64
	Provenance reports.Provenance
	Strategies []reports.StrategyInfo
	Windows    []Window
	// Signals holds the diagnostics of those that the run used. Attribution is nil without factors.
	Signals     []*diagnostics.Signal
	Attribution *research.Attribution
	// OpensFor is the label of the strategy whose first target accounts waited for, if they did.
	OpensFor string
	// RankBy is the measure that picks the winner, or the zero value for wealth.
	RankBy research.Ranking
	Draw   reports.Drawing
}

// A Report is a run, measured.
type Report struct {
	run     Run
	result  *engine.Result
	info    *runinfo.Info
	summary table.Table // a row for each outcome
	found   findings.Run
}

// New measures a run.
func New(run Run) *Report {
	result := run.Result
	r := &Report{run: run, result: result}
	r.info = runinfo.New(runinfo.Run{
		Result: result, Reading: run.Reading, RiskFree: run.RiskFree,
		Provenance: run.Provenance, Strategies: run.Strategies, OpensFor: run.OpensFor,
	})
	r.found = findings.OfRun(result, run.RankBy, r.info.Basis)
	r.summary = table.Table{Columns: metrics.Catalogue(), Rows: make([]table.Row, len(result.Outcomes))}
	parallel.Each(len(result.Outcomes), func(i int) {
		outcome := result.Outcomes[i]
		r.summary.Rows[i] = table.RowOf(outcome, r.measure(outcome))
	})
	if r.hasImpact() {
		r.summary.Columns = withImpact(r.summary.Columns)
	}
	if r.hasLeverage() {
		r.summary.Columns = append(r.summary.Columns, metrics.Leverage()...)
	}
	best := r.summary.Rows[len(r.summary.Rows)-1].FinalWealth.Log()
	for i := range r.summary.Rows {
		row := &r.summary.Rows[i]
		row.Regret = engine.Regret(best, row.FinalWealth.Log())
		if result.Switching != nil {
			row.SwitchingRegret = engine.Regret(result.Switching.LogWealth, result.Outcomes[i].LogWealth)
			row.SwitchingBound = result.Outcomes[i].SwitchingBound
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
	breakEven := math.NaN()
	if benchmark := r.result.Benchmark; benchmark != nil {
		benchmarkGrowth = benchmark.Growth
		breakEven = findings.BreakEvenFee(o, benchmark)
	}
	detail := o.Detail
	f := metrics.Measure(o.Growth, benchmarkGrowth, r.info.Basis)
	if market := r.result.Unlevered; market != nil {
		f.RegressOn(o.Growth, market.Growth, r.info.Basis)
	}
	if r.hasLeverage() {
		f.Financing = r.financing(o)
	}
	f.RegretBound = o.RegretBound
	f.Turnover = o.Turnover
	f.BreakEvenFee = breakEven
	f.EffectiveAssets = detail.EffectiveAssets
	f.MeanCash = detail.MeanCash
	f.HaltedTrades = detail.HaltedTrades
	f.FeesPaid = metrics.Exp(detail.LogFeesPaid)
	f.CostlyWealth = scenarioWealth(o, &f, detail.FeeLogWealth[slices.Index(record.FeeLevels(), metrics.CostlyFee)])
	f.LateWealth = scenarioWealth(o, &f, detail.LateLogWealth)
	if c := detail.Capacity; c != nil {
		f.ImpactPaid = c.ImpactPaid
		f.MaxParticipation = c.MaxParticipation
		f.BreakEvenSize = findings.BreakEvenSize(r.result, o)
	}
	return f
}

// scenarioWealth returns the final wealth under another fee, delay or size. If that changes nothing, it returns the
// run's own final wealth, so that the two agree to the last digit.
func scenarioWealth(o *engine.Outcome, f *metrics.Figures, logWealth float64) metrics.Number {
	if logWealth == o.LogWealth {
		return f.FinalWealth
	}
	return metrics.Exp(logWealth)
}

// terminalTable has the main figures. A measure that ranks the run and is not among them takes the place of the CAGR,
// but goes last, since a table that is too wide loses its second column.
func (r *Report) terminalTable() table.Table {
	usual := []string{
		"final_wealth", "cagr", "volatility", "sharpe", "max_drawdown", "regret", "wealth_at_50bp", "late_wealth", "break_even_fee",
	}
	names := r.withMeasure(usual...)
	if len(names) > len(usual) {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "cagr" })
	}
	narrow := map[string]string{ // these leave room for the labels
		"max_drawdown": "Max\ndraw-\ndown", "wealth_at_50bp": "Wealth\nat\n50 bp",
		"late_wealth": "One\nperiod\nlate", "break_even_fee": "Break-\neven\nfee",
	}
	t := r.summary.Only(names...)
	for i, column := range t.Columns {
		t.Columns[i].Title = cmp.Or(narrow[column.Name], column.Title)
	}
	return t
}

// Print writes the main figures and the verdict, within 100 columns.
func (r *Report) Print(w io.Writer, style reports.Style) error {
	figures := r.terminalTable().Terminal(style.Color, r.found.Winner)
	if r.hasLeverage() {
		figures += "\n\n" + r.leverageTable().Terminal(style.Color, r.found.Winner)
	}
	if r.hasImpact() {
		figures += "\n\n" + r.capacityTable().Terminal(style.Color, r.found.Winner)
	}
	for _, window := range r.run.Windows {
		figures += "\n\n" + table.Wrap(r.describeWindow(window), " ", table.Width) + "\n" + r.windowTable(window).Terminal(style.Color, -1)
	}
	bounds := r.bounds()
	if r.asksAboutRegret() {
		bounds = append(bounds, r.missingBounds()...)
	}
	return wording.Terminal{
		Introduction: r.info.Introduction(), Tables: figures, Headline: r.headline(),
		Evidence: slices.Concat(r.evidence(), []string{""}, bounds),
	}.Print(w, style)
}
