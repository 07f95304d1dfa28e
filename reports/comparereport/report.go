// Package comparereport shows the same strategies on several data sets: their ranks, and the tests of those ranks.
package comparereport

import (
	"io"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

// A Comparison is the same strategies run on several data sets, and how that came about.
type Comparison struct {
	DataSets []*DataSet
	RankBy   research.Ranking
	// Against is the label of the strategy that is tested against the others. If it is not among the ranked
	// strategies, the first of those takes its place.
	Against string
	// BenchmarkAsked reports that the user named the benchmark. Otherwise one that is not among Strategies stays out of
	// Holm's correction.
	BenchmarkAsked bool
	Draw           reports.Drawing
	Provenance     reports.Provenance
	Strategies     []reports.StrategyInfo
}

// A Report is a comparison, ranked and tested.
type Report struct {
	Comparison
	// Ranked holds the labels of the strategies that were traded on every data set without hindsight, as they
	// were given. Found refers to them by index.
	Ranked []string
	Found  findings.Comparison
	// rows has Ranked, then the other strategies, then the hindsight benchmarks, each as on its first data set.
	rows []*table.Row
}

// New ranks and tests a comparison of at least one data set.
func New(c Comparison) *Report {
	r := &Report{Comparison: c}
	var unranked, hindsight []*table.Row
	var criteria [][]float64
	seen := map[string]bool{}
	for _, d := range c.DataSets {
		for _, row := range d.Table.Rows {
			if seen[row.Label] {
				continue
			}
			seen[row.Label] = true
			switch own := c.criteria(c.RankBy, row.Label); {
			case row.Hindsight:
				hindsight = append(hindsight, &row)
			case len(own) < len(c.DataSets):
				unranked = append(unranked, &row)
			default:
				r.rows = append(r.rows, &row)
				r.Ranked = append(r.Ranked, row.Label)
				criteria = append(criteria, own)
			}
		}
	}
	against := max(slices.Index(r.Ranked, c.Against), 0)
	if r.Ranked != nil {
		r.Against = r.Ranked[against]
		r.Draw.Named = append(slices.Clip(r.Draw.Named), r.Against)
	}
	r.rows = slices.Concat(r.rows, unranked, hindsight)
	r.Found = findings.OfComparison(criteria, against, r.unasked()...)
	return r
}

// unasked returns the ranked strategies that the run added as its benchmarks.
func (r *Report) unasked() (rows []int) {
	for i, label := range r.Ranked {
		isNamed := slices.ContainsFunc(r.Strategies, func(s reports.StrategyInfo) bool { return s.Label == label })
		isAskedBenchmark := r.BenchmarkAsked && label == r.DataSets[0].run.Benchmark
		if !isNamed && !isAskedBenchmark {
			rows = append(rows, i)
		}
	}
	return rows
}

// criteria returns a strategy's value of a measure on each data set where it was traded.
func (c *Comparison) criteria(k research.Ranking, label string) (own []float64) {
	for _, d := range c.DataSets {
		if result := d.results[label]; result != nil && !result.Reference {
			own = append(own, findings.Criterion(k, label, &result.Figures))
		}
	}
	return own
}

// columns returns the metrics, which are the same on every data set.
func (r *Report) columns() []metrics.Metric { return r.DataSets[0].Table.Columns }

func (r *Report) label(row int) string { return text.Printable(r.rows[row].Label) }

// Print writes the ranking's measure on each data set, and the verdict, within 100 columns.
func (r *Report) Print(w io.Writer, style reports.Style) error {
	measure := r.RankBy.Metric()
	t := r.measureTable(measure)
	if len(r.Ranked) > 1 {
		t.columns = append(t.columns, meanRankColumn, winsColumn)
		for _, p := range r.Found.Places {
			t.cells[p.Strategy] = append(t.cells[p.Strategy], placeCells(p)...)
		}
	}
	figures := measure.Title + ":\n" + r.grid(t).Terminal(style.Color)
	for _, t := range r.tuningTables() {
		figures += "\n\n" + t.title + ":\n" + r.grid(t).Terminal(style.Color)
	}
	return wording.Terminal{
		Introduction: r.describeData() + " " + strings.Join(r.describeTerms(), " "),
		Tables:       figures, Headline: r.headline(), Evidence: r.evidence(),
	}.Print(w, style)
}
