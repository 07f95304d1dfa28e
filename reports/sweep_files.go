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
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

func (r *SweepReport) writeSummary(ctx context.Context, out io.Writer) error {
	var parameters []string
	for _, block := range r.sweep.Blocks {
		for _, axis := range block.Axes {
			if !slices.Contains(parameters, axis.Name) {
				parameters = append(parameters, axis.Name)
			}
		}
	}
	columns, values := research.Columns(), make([]string, len(parameters))
	w := table.NewCSV(out, slices.Concat([]string{"strategy"}, parameters, metrics.Names(columns))...)
	for _, block := range r.sweep.Blocks {
		clear(values)
		for setting := block.First; setting < block.First+block.Len && w.Err() == nil && ctx.Err() == nil; setting++ {
			index := setting - block.First
			for _, axis := range slices.Backward(block.Axes) { // the last changes fastest
				values[slices.Index(parameters, axis.Name)], index = axis.Value(index%axis.Len), index/axis.Len
			}
			w.Text(r.sweep.Label(setting))
			for _, value := range values {
				if _, err := strconv.ParseFloat(value, 64); err == nil { // a negative number is not a formula
					w.Verbatim(value)
				} else {
					w.Text(value)
				}
			}
			figures := r.sweep.Result.Figures(setting)
			for _, column := range columns {
				w.Number(column.Of(&figures))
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

func (r *SweepReport) statistics() []statistic {
	result := r.sweep.Result
	v, w, nan := result.Validation, result.WalkForward, math.NaN()
	if v == nil && w == nil && !r.sweep.Experiment.Validate {
		return nil
	}
	v = cmp.Or(v, &research.Validation{PBO: nan, SPAPValue: nan, WinnerPValue: nan})
	w = cmp.Or(w, &research.WalkForward{Account: &engine.Outcome{LogWealth: nan}, Benchmark: &engine.Outcome{LogWealth: nan}})
	return []statistic{
		{"pbo", metrics.NumberOf(v.PBO)},
		{"spa_p_value", metrics.NumberOf(v.SPAPValue)},
		{"walk_forward_wealth", metrics.Exp(w.Account.LogWealth)},
		{"winner_p_value", metrics.NumberOf(v.WinnerPValue)},
		{"winner_wealth", r.setting(result.Winner).wealth},
		{"benchmark_wealth", r.benchmark().wealth},
		{"walk_forward_benchmark_wealth", metrics.Exp(w.Benchmark.LogWealth)},
	}
}

func (r *SweepReport) writeValidation(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "name", "value")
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
	w, columns := bufio.NewWriterSize(out, 64<<10), research.Columns()
	encoder, record := json.NewEncoder(w), settingRecord{Metrics: map[string]metrics.Number{}}
	result, tested := r.sweep.Result, "log_returns"
	if r.sweep.Experiment.EarlierFormat == 1 {
		tested = "mean_returns"
	}
	fmt.Fprintf(w, `{"format_version":%d,"rank_by":%q,"winner":%d,"tested":%q,"validation":`, jsonVersion, result.RankBy, result.Winner, tested)
	err := encoder.Encode(validation)
	separator := `,"strategies":[`
	for setting := 0; setting < len(result.Scores) && err == nil; setting++ {
		figures := r.sweep.Result.Figures(setting)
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

func (r *SweepReport) writeBindings(_ context.Context, out io.Writer) error {
	return writeBindings(out, r.sweep.Result.WinnerInDetail)
}
