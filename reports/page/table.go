package page

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strconv"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/table"
)

// A Table is a sortable table, as parts.html renders it.
type Table struct {
	Title string
	// Subject heads the labels, if they are not those of strategies.
	Subject string
	Columns []Column
	// Ranked marks a table whose rows come in falling order of the first column.
	Ranked          bool
	Rows, Hindsight []row
}

// A Column is a heading and its tooltip.
type Column struct{ Title, Definition string }

type row struct {
	Index int // of the strategy, for its colour
	Label string
	cells []Cell
}

// A Cell is a figure, rounded.
type Cell struct {
	Text, Class string
	key         float64 // sorts the cell; NaN comes last
}

// ColumnOf returns a metric's heading.
func ColumnOf(m metrics.Metric) Column { return Column{table.TwoLines(m.Title), m.Definition} }

// CellOf returns a figure's cell.
func CellOf(display metrics.Display, n metrics.Number) Cell {
	if display == metrics.Wealth {
		return Cell{Text: display.Text(n), key: n.Log()}
	}
	return Cell{Text: display.Text(n), key: n.Float()}
}

// Formatted returns the cell of a figure that is no metric, by a format of package fmt.
func Formatted(format string, x float64) Cell {
	if math.IsNaN(x) {
		return CellOf(metrics.Decimal, metrics.NumberOf(x))
	}
	rounded := fmt.Sprintf(format, x)
	if strings.Trim(rounded, "-0.%") == "" { // a figure that rounds to zero has no sign
		rounded = strings.TrimPrefix(rounded, "-")
	}
	return Cell{Text: rounded, key: x}
}

// Cells renders the row's figures, many times faster than a template would.
func (r row) Cells() template.HTML {
	var b strings.Builder
	for _, cell := range r.cells {
		b.WriteString("<td")
		if !math.IsNaN(cell.key) {
			key := min(max(cell.key, -math.MaxFloat64), math.MaxFloat64)
			b.WriteString(` data-key="` + strconv.FormatFloat(key, 'g', -1, 64) + `"`)
		}
		if cell.Class != "" {
			b.WriteString(` class="` + cell.Class + `"`)
		}
		b.WriteString(">" + html.EscapeString(cell.Text) + "</td>")
	}
	return template.HTML(b.String())
}

// Add appends the row of the strategy with an index.
func (p *Table) Add(index int, of *table.Row, cells []Cell) {
	if of.Hindsight { // the heading of their group says so, and the label needs no mark
		p.Hindsight = append(p.Hindsight, row{index, text.Printable(of.Label), cells})
	} else {
		p.Rows = append(p.Rows, row{index, of.MarkedLabel(), cells})
	}
}

// AddPlain appends a row that is not a strategy's.
func (p *Table) AddPlain(label string, cells []Cell) {
	p.Rows = append(p.Rows, row{Index: chart.NoStrategy, Label: text.Printable(label), cells: cells})
}

// TableOf returns a table of metrics, with its rows in the given order.
func TableOf(title string, t table.Table, order []int) Table {
	p := Table{Title: title, Ranked: t.Columns[0].Name == "final_wealth"}
	for _, column := range t.Columns {
		p.Columns = append(p.Columns, ColumnOf(column))
	}
	for _, i := range order {
		cells := make([]Cell, len(t.Columns))
		for c, column := range t.Columns {
			cells[c] = CellOf(column.Display, column.Of(&t.Rows[i].Figures))
		}
		p.Add(i, &t.Rows[i], cells)
	}
	return p
}
