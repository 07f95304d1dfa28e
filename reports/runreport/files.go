package runreport

import (
	"context"
	"io"

	"example.com/backtest/internal/text"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/files"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/table"
)

// Optional says which of the files that only some runs have are written.
type Optional struct{ Capacity, Bindings, Windows, Months, Signals, Factors bool }

// fileList lists the files of a run, but for those of a [Stream].
func fileList(formats []reports.Format, has Optional) *files.List[Report] {
	l := files.NewList(formats, (*Report).writeRunJSON)
	l.Add("report.html", reports.HTML, (*Report).writeHTML)
	l.AddTable("summary.csv", reports.CSV, (*Report).Table)
	l.Add("wealth.csv", reports.CSV, (*Report).writeWealth)
	l.Add("regret.csv", reports.CSV, (*Report).writeRegret)
	l.Add("anytime_regret.csv", reports.CSV, (*Report).writeAnytimeRegret)
	l.Add("survival.csv", reports.CSV, (*Report).writeSurvival)
	if has.Capacity {
		l.Add("capacity.csv", reports.CSV, (*Report).writeCapacity)
	}
	if has.Bindings {
		l.Add("binding.csv", reports.CSV, (*Report).writeBindings)
	}
	if has.Windows {
		l.Add("windows.csv", reports.CSV, (*Report).writeWindows)
	}
	if has.Months {
		l.Add("monthly.csv", reports.CSV, (*Report).writeMonths)
	}
	if has.Signals {
		l.Add("signals.csv", reports.CSV, (*Report).writeSignals)
	}
	if has.Factors {
		l.Add("factors.csv", reports.CSV, (*Report).writeFactors)
	}
	l.Add("summary.json", reports.JSON, (*Report).writeSummaryJSON)
	l.AddTable("summary.md", reports.Markdown, (*Report).paperTable)
	l.AddLaTeX("summary.tex", (*Report).paperTable, (*Report).source)
	l.AddLaTeX(output.Tables+"benchmark.tex", (*Report).benchmarkTable, (*Report).describeBenchmarkTable)
	l.SetFigures((*Report).charts,
		"wealth", "regret", "drawdown", "sharpe", "anytime", "years", "months", "fees", "capacity", "gross", "net", "weights", "bcrp",
		"ic", "running-ic", "quantiles", "learnt")
	return l
}

// FileNames names what [Report.Write] writes.
func FileNames(formats []reports.Format, has Optional) []string {
	return fileList(formats, has).Names()
}

// Write writes run.json and the files of the formats. The caller then commits the folder.
func (r *Report) Write(ctx context.Context, f *output.Folder, formats []reports.Format) error {
	has := Optional{
		Capacity: r.hasImpact(),
		Bindings: r.result.Rules.HasLimits(),
		Signals:  r.run.Signals != nil,
		Factors:  r.run.Attribution != nil,
		Windows:  r.run.Windows != nil,
		Months:   r.months().Labels != nil,
	}
	return fileList(formats, has).Write(ctx, f, r)
}

// paperTable has as many columns as fit the page of a paper.
func (r *Report) paperTable() table.Table {
	columns := []string{
		"final_wealth", "cagr", "volatility", "sharpe", "max_drawdown", "turnover", "regret", "wealth_at_50bp", "late_wealth",
	}
	if r.hasImpact() {
		columns = append(columns, "break_even_aum")
	}
	if r.hasLeverage() {
		columns = append(columns, "mean_gross_exposure", "mean_net_exposure")
	}
	return r.summary.Only(r.withMeasure(columns...)...)
}

func (r *Report) source() string { return r.info.Source("Backtest") }

func (r *Report) benchmarkTable() table.Table {
	return r.summary.Only("mean_excess_return", "information_ratio", "alpha", "beta", "alpha_t_statistic", "alpha_p_value")
}

func (r *Report) describeBenchmarkTable() string {
	note := r.source()
	if benchmark := r.result.Benchmark; benchmark != nil {
		note += " The benchmark is " + text.Printable(benchmark.Label) + "."
	}
	if r.result.Unlevered != nil {
		note += " Alpha and beta refer to the unlevered market."
	}
	return note
}

func (r *Report) writeRunJSON(_ context.Context, out io.Writer) error { return r.info.WriteJSON(out) }
