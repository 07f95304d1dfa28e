package reports

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/table"
)

// writeByDataSet writes a row for each strategy on each data set.
func (r *ComparisonReport) writeByDataSet(out io.Writer, headings []string, cells func(*table.CSV, *result)) error {
	w := table.NewCSV(out, slices.Concat([]string{"dataset", "strategy"}, headings)...)
	for _, d := range r.DataSets {
		for _, row := range d.Table.Rows {
			w.Text(d.Name, row.Label)
			cells(w, d.results[row.Label])
			w.EndRow()
		}
	}
	return w.Flush()
}

func (r *ComparisonReport) writeSummary(_ context.Context, out io.Writer) error {
	columns := r.columns()
	return r.writeByDataSet(out, append(metrics.Names(columns), "no_bound_reason", "hindsight"), func(w *table.CSV, result *result) {
		for _, column := range columns {
			w.Number(column.Of(&result.Figures))
		}
		w.Text(result.NoBound, strconv.FormatBool(result.Hindsight))
	})
}

func (r *ComparisonReport) writeSurvival(_ context.Context, out io.Writer) error {
	var headings []string
	for _, fee := range chart.Fees() {
		headings = append(headings, "wealth_at_"+basisPoints(fee)+"bp")
	}
	return r.writeByDataSet(out, headings, func(w *table.CSV, result *result) {
		for _, wealth := range result.wealthByFee {
			w.Number(wealth)
		}
	})
}

func (r *ComparisonReport) writeRanks(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "strategy", "mean_rank", "wins")
	for _, p := range r.Found.Places {
		w.Text(r.Ranked[p.Strategy])
		w.Float(p.MeanRank)
		w.Text(strconv.Itoa(p.Wins))
		w.EndRow()
	}
	return w.Flush()
}

func (r *ComparisonReport) writeTests(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "test", "strategy", "against", "wins", "ties", "losses", "statistic", "p_value", "holm_p_value")
	w.Text("friedman", "", "", "", "", "")
	w.Float(r.Found.Friedman.Statistic)
	w.Float(r.Found.Friedman.PValue)
	w.Text("")
	w.EndRow()
	for _, p := range r.Found.Pairs { // the counts are those of the row's strategy
		w.Text("wilcoxon", r.Ranked[p.Other], r.Against, strconv.Itoa(p.Losses), strconv.Itoa(p.Ties), strconv.Itoa(p.Wins))
		w.Float(p.Statistic)
		w.Float(p.PValue)
		w.Float(p.Corrected)
		w.EndRow()
	}
	return w.Flush()
}

// comparisonRecord is a comparison's run.json or summary.json.
type comparisonRecord struct {
	FormatVersion int               `json:"format_version"`
	Version       string            `json:"version,omitempty"`
	Command       string            `json:"command,omitempty"`
	Flags         map[string]string `json:"flags,omitempty"`
	RankBy        string            `json:"rank_by"`
	Against       string            `json:"against"`
	DataSets      []dataSetRecord   `json:"datasets"`
}

type dataSetRecord struct {
	Name    string          `json:"name"`
	Run     json.RawMessage `json:"run,omitempty"`
	Summary json.RawMessage `json:"summary,omitempty"`
}

func (r *ComparisonReport) writeRunJSON(_ context.Context, out io.Writer) error {
	record := comparisonRecord{jsonVersion, r.Version, commandLine(r.Command), flagsByName(r.Flags), r.RankBy.String(), r.Against, nil}
	for _, d := range r.DataSets {
		record.DataSets = append(record.DataSets, dataSetRecord{Name: d.Name, Run: d.record.Bytes()})
	}
	return writeJSON(out, record)
}

func (r *ComparisonReport) writeSummaryJSON(_ context.Context, out io.Writer) error {
	record := comparisonRecord{FormatVersion: jsonVersion, RankBy: r.RankBy.String(), Against: r.Against}
	for _, d := range r.DataSets {
		record.DataSets = append(record.DataSets, dataSetRecord{Name: d.Name, Summary: d.summary.Bytes()})
	}
	return writeJSON(out, record)
}

func (r *ComparisonReport) writeMarkdown(_ context.Context, out io.Writer) error {
	verdict := slices.Concat([]string{r.describeData(), r.DataSets[0].terms, r.headline()}, r.evidence())
	_, err := io.WriteString(out, table.Markdown(strings.Join(verdict, " "), r.grids()))
	return err
}

func (r *ComparisonReport) writeLaTeX(_ context.Context, out io.Writer) error {
	_, err := io.WriteString(out, table.LaTeX(r.grids()))
	return err
}

func (r *ComparisonReport) grids() (grids []table.Grid) {
	for _, t := range slices.Concat(r.measureTables(), r.rankTables(), r.feeTables()) {
		grids = append(grids, r.grid(t))
	}
	return grids
}
