package table

import (
	"slices"
	"strings"
)

// A Grid is a table of rounded figures, whose columns need not be metrics.
type Grid struct {
	// Key names the grid for a reference to it.
	Key, Title, Caption string
	// Source gives the data and the terms, for a table that stands alone.
	Source string
	// Headings has one for each column of figures.
	Headings []string
	Lines    []Line
}

// A Line is a row of a [Grid].
type Line struct {
	Label string
	Cells []Cell
	// Apart marks the last lines, which stand under a rule. Stressed marks one that a terminal shows in bold.
	Apart, Stressed bool
}

// A Cell is a figure, rounded, unless it IsWords.
type Cell struct {
	Text          string
	Bold, IsWords bool
}

func (t Table) grid() (g Grid) {
	for _, column := range t.Columns {
		g.Headings = append(g.Headings, column.Title)
	}
	for _, row := range t.Rows {
		line := Line{Label: row.MarkedLabel(), Apart: row.Hindsight}
		for _, column := range t.Columns {
			line.Cells = append(line.Cells, Cell{Text: column.Text(&row.Figures)})
		}
		g.Lines = append(g.Lines, line)
	}
	return g
}

// columns returns the grid with only some of its columns.
func (g Grid) columns(from, to int) Grid {
	g.Headings, g.Lines = g.Headings[from:to], slices.Clone(g.Lines)
	for i := range g.Lines {
		g.Lines[i].Cells = g.Lines[i].Cells[from:to]
	}
	return g
}

// ruleAbove reports whether a line is the first of those that stand apart.
func (g Grid) ruleAbove(i int) bool { return i > 0 && g.Lines[i].Apart && !g.Lines[i-1].Apart }

// joinLine joins a label and the formatted cells with a separator.
func joinLine(label string, cells []Cell, separator string, format func(Cell) string) string {
	texts := []string{label}
	for _, cell := range cells {
		texts = append(texts, format(cell))
	}
	return strings.Join(texts, separator)
}
