package reports

import (
	"io"
	"strconv"

	"example.com/backtest/engine"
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
	metrics.Figures
}

func rowOf(o *engine.Outcome, f metrics.Figures) Row {
	return Row{o.Label, o.Hindsight, o.Reference, f}
}

// only returns the table with the named columns, or with all if none is named.
func (t Table) only(names []string) Table {
	if len(names) > 0 {
		t.Columns = metrics.Select(names...)
	}
	return t
}

// WriteCSV writes the table in full precision.
func (t Table) WriteCSV(out io.Writer) error {
	w := NewCSVWriter(out)
	w.Text("strategy")
	for _, column := range t.Columns {
		w.Text(column.Name)
	}
	w.Text("hindsight")
	w.EndRow()
	for _, row := range t.Rows {
		w.Text(row.Label)
		for _, column := range t.Columns {
			w.Number(column.Of(&row.Figures))
		}
		w.Text(strconv.FormatBool(row.Hindsight))
		w.EndRow()
	}
	return w.Flush()
}

// titles returns the heading of each column, the labels' first.
func (t Table) titles() []string {
	titles := []string{"Strategy"}
	for _, column := range t.Columns {
		titles = append(titles, column.Title)
	}
	return titles
}

// texts returns a row's figures, rounded for people.
func (t Table) texts(row *Row) []string {
	texts := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		texts[i] = column.Text(&row.Figures)
	}
	return texts
}

// markedLabel returns the label, printable and marked if it knew the future or was never traded.
func (row *Row) markedLabel() string {
	if row.Hindsight {
		return Printable(row.Label) + " (hindsight)"
	}
	if row.Reference {
		return Printable(row.Label) + " (reference)"
	}
	return Printable(row.Label)
}

// startsHindsight reports whether a rule belongs above a row.
func (t Table) startsHindsight(i int) bool {
	return i > 0 && t.Rows[i].Hindsight && !t.Rows[i-1].Hindsight
}
