package reports

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/lab"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
)

// A Lab is a finished experiment on the growth of regret, and how it came about.
type Lab struct {
	Result  *lab.Result
	Version string
	Command []string
	Flags   []NamedValue
}

// A LabReport is such an experiment in words and figures.
type LabReport struct {
	Lab
	summary table.Table // a row for each strategy and horizon
}

// NewLab lays out an experiment.
func NewLab(l Lab) *LabReport {
	r := &LabReport{l, table.Table{Columns: metrics.RegretGrowth()}}
	for _, curve := range l.Result.Curves {
		for h, p := range curve.Points {
			r.summary.Rows = append(r.summary.Rows, table.Row{Label: curve.Label, NoBound: p.NoBound, Figures: metrics.Figures{
				Horizon: l.Result.Horizons[h], Regret: p.Regret, RegretDeviation: p.Deviation, RegretBound: p.Bound, Exponent: curve.Exponent,
			}})
		}
	}
	return r
}

func (r *LabReport) comparator() string {
	switch e := r.Result; {
	case e.Switches > 0:
		return "the best path through single assets with " + text.PlainCount(e.Switches, "switch")
	case e.Model.IsMarket():
		return "bcrp"
	}
	return "the best fixed point"
}

func (r *LabReport) describeModel() string {
	about := r.Result.Model.Description
	return fmt.Sprintf("Model %s. %s.", r.Result.Model.Name, strings.ToUpper(about[:1])+about[1:])
}

func (r *LabReport) describeTerms() string {
	return fmt.Sprintf("Regret is against %s, over %s.", r.comparator(), text.Count(r.Result.Seeds, "seed"))
}

func (r *LabReport) headline() string {
	fitted := slices.DeleteFunc(slices.Clone(r.Result.Curves), func(c lab.Curve) bool { return math.IsNaN(c.Exponent) })
	if len(fitted) == 0 {
		return "No exponent is fitted: that takes two horizons, and finite regrets above zero."
	}
	slices.SortStableFunc(fitted, func(a, b lab.Curve) int { return cmp.Compare(a.Exponent, b.Exponent) })
	rate := func(c lab.Curve) string {
		return fmt.Sprintf("T^%s for %s", figure(metrics.Decimal, c.Exponent), text.Printable(c.Label))
	}
	if len(fitted) == 1 {
		return "Regret goes like " + rate(fitted[0]) + "."
	}
	return fmt.Sprintf("Regret ranges from %s to %s.", rate(fitted[0]), rate(fitted[len(fitted)-1]))
}

func (r *LabReport) evidence() (sentences []string) {
	e := r.Result
	if e.Model.Lesson != "" && e.Switches == e.Model.Switches {
		sentences = append(sentences, e.Model.Lesson)
	}
	if first, last := float64(e.Horizons[0]), float64(e.Horizons[len(e.Horizons)-1]); first > 1 && last > first {
		slope := math.Log(math.Log(last)/math.Log(first)) / math.Log(last/first)
		sentences = append(sentences, fmt.Sprintf("Over these horizons T has the exponent 1, sqrt T has 0.5, and log T about %.2f.", slope))
	}
	var missing missingBounds
	for _, row := range r.summary.Rows {
		if row.NoBound != "" {
			missing.add(row.NoBound, row.Label)
		}
	}
	return append(sentences, missing.sentences()...)
}

// Print writes the table and the exponents, within 100 columns.
func (r *LabReport) Print(w io.Writer, style Style) error {
	return printReport(w, style, r.describeModel()+" "+r.describeTerms(), r.summary.Terminal(style.Color, -1), r.headline(), append([]string{"", "What theory expects:"}, r.evidence()...))
}

// Write writes run.json and the files of the formats. The caller then commits the folder.
func (r *LabReport) Write(ctx context.Context, f *output.Folder, formats []Format) error {
	return writeFiles(ctx, f, r, formats, labFiles(formats))
}

// LabFiles names what [LabReport.Write] writes.
func LabFiles(formats []Format) []string { return namesOf(labFiles(formats), formats, "growth") }

func labFiles(formats []Format) []file[LabReport] {
	summary := func(r *LabReport) table.Table { return r.summary }
	return inFormats(formats, []file[LabReport]{
		{"report.html", HTML, (*LabReport).writeHTML},
		{"summary.csv", CSV, tableFile(summary, table.Table.WriteCSV)},
		{"summary.json", JSON, (*LabReport).writeSummaryJSON},
		{"summary.md", Markdown, tableFile(summary, table.Table.WriteMarkdown)},
		{"summary.tex", LaTeX, tableFile(summary, table.Table.WriteLaTeX)},
		{"run.json", "", (*LabReport).writeRunJSON},
	})
}

func (r *LabReport) charts(chart.Medium) chart.Set {
	s := chart.OfLab(r.Result)
	s.Source = r.describeModel() + " " + r.describeTerms()
	return s
}

func (r *LabReport) writeHTML(_ context.Context, out io.Writer) error {
	p := page.Lab{Table: page.TableOf("", r.summary, inOrder(len(r.summary.Rows))), Frame: page.Frame{
		Title: "Growth of regret on " + r.Result.Model.Name, Headline: r.headline(), Data: r.describeModel(), Terms: r.describeTerms(),
		Charts: r.charts(chart.Page), Evidence: r.evidence(), Command: commandLine(r.Command), Version: r.Version, Facts: flagsAndDefinitions(r.Flags, r.summary.Columns),
	}}
	for i := range p.Table.Rows {
		p.Table.Rows[i].Index = i / len(r.Result.Horizons)
	}
	for _, curve := range r.Result.Curves[:min(len(r.Result.Curves), 4)] {
		note := "fitted exponent"
		if math.IsNaN(curve.Exponent) {
			note = "no exponent: that takes two horizons, and finite regrets above zero"
		}
		p.Cards = append(p.Cards, page.Card{Title: text.Printable(curve.Label), Value: figure(metrics.Decimal, curve.Exponent), Note: note})
	}
	return p.Write(out)
}

// labRecord is run.json, and with Rows summary.json.
type labRecord struct {
	FormatVersion int               `json:"format_version"`
	Version       string            `json:"version"`
	Command       string            `json:"command,omitempty"`
	Model         string            `json:"model"`
	Comparator    string            `json:"comparator"`
	Flags         map[string]string `json:"flags"`
	Rows          []labRow          `json:"rows,omitempty"`
}

type labRow struct {
	Label   string                    `json:"label"`
	Metrics map[string]metrics.Number `json:"metrics"`
	NoBound string                    `json:"no_bound_reason"`
}

func (r *LabReport) record() labRecord {
	return labRecord{jsonVersion, r.Version, commandLine(r.Command), r.Result.Model.Name, r.comparator(), flagsByName(r.Flags), nil}
}

func (r *LabReport) writeRunJSON(_ context.Context, out io.Writer) error {
	return writeJSON(out, r.record())
}

func (r *LabReport) writeSummaryJSON(_ context.Context, out io.Writer) error {
	record := r.record()
	for _, row := range r.summary.Rows {
		record.Rows = append(record.Rows, labRow{row.Label, metricsOf(&row, r.summary.Columns), row.NoBound})
	}
	return writeJSON(out, record)
}
