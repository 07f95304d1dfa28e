package reports

import (
	"html"
	"html/template"
	"math"
	"strconv"
	"strings"

	"example.com/backtest/metrics"
)

// A pageTable is a sortable table, as table.html renders it.
type pageTable struct {
	Title   string
	Columns []pageColumn
	// Ranked marks a table whose rows come in falling order of the first column.
	Ranked          bool
	Rows, Hindsight []pageRow
}

type pageColumn struct {
	Title, Definition string
}

type pageRow struct {
	Index int // of the strategy, for its colour
	Label string
	cells []pageCell
}

type pageCell struct {
	text string
	// key sorts the cell. Without one it comes last.
	key   float64
	class string
}

func columnOf(m metrics.Metric) pageColumn { return pageColumn{twoLines(m.Title), m.Definition} }

func cellOf(display metrics.Display, n metrics.Number) pageCell {
	if display == metrics.Wealth {
		return pageCell{text: display.Text(n), key: n.Log()}
	}
	return pageCell{text: display.Text(n), key: n.Float()}
}

// Cells renders the row's figures, many times faster than a template would.
func (r pageRow) Cells() template.HTML {
	var b strings.Builder
	for _, cell := range r.cells {
		b.WriteString("<td")
		if !math.IsNaN(cell.key) {
			key := min(max(cell.key, -math.MaxFloat64), math.MaxFloat64)
			b.WriteString(` data-key="` + strconv.FormatFloat(key, 'g', -1, 64) + `"`)
		}
		if cell.class != "" {
			b.WriteString(` class="` + cell.class + `"`)
		}
		b.WriteString(">" + html.EscapeString(cell.text) + "</td>")
	}
	return template.HTML(b.String())
}

func (p *pageTable) add(index int, row *Row, cells []pageCell) {
	if row.Hindsight { // which the group's heading says
		p.Hindsight = append(p.Hindsight, pageRow{index, Printable(row.Label), cells})
	} else {
		p.Rows = append(p.Rows, pageRow{index, row.markedLabel(), cells})
	}
}

// forPage returns the table with its rows in the given order.
func (t Table) forPage(title string, order []int) pageTable {
	p := pageTable{Title: title, Ranked: t.Columns[0].Name == "final_wealth"}
	for _, column := range t.Columns {
		p.Columns = append(p.Columns, columnOf(column))
	}
	for _, i := range order {
		cells := make([]pageCell, len(t.Columns))
		for c, column := range t.Columns {
			cells[c] = cellOf(column.Display, column.Of(&t.Rows[i].Figures))
		}
		p.add(i, &t.Rows[i], cells)
	}
	return p
}
