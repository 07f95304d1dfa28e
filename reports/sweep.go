package reports

import (
	"context"
	"io"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// A Sweep is a finished sweep and how it came about.
type Sweep struct {
	Result     *research.Result
	Experiment research.Experiment
	// Label returns the label of a setting.
	Label func(setting int) string
	// Blocks covers the settings in order.
	Blocks  []strategies.Block
	Version string
	Flags   []NamedValue
}

// A SweepReport is a sweep, measured.
type SweepReport struct {
	runInfo
	sweep Sweep
	found findings.Sweep
	// leaders holds the best settings, best first.
	leaders []int
}

const (
	leadersOnPage     = 50
	leadersInTerminal = 10
)

// Label returns the spec of a setting, such as the winner.
func (r *SweepReport) Label(setting int) string { return r.sweep.Label(setting) }

// NewSweep measures a sweep.
func NewSweep(s Sweep) *SweepReport {
	result, e := s.Result, s.Experiment
	r := &SweepReport{sweep: s, found: findings.OfSweep(result), leaders: result.Top(leadersOnPage), runInfo: newRunInfo(Run{
		Result:  &engine.Result{Market: result.Market, Rules: result.Rules, Benchmark: result.Benchmark, BCRP: result.BCRP, Halts: result.Halts},
		Reading: e.Reading, RiskFree: e.RiskFree, Version: s.Version, Command: e.Command, Flags: s.Flags, OpensFor: e.OpensFor,
	})}
	if e.EarlierFormat == 1 {
		r.caveats = []string{"These shards are of version 1, so the p-values test leads in mean return, not in log return."}
	}
	if rules := e.Rules; e.EarlierFormat != 0 && (rules.Delay > 0 || rules.HasLimits() || rules.FeeFree != nil || len(e.Market.Absences)+len(rules.Members) > 0) {
		r.caveats = append(r.caveats, "The settings' figures are as an earlier release stored them. The walk-forward, crp and bcrp are played by today's rules for delays, limits, cash and listings; run the sweep again to compare like with like.")
	}
	return r
}

// leaderTable holds the best few settings, and then what they are compared with.
func (r *SweepReport) leaderTable(most int) table.Table {
	result := r.sweep.Result
	t := table.Table{Columns: append(metrics.Select("final_wealth", "cagr", "sharpe", "max_drawdown", "turnover", "regret"), metrics.DeflatedSharpe())}
	if ranked := result.RankBy.Metric(); !slices.Contains(metrics.Names(t.Columns), ranked.Name) {
		t.Columns = append(t.Columns, ranked)
	}
	for _, setting := range r.leaders[:min(most, len(r.leaders))] {
		t.Rows = append(t.Rows, table.Row{Label: r.sweep.Label(setting), Figures: r.sweep.Result.Figures(setting)})
	}
	var others []*engine.Outcome
	if result.WalkForward != nil && !r.hasWindows() {
		others = append(others, result.WalkForward.Account)
	}
	if !result.Benchmark.Hindsight || result.Benchmark.Label != result.Hindsight.Label {
		others = append(others, result.Benchmark)
	}
	for _, o := range append(others, result.Hindsight) {
		t.Rows = append(t.Rows, table.RowOf(o, result.FiguresOf(o)))
	}
	t.Rows = slices.Insert(t.Rows, slices.IndexFunc(t.Rows, func(row table.Row) bool { return row.Hindsight }), r.testRows()...)
	return t
}

// Print writes the best settings and the verdict, within 100 columns.
func (r *SweepReport) Print(w io.Writer, style Style) error {
	return r.print(w, style, r.leaderTable(leadersInTerminal).Terminal(style.Color, 0), r.headline(), r.evidence())
}

// Write writes run.json and the files of the formats. The caller then commits the folder.
func (r *SweepReport) Write(ctx context.Context, f *output.Folder, formats []Format) error {
	return writeFiles(ctx, f, r, formats, sweepFiles(formats, Optional{Validation: r.statistics() != nil, Bindings: r.sweep.Result.WinnerInDetail != nil}))
}

// sweepFiles lists a sweep's files.
func sweepFiles(formats []Format, has Optional) []file[SweepReport] {
	leaders := func(r *SweepReport) table.Table { return r.leaderTable(leadersInTerminal).WithShortLabels() }
	return inFormats(formats, []file[SweepReport]{
		{"report.html", HTML, (*SweepReport).writeHTML},
		{"summary.csv", CSV, (*SweepReport).writeSummary},
		{"summary.json", JSON, (*SweepReport).writeSummaryJSON},
		{"summary.md", Markdown, tableFile(leaders, table.Table.WriteMarkdown)},
		{"summary.tex", LaTeX, tableFile(leaders, table.Table.WriteLaTeX)},
		{"run.json", "", (*SweepReport).writeRunJSON},
		{"validation.csv", csvIf(has.Validation), (*SweepReport).writeValidation},
		{"walkforward.csv", csvIf(has.Validation), (*SweepReport).writeWalkForward},
		{"binding.csv", csvIf(has.Bindings), (*SweepReport).writeBindings},
	})
}
