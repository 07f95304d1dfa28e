// Package sweepreport shows a finished sweep: its best settings, and whether their lead is luck.
package sweepreport

import (
	"io"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
	"example.com/backtest/research/diagnostics"
	"example.com/backtest/strategies"
)

// A Sweep is a finished sweep and how it came about.
type Sweep struct {
	Result     *research.Result
	Experiment research.Experiment
	// Label returns the label of a setting.
	Label func(setting int) string
	// Blocks covers the settings in order.
	Blocks []strategies.Block
	// Signals holds the diagnostics of the user's signals that the grid uses, for the check for a leak.
	Signals []*diagnostics.Signal
	// Caveats are sentences that the report adds to its verdict.
	Caveats []string
	Version string
	Flags   []reports.NamedValue
}

// A Report is a sweep, measured.
type Report struct {
	info  *runinfo.Info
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
func (r *Report) Label(setting int) string { return r.sweep.Label(setting) }

// New measures a sweep.
func New(s Sweep) *Report {
	result, e := s.Result, s.Experiment
	info := runinfo.New(runinfo.Run{
		Result: &engine.Result{
			Market: result.Market, Rules: result.Rules, Benchmark: result.Benchmark, BCRP: result.BCRP, Halts: result.Halts,
			Unlevered: result.Unlevered,
		},
		Reading: e.Reading, RiskFree: e.RiskFree, OpensFor: e.OpensFor, Caveats: append(caveats(e), s.Caveats...),
		Provenance: reports.Provenance{Version: s.Version, Command: e.Command, Flags: s.Flags},
	})
	return &Report{info: info, sweep: s, found: findings.OfSweep(result), leaders: result.Top(leadersOnPage)}
}

// caveats returns the warnings about shards that an earlier release wrote.
func caveats(e research.Experiment) (sentences []string) {
	if e.EarlierFormat == 0 {
		return nil
	}
	if e.EarlierFormat == 1 {
		sentences = append(sentences, "These shards are of version 1, so the p-values test leads in mean return, not in log return.")
	}
	rules := e.Rules
	if rules.Delay > 0 || rules.HasLimits() || rules.FeeFree != nil || len(e.Market.Absences)+len(rules.Members) > 0 {
		sentences = append(sentences, "The settings' figures are as an earlier release stored them. "+
			"The walk-forward, crp and bcrp are played by today's rules for delays, limits, cash and listings; "+
			"run the sweep again to compare like with like.")
	}
	return sentences
}

// leaderTable holds the best few settings, and then what they are compared with.
func (r *Report) leaderTable(most int) table.Table {
	result := r.sweep.Result
	columns := metrics.Select("final_wealth", "cagr", "sharpe", "max_drawdown", "turnover", "regret")
	t := table.Table{Columns: append(columns, metrics.DeflatedSharpe())}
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
func (r *Report) Print(w io.Writer, style reports.Style) error {
	return wording.Terminal{
		Introduction: r.info.Introduction(), Tables: r.leaderTable(leadersInTerminal).Terminal(style.Color, 0),
		Headline: r.headline(), Evidence: r.evidence(),
	}.Print(w, style)
}
