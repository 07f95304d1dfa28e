package reports

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

// A DataSet is what a comparison keeps of the run on one data set: its figures, and none of its series.
type DataSet struct {
	Name string
	// Table has every metric of every strategy.
	Table table.Table

	results            map[string]*result // by label
	benchmark          string
	description, terms string
	reading            []string
	circumstances      []string
	inputs             []data.Input
	record, summary    bytes.Buffer // the run's own run.json and summary.json
}

// A result is one strategy on one data set.
type result struct {
	*table.Row
	wealthByFee []metrics.Number
	seconds     float64
}

// DataSet returns the run as a part of a [Comparison].
func (r *Report) DataSet(ctx context.Context, name string) (*DataSet, error) {
	d := &DataSet{
		Name: name, Table: table.Table{Columns: slices.Concat(r.summary.Columns, metrics.Conventions()), Rows: r.summary.Rows},
		results: map[string]*result{}, description: r.describeData(), terms: r.describeTerms(), circumstances: r.circumstances(),
	}
	for i, o := range r.result.Outcomes {
		d.results[o.Label] = &result{&d.Table.Rows[i], r.survival(i).WealthByFee, o.Elapsed.Seconds()}
	}
	if benchmark := r.result.Benchmark; benchmark != nil {
		d.benchmark = benchmark.Label
	}
	if reading := r.run.Reading; reading != nil {
		d.reading, d.inputs = reading.Lines(), reading.Inputs
	}
	return d, cmp.Or(r.writeRunJSON(ctx, &d.record), r.writeSummaryJSON(ctx, &d.summary))
}

// A Comparison is the same strategies run on several data sets, and how that came about.
type Comparison struct {
	DataSets []*DataSet
	RankBy   research.Ranking
	// Against is the label of the strategy that is tested against the others. If it is not among the ranked
	// strategies, the first of those takes its place.
	Against    string
	Version    string
	Command    []string
	Flags      []NamedValue
	Strategies []StrategyInfo
}

// A ComparisonReport is a comparison, ranked and tested.
type ComparisonReport struct {
	Comparison
	// Ranked holds the labels of the strategies that were traded on every data set without hindsight, as they
	// were given. Found refers to them by index.
	Ranked []string
	Found  findings.Comparison
	// rows has Ranked, then the other strategies, then the hindsight benchmarks, each as on its first data set.
	rows []*table.Row
}

// NewComparison ranks and tests a comparison of at least one data set.
func NewComparison(c Comparison) *ComparisonReport {
	r := &ComparisonReport{Comparison: c}
	var unranked, hindsight []*table.Row
	var criteria [][]float64
	seen := map[string]bool{}
	for _, d := range c.DataSets {
		for _, row := range d.Table.Rows {
			if seen[row.Label] {
				continue
			}
			seen[row.Label] = true
			switch own := c.criteria(row.Label); {
			case row.Hindsight:
				hindsight = append(hindsight, &row)
			case len(own) < len(c.DataSets):
				unranked = append(unranked, &row)
			default:
				r.rows, r.Ranked, criteria = append(r.rows, &row), append(r.Ranked, row.Label), append(criteria, own)
			}
		}
	}
	against := max(slices.Index(r.Ranked, c.Against), 0)
	if r.Ranked != nil {
		r.Against = r.Ranked[against]
	}
	r.rows, r.Found = slices.Concat(r.rows, unranked, hindsight), findings.OfComparison(criteria, against)
	return r
}

// criteria returns what ranks a strategy, on each data set where it was traded.
func (c *Comparison) criteria(label string) (own []float64) {
	for _, d := range c.DataSets {
		if result := d.results[label]; result != nil && !result.Reference {
			own = append(own, c.RankBy.Criterion(&result.Figures))
		}
	}
	return own
}

// columns returns the metrics, which are the same on every data set.
func (r *ComparisonReport) columns() []metrics.Metric { return r.DataSets[0].Table.Columns }

func (r *ComparisonReport) label(row int) string { return text.Printable(r.rows[row].Label) }

// Print writes the ranking's measure on each data set, and the verdict, within 100 columns.
func (r *ComparisonReport) Print(w io.Writer, style Style) error {
	measure := r.RankBy.Metric()
	t := r.measureTable(measure)
	if len(r.Ranked) > 1 {
		t.columns = append(t.columns, meanRankColumn, winsColumn)
		for _, p := range r.Found.Places {
			t.cells[p.Strategy] = append(t.cells[p.Strategy], placeCells(p)...)
		}
	}
	figures := measure.Title + ":\n" + r.grid(t).Terminal(style.Color)
	return printReport(w, style, r.describeData()+" "+r.DataSets[0].terms, figures, r.headline(), r.evidence())
}

// Write writes run.json and the files of the formats. The caller then commits the folder.
func (r *ComparisonReport) Write(ctx context.Context, f *output.Folder, formats []Format) error {
	return writeFiles(ctx, f, r, formats, comparisonFiles(formats))
}

// ComparisonFiles names what [ComparisonReport.Write] writes.
func ComparisonFiles(formats []Format) []string {
	return namesOf(comparisonFiles(formats), formats, "fees[0-9]*")
}

func comparisonFiles(formats []Format) []file[ComparisonReport] {
	return inFormats(formats, []file[ComparisonReport]{
		{"report.html", HTML, (*ComparisonReport).writeHTML},
		{"summary.csv", CSV, (*ComparisonReport).writeSummary},
		{"ranks.csv", CSV, (*ComparisonReport).writeRanks},
		{"tests.csv", CSV, (*ComparisonReport).writeTests},
		{"survival.csv", CSV, (*ComparisonReport).writeSurvival},
		{"summary.json", JSON, (*ComparisonReport).writeSummaryJSON},
		{"summary.md", Markdown, (*ComparisonReport).writeMarkdown},
		{"summary.tex", LaTeX, (*ComparisonReport).writeLaTeX},
		{"run.json", "", (*ComparisonReport).writeRunJSON},
	})
}
