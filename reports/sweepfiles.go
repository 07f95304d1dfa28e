package reports

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
)

func sweepColumns() []metrics.Metric {
	return append(metrics.Select(
		"final_wealth", "log_wealth", "regret", "regret_bound", "cagr", "volatility", "sharpe", "sortino", "max_drawdown", "calmar", "turnover",
	), metrics.DeflatedSharpe())
}

func (r *SweepReport) writeSummary(ctx context.Context, out io.Writer) error {
	var parameters []string
	for _, block := range r.sweep.Blocks {
		for _, axis := range block.Axes {
			if !slices.Contains(parameters, axis.Name) {
				parameters = append(parameters, axis.Name)
			}
		}
	}
	w, columns := NewCSVWriter(out), sweepColumns()
	w.Text("strategy")
	w.Text(parameters...)
	for _, column := range columns {
		w.Text(column.Name)
	}
	w.EndRow()
	for _, block := range r.sweep.Blocks {
		for setting := block.First; setting < block.First+block.Len && w.Err() == nil && ctx.Err() == nil; setting++ {
			w.Text(r.sweep.Label(setting))
			for _, name := range parameters {
				w.parameter(block.value(setting, name))
			}
			figures := r.settingFigures(setting)
			for _, column := range columns {
				w.Number(column.Of(&figures))
			}
			w.EndRow()
		}
	}
	return w.Flush()
}

// parameter adds a value as it stands in a label. A negative number is not a formula.
func (w *CSVWriter) parameter(value string) {
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		w.buffer = append(w.cell(), value...)
	} else {
		w.Text(value)
	}
}

// value returns a setting's value of a parameter, or nothing if its block does not sweep that.
func (b Block) value(setting int, parameter string) string {
	for i, axis := range b.Axes {
		if axis.Name == parameter {
			return axis.Value(b.position(setting, i))
		}
	}
	return ""
}

// A statistic is one figure of a sweep's validation.
type statistic struct {
	name  string
	value metrics.Number
}

func (r *SweepReport) statistics() []statistic {
	result := r.sweep.Result
	v := result.Validation
	if v == nil && !r.sweep.Experiment.Validate {
		return nil
	}
	if nan := math.NaN(); v == nil { // the history is too short
		v = &research.Validation{PBO: nan, SPAPValue: nan, WinnerPValue: nan, WalkForward: &engine.Outcome{LogWealth: nan}}
	}
	return []statistic{
		{"pbo", metrics.NumberOf(v.PBO)},
		{"spa_p_value", metrics.NumberOf(v.SPAPValue)},
		{"walk_forward_wealth", metrics.Exp(v.WalkForward.LogWealth)},
		{"winner_p_value", metrics.NumberOf(v.WinnerPValue)},
		{"winner_wealth", r.setting(result.Winner).wealth},
		{"benchmark_wealth", r.benchmark().wealth},
	}
}

func (r *SweepReport) writeValidation(_ context.Context, out io.Writer) error {
	w := NewCSVWriter(out)
	w.Text("name", "value")
	w.EndRow()
	for _, f := range r.statistics() {
		w.Text(f.name)
		w.Number(f.value)
		w.EndRow()
	}
	return w.Flush()
}

// writeSummaryJSON streams the settings, since there may be millions.
func (r *SweepReport) writeSummaryJSON(ctx context.Context, out io.Writer) error {
	type settingRecord struct {
		Label   string                    `json:"label"`
		Metrics map[string]metrics.Number `json:"metrics"`
	}
	validation := map[string]metrics.Number{}
	for _, f := range r.statistics() {
		validation[f.name] = f.value
	}
	w, columns := bufio.NewWriterSize(out, flushSize), sweepColumns()
	encoder, record := json.NewEncoder(w), settingRecord{Metrics: map[string]metrics.Number{}}
	result, tested := r.sweep.Result, "log_returns"
	if r.sweep.Experiment.MeanReturns {
		tested = "mean_returns"
	}
	fmt.Fprintf(w, `{"format_version":%d,"rank_by":%q,"winner":%d,"tested":%q,"validation":`, jsonVersion, result.RankBy, result.Winner, tested)
	err := encoder.Encode(validation)
	separator := `,"strategies":[`
	for setting := 0; setting < len(result.Scores) && err == nil; setting++ {
		figures := r.settingFigures(setting)
		for _, column := range columns {
			record.Metrics[column.Name] = column.Of(&figures)
		}
		fmt.Fprint(w, separator)
		record.Label, separator = r.sweep.Label(setting), ","
		err = cmp.Or(encoder.Encode(record), ctx.Err())
	}
	fmt.Fprintln(w, "]}")
	return cmp.Or(err, w.Flush())
}
