package regretreport

import (
	"context"
	"io"

	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/files"
	"example.com/backtest/reports/internal/provenance"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/table"
)

func fileList(formats []reports.Format) *files.List[Report] {
	summary := func(r *Report) table.Table { return r.summary }
	l := files.NewList(formats, (*Report).writeRunJSON)
	l.Add("report.html", reports.HTML, (*Report).writeHTML)
	l.AddTable("summary.csv", reports.CSV, summary)
	l.Add("summary.json", reports.JSON, (*Report).writeSummaryJSON)
	l.AddTable("summary.md", reports.Markdown, summary)
	l.AddLaTeX("summary.tex", summary, (*Report).source)
	l.SetFigures((*Report).charts, "growth")
	return l
}

// FileNames names what [Report.Write] writes.
func FileNames(formats []reports.Format) []string { return fileList(formats).Names() }

// Write writes run.json and the files of the formats. The caller then commits the folder.
func (r *Report) Write(ctx context.Context, f *output.Folder, formats []reports.Format) error {
	return fileList(formats).Write(ctx, f, r)
}

// labRecord is run.json, and with Rows summary.json.
type labRecord struct {
	provenance.Envelope
	Model      string   `json:"model"`
	Comparator string   `json:"comparator"`
	Rows       []labRow `json:"rows,omitempty"`
}

type labRow struct {
	Label   string                    `json:"label"`
	Metrics map[string]metrics.Number `json:"metrics"`
	NoBound string                    `json:"no_bound_reason"`
}

func (r *Report) record() labRecord {
	return labRecord{Envelope: provenance.NewEnvelope(r.provenance), Model: r.result.Model.Name, Comparator: r.comparator()}
}

func (r *Report) writeRunJSON(_ context.Context, out io.Writer) error {
	return provenance.WriteJSON(out, r.record())
}

func (r *Report) writeSummaryJSON(_ context.Context, out io.Writer) error {
	record := r.record()
	for _, row := range r.summary.Rows {
		record.Rows = append(record.Rows, labRow{row.Label, row.ByName(r.summary.Columns), row.NoBound})
	}
	return provenance.WriteJSON(out, record)
}
