package reports

import (
	"context"
	"io"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/research"
)

// A Sweep is a finished sweep and how it came about.
type Sweep struct {
	Result     *research.Result
	Experiment research.Experiment
	// Label returns the label of a setting.
	Label func(setting int) string
	// Blocks covers the settings in order.
	Blocks  []Block
	Version string
	Flags   []Setting
}

// A Block is a run of settings that holds every combination of its axes' values, the last changing fastest.
type Block struct {
	Spec       string
	First, Len int
	Axes       []Axis
}

// An Axis is the values of a swept parameter.
type Axis struct {
	Name  string
	Len   int
	Value func(i int) string
}

// position returns where a setting lies along one of its block's axes.
func (b Block) position(setting, axis int) int {
	index := setting - b.First
	for _, later := range b.Axes[axis+1:] {
		index /= later.Len
	}
	return index % b.Axes[axis].Len
}

// A SweepReport is a sweep, measured.
type SweepReport struct {
	background
	sweep Sweep
	found findings.Sweep
	// leaders holds the best settings, best first.
	leaders []int
}

const (
	leadersOnPage     = 50
	leadersInTerminal = 10
)

// NewSweep measures a sweep.
func NewSweep(s Sweep) *SweepReport {
	result, e := s.Result, s.Experiment
	return &SweepReport{sweep: s, found: findings.OfSweep(result), leaders: result.Leaders(leadersOnPage), background: newBackground(Run{
		Result:  &engine.Result{Market: result.Market, Rules: result.Rules, Benchmark: result.Benchmark, BCRP: result.BCRP},
		Reading: e.Reading, RiskFree: e.RiskFree, Version: s.Version, Command: e.Command, Flags: s.Flags,
	})}
}

func rankingColumn(k research.Ranking) metrics.Metric {
	columns := sweepColumns()
	return columns[slices.IndexFunc(columns, func(m metrics.Metric) bool { return m.Name == k.String() })]
}

func (r *SweepReport) figures(s *research.Score) metrics.Figures {
	return metrics.Figures{
		Core: s.Core, FinalWealth: metrics.Exp(s.LogWealth), Turnover: s.Turnover,
		Regret: engine.Regret(r.sweep.Result.Hindsight.LogWealth, s.LogWealth), RegretBound: s.RegretBound,
	}
}

func (r *SweepReport) settingFigures(setting int) metrics.Figures {
	f := r.figures(&r.sweep.Result.Scores[setting])
	f.DeflatedSharpe = r.sweep.Result.DeflatedSharpe(setting)
	return f
}

// leaderTable holds the best few settings, and then what they are compared with.
func (r *SweepReport) leaderTable(most int) Table {
	result := r.sweep.Result
	t := Table{Columns: append(metrics.Select("final_wealth", "cagr", "sharpe", "max_drawdown", "turnover", "regret"), metrics.DeflatedSharpe())}
	if ranked := rankingColumn(result.RankBy); !slices.ContainsFunc(t.Columns, func(m metrics.Metric) bool { return m.Name == ranked.Name }) {
		t.Columns = append(t.Columns, ranked)
	}
	for _, setting := range r.leaders[:min(most, len(r.leaders))] {
		t.Rows = append(t.Rows, Row{Label: r.sweep.Label(setting), Figures: r.settingFigures(setting)})
	}
	var others []*engine.Outcome
	if result.Validation != nil {
		others = append(others, result.Validation.WalkForward)
	}
	if !result.Benchmark.Hindsight || result.Benchmark.Label != result.Hindsight.Label {
		others = append(others, result.Benchmark)
	}
	for _, o := range append(others, result.Hindsight) {
		f := r.figures(&research.Score{Core: metrics.Summarize(o.Growth, r.basis), LogWealth: o.LogWealth, Turnover: o.Turnover, RegretBound: o.RegretBound})
		f.DeflatedSharpe = math.NaN()
		t.Rows = append(t.Rows, rowOf(o, f))
	}
	return t
}

// Print writes the best settings and the verdict, within 100 columns.
func (r *SweepReport) Print(w io.Writer, style Style) error {
	return r.print(w, style, r.leaderTable(leadersInTerminal).Terminal(style, 0), r.headline(), r.evidence())
}

// Write writes run.json and the files of the formats. The caller then commits the folder.
func (r *SweepReport) Write(ctx context.Context, f *Folder, formats []Format) error {
	leaders := func(write func(Table, io.Writer) error) func(*SweepReport, context.Context, io.Writer) error {
		return func(r *SweepReport, _ context.Context, w io.Writer) error {
			return write(r.leaderTable(leadersInTerminal), w)
		}
	}
	files := []reportFile[SweepReport]{
		{"report.html", HTML, (*SweepReport).writeHTML},
		{"summary.csv", CSV, (*SweepReport).writeSummary},
		{"summary.json", JSON, (*SweepReport).writeSummaryJSON},
		{"summary.md", Markdown, leaders(Table.WriteMarkdown)},
		{"summary.tex", LaTeX, leaders(Table.WriteLaTeX)},
		{"run.json", "", (*SweepReport).writeRunJSON},
	}
	if r.statistics() != nil {
		files = append(files, reportFile[SweepReport]{"validation.csv", CSV, (*SweepReport).writeValidation})
	}
	return writeFiles(ctx, f, r, inFormats(formats, files))
}
