package comparereport

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/internal/files"
	"example.com/backtest/reports/internal/provenance"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/table"
)

// Optional says which of the files that only some comparisons have are written.
type Optional struct{ Tuned bool }

func fileList(formats []reports.Format, has Optional) *files.List[Report] {
	l := files.NewList(formats, (*Report).writeRunJSON)
	l.Add("report.html", reports.HTML, (*Report).writeHTML)
	l.Add("summary.csv", reports.CSV, (*Report).writeSummary)
	l.Add("ranks.csv", reports.CSV, (*Report).writeRanks)
	l.Add("tests.csv", reports.CSV, (*Report).writeTests)
	l.Add("survival.csv", reports.CSV, (*Report).writeSurvival)
	l.Add("wealth.csv", reports.CSV, (*Report).writeWealth)
	if has.Tuned {
		l.Add("tuned.csv", reports.CSV, (*Report).writeTuned)
	}
	l.Add("summary.json", reports.JSON, (*Report).writeSummaryJSON)
	l.Add("summary.md", reports.Markdown, (*Report).writeMarkdown)
	l.SetGrids((*Report).grids, tableKeys()...)
	l.SetFigures((*Report).charts, "wealth[0-9]*", "fees[0-9]*")
	return l
}

// FileNames names what [Report.Write] writes.
func FileNames(formats []reports.Format, has Optional) []string {
	return fileList(formats, has).Names()
}

// Write writes run.json and the files of the formats. The caller then commits the folder.
func (r *Report) Write(ctx context.Context, f *output.Folder, formats []reports.Format) error {
	return fileList(formats, Optional{Tuned: r.isTuned()}).Write(ctx, f, r)
}

// writeByDataSet writes a row for each strategy on each data set.
func (r *Report) writeByDataSet(out io.Writer, headings []string, cells func(*table.CSV, *result)) error {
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

func (r *Report) writeSummary(_ context.Context, out io.Writer) error {
	columns := r.columns()
	return r.writeByDataSet(out, append(metrics.Names(columns), "no_bound_reason", "hindsight"), func(w *table.CSV, result *result) {
		for _, column := range columns {
			w.Number(column.Of(&result.Figures))
		}
		w.Text(result.NoBound, strconv.FormatBool(result.Hindsight))
	})
}

func (r *Report) writeSurvival(_ context.Context, out io.Writer) error {
	var headings []string
	for _, fee := range chart.Fees() {
		headings = append(headings, "wealth_at_"+wording.BasisPoints(fee)+"bp")
	}
	return r.writeByDataSet(out, headings, func(w *table.CSV, result *result) {
		for _, wealth := range result.wealthByFee {
			w.Number(wealth)
		}
	})
}

func (r *Report) writeRanks(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "strategy", "mean_rank", "wins")
	for _, p := range r.Found.Places {
		w.Text(r.Ranked[p.Strategy])
		w.Float(p.MeanRank)
		w.Text(strconv.Itoa(p.Wins))
		w.EndRow()
	}
	return w.Flush()
}

func (r *Report) writeTests(_ context.Context, out io.Writer) error {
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
	provenance.Envelope
	RankBy   string          `json:"rank_by"`
	Against  string          `json:"against"`
	DataSets []dataSetRecord `json:"datasets"`
}

type dataSetRecord struct {
	Name    string          `json:"name"`
	Tuning  *Tuning         `json:"tuning,omitempty"`
	Run     json.RawMessage `json:"run,omitempty"`
	Summary json.RawMessage `json:"summary,omitempty"`
}

func (r *Report) writeRunJSON(_ context.Context, out io.Writer) error {
	record := comparisonRecord{Envelope: provenance.NewEnvelope(r.Provenance), RankBy: r.RankBy.String(), Against: r.Against}
	for _, d := range r.DataSets {
		record.DataSets = append(record.DataSets, dataSetRecord{Name: d.Name, Tuning: d.Tuning, Run: d.run.RunJSON})
	}
	return provenance.WriteJSON(out, record)
}

func (r *Report) writeSummaryJSON(_ context.Context, out io.Writer) error {
	record := comparisonRecord{Envelope: provenance.BareEnvelope(), RankBy: r.RankBy.String(), Against: r.Against}
	for _, d := range r.DataSets {
		record.DataSets = append(record.DataSets, dataSetRecord{Name: d.Name, Tuning: d.Tuning, Summary: d.run.SummaryJSON})
	}
	return provenance.WriteJSON(out, record)
}

func (r *Report) writeMarkdown(_ context.Context, out io.Writer) error {
	verdict := slices.Concat([]string{r.headline(), r.describeData()}, r.describeTerms(), r.evidence())
	_, err := io.WriteString(out, table.Markdown(strings.Join(verdict, " "), r.grids()))
	return err
}

func (r *Report) grids() (grids []table.Grid) {
	for _, t := range slices.Concat(r.measureTables(), r.tuningTables(), r.rankTables(), r.feeTables()) {
		grids = append(grids, r.grid(t))
	}
	return grids
}
