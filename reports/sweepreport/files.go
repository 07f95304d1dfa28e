package sweepreport

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strconv"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/files"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

// Optional says which of the files that only some sweeps have are written.
type Optional struct{ Validation, Bindings bool }

func fileList(formats []reports.Format, has Optional) *files.List[Report] {
	leaders := func(r *Report) table.Table { return r.leaderTable(leadersInTerminal).WithShortLabels() }
	l := files.NewList(formats, (*Report).writeRunJSON)
	l.Add("report.html", reports.HTML, (*Report).writeHTML)
	l.Add("summary.csv", reports.CSV, (*Report).writeSummary)
	l.Add("summary.json", reports.JSON, (*Report).writeSummaryJSON)
	l.AddTable("summary.md", reports.Markdown, leaders)
	l.AddLaTeX("summary.tex", leaders, func(r *Report) string { return r.info.Source("Sweep") })
	if has.Validation {
		l.Add("validation.csv", reports.CSV, (*Report).writeValidation)
		l.Add("walkforward.csv", reports.CSV, (*Report).writeWalkForward)
	}
	if has.Bindings {
		l.Add("binding.csv", reports.CSV, (*Report).writeBindings)
	}
	l.SetFigures((*Report).charts, "map[0-9]*", "curve[0-9]*", "walk-forward")
	return l
}

// FileNames names what [Report.Write] writes.
func FileNames(formats []reports.Format, has Optional) []string {
	return fileList(formats, has).Names()
}

// Write writes run.json and the files of the formats. The caller then commits the folder.
func (r *Report) Write(ctx context.Context, f *output.Folder, formats []reports.Format) error {
	has := Optional{Validation: r.statistics() != nil, Bindings: r.sweep.Result.WinnerInDetail != nil && r.sweep.Result.Rules.HasLimits()}
	return fileList(formats, has).Write(ctx, f, r)
}

func (r *Report) writeRunJSON(_ context.Context, out io.Writer) error { return r.info.WriteJSON(out) }

func (r *Report) writeSummary(ctx context.Context, out io.Writer) error {
	var parameters []string
	for _, block := range r.sweep.Blocks {
		for _, axis := range block.Axes {
			if !slices.Contains(parameters, axis.Name) {
				parameters = append(parameters, axis.Name)
			}
		}
	}
	columns := research.Columns()
	values := make([]string, len(parameters))
	headings, someFailed := slices.Concat([]string{"strategy"}, parameters, metrics.Names(columns)), r.sweep.Result.Failures != nil
	if someFailed {
		headings = append(headings, "failure")
	}
	w := table.NewCSV(out, headings...)
	for _, block := range r.sweep.Blocks {
		clear(values)
		for setting := block.First; setting < block.First+block.Len && w.Err() == nil && ctx.Err() == nil; setting++ {
			index := setting - block.First
			for _, axis := range slices.Backward(block.Axes) { // the last axis changes fastest
				values[slices.Index(parameters, axis.Name)] = axis.Value(index % axis.Len)
				index /= axis.Len
			}
			w.Text(r.sweep.Label(setting))
			for _, value := range values {
				if _, err := strconv.ParseFloat(value, 64); err == nil { // Text would escape a minus sign, as the start of a formula
					w.Verbatim(value)
				} else {
					w.Text(value)
				}
			}
			figures := r.sweep.Result.Figures(setting)
			for _, column := range columns {
				w.Number(column.Of(&figures))
			}
			if someFailed {
				w.Text(r.sweep.Result.Failure(setting))
			}
			w.EndRow()
		}
	}
	return w.Flush()
}

// A statistic is one figure of a sweep's validation.
type statistic struct {
	name  string
	value metrics.Number
}

func (r *Report) statistics() []statistic {
	result := r.sweep.Result
	v, w := result.Validation, result.WalkForward
	if v == nil && w == nil && !r.sweep.Experiment.Validate {
		return nil
	}
	nan := math.NaN()
	v = cmp.Or(v, &research.Validation{PBO: nan, SPAPValue: nan, WinnerPValue: nan})
	w = cmp.Or(w, &research.WalkForward{Account: &engine.Outcome{LogWealth: nan}, Benchmark: &engine.Outcome{LogWealth: nan}})
	return []statistic{
		{"pbo", metrics.NumberOf(v.PBO)},
		{"spa_p_value", metrics.NumberOf(v.SPAPValue)},
		{"walk_forward_wealth", metrics.Exp(w.Account.LogWealth)},
		{"winner_p_value", metrics.NumberOf(v.WinnerPValue)},
		{"winner_wealth", r.setting(result.Winner).Wealth},
		{"benchmark_wealth", r.benchmark().Wealth},
		{"walk_forward_benchmark_wealth", metrics.Exp(w.Benchmark.LogWealth)},
	}
}

func (r *Report) writeValidation(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "name", "value")
	for _, f := range r.statistics() {
		w.Text(f.name)
		w.Number(f.value)
		w.EndRow()
	}
	return w.Flush()
}

func (r *Report) writeBindings(_ context.Context, out io.Writer) error {
	return runinfo.WriteBindings(out, r.sweep.Result.WinnerInDetail)
}
