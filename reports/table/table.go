// Package table writes tables of metrics as CSV, Markdown, LaTeX and terminal text.
package table

import (
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
)

// A Table holds some metrics of some strategies, and writes them in several forms.
type Table struct {
	Columns []metrics.Metric
	// Rows has the hindsight benchmarks last.
	Rows []Row
}

// A Row is one strategy's figures.
type Row struct {
	Label     string
	Hindsight bool
	// Reference marks a series that is never traded.
	Reference bool
	// NoBound says why the row has no bound on regret. Unguaranteed marks that its settings are a reason.
	NoBound      string
	Unguaranteed bool
	metrics.Figures
}

// RowOf returns an outcome's row.
func RowOf(o *engine.Outcome, f metrics.Figures) Row {
	row := Row{Label: o.Label, Hindsight: o.Hindsight, Reference: o.Reference, Figures: f}
	var reasons []string
	for _, obstacle := range o.Obstacles {
		reasons, row.Unguaranteed = append(reasons, obstacle.String()), row.Unguaranteed || obstacle.Source == engine.InSettings
	}
	row.NoBound = strings.Join(reasons, ". Also, ")
	return row
}

// Only returns the table with the named columns.
func (t Table) Only(names ...string) Table { return Table{metrics.Select(names...), t.Rows} }

// WithShortLabels cuts long decimals in labels, such as a range's 91.0298177992, as far as leaves all different.
func (t Table) WithShortLabels() Table {
	for digits := 4; digits < 12; digits++ {
		long := regexp.MustCompile(`(\.0*[1-9]\d{` + strconv.Itoa(digits-2) + `})\d{3,}`)
		short, seen := Table{t.Columns, slices.Clone(t.Rows)}, map[string]bool{}
		for i, row := range t.Rows {
			short.Rows[i].Label = long.ReplaceAllString(row.Label, "$1…")
			seen[short.Rows[i].Label] = true
		}
		if len(seen) == len(t.Rows) {
			return short
		}
	}
	return t
}

// WriteCSV writes the table in full precision.
func (t Table) WriteCSV(out io.Writer) error {
	w := NewCSV(out, slices.Concat([]string{"strategy"}, metrics.Names(t.Columns), []string{"no_bound_reason", "hindsight"})...)
	for _, row := range t.Rows {
		w.Text(row.Label)
		for _, column := range t.Columns {
			w.Number(column.Of(&row.Figures))
		}
		w.Text(row.NoBound, strconv.FormatBool(row.Hindsight))
		w.EndRow()
	}
	return w.Flush()
}

// MarkedLabel returns the label, printable and marked if it knew the future, was never traded, or is set outside its theorem.
func (row *Row) MarkedLabel() string {
	if row.Hindsight {
		return text.Printable(row.Label) + " (hindsight)"
	}
	if row.Reference {
		return text.Printable(row.Label) + " (reference)"
	}
	if row.Unguaranteed {
		return text.Printable(row.Label) + " (no guarantee)"
	}
	return text.Printable(row.Label)
}

// InOrder returns the indices from 0 to count-1: the order of rows that are not sorted.
func InOrder(count int) (order []int) {
	for i := range count {
		order = append(order, i)
	}
	return order
}

// ByName returns some of the row's metrics by their names, as the JSON files hold them.
func (row *Row) ByName(columns []metrics.Metric) map[string]metrics.Number {
	values := map[string]metrics.Number{}
	for _, column := range columns {
		values[column.Name] = column.Of(&row.Figures)
	}
	return values
}
