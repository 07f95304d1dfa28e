package table

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Width is the most columns that a line in the terminal takes.
const Width = 100

// Bold and faint are ANSI renditions.
const Bold, faint = "1", "2"

// Paint sets each line of some text in an ANSI rendition, if there is colour and a rendition.
func Paint(color bool, rendition, lines string) string {
	if !color || rendition == "" {
		return lines
	}
	start, end := "\x1b["+rendition+"m", "\x1b[0m"
	return start + strings.ReplaceAll(lines, "\n", end+"\n"+start) + end
}

// Terminal returns the table within 100 columns, with the row stressed in bold, or none for -1. A label that does
// not fit is wrapped. If the figures alone are too wide, columns are dropped, starting with the second.
func (t Table) Terminal(color bool, stressed int) string {
	g := t.grid()
	if g.labelRoom() < narrowestLabel && len(t.Columns) > 1 {
		t.Columns = slices.Concat(t.Columns[:1], t.Columns[2:])
		return t.Terminal(color, stressed)
	}
	if stressed >= 0 && stressed < len(g.Lines) {
		g.Lines[stressed].Stressed = true
	}
	return g.Terminal(color)
}

const narrowestLabel = 12

// labelRoom returns the columns of a terminal that the figures leave for the labels.
func (g Grid) labelRoom() int {
	const gap = 2
	room := Width
	for c, heading := range g.Headings {
		width := text.LongestLineLen(terminalHeading(heading))
		for _, line := range g.Lines {
			width = max(width, len(line.Cells[c].Text))
		}
		room -= gap + width
	}
	return room
}

func terminalHeading(heading string) string {
	if text.LongestLineLen(heading) > Width/4 {
		return Wrap(heading, " /", Width/4)
	}
	return TwoLines(heading)
}

// Terminal returns the grid within 100 columns, in several blocks if it takes that.
func (g Grid) Terminal(color bool) string {
	room, count := g.labelRoom(), len(g.Headings)
	if room < narrowestLabel && count > 1 {
		return g.columns(0, count/2).Terminal(color) + "\n\n" + g.columns(count/2, count).Terminal(color)
	}
	header := table.Row{"Strategy"}
	configs := []table.ColumnConfig{{Number: 1, VAlignHeader: text.VAlignBottom}}
	for c, heading := range g.Headings {
		header = append(header, terminalHeading(heading))
		configs = append(configs, table.ColumnConfig{
			Number: c + 2, Align: text.AlignRight, AlignHeader: text.AlignRight, VAlignHeader: text.VAlignBottom,
		})
	}
	writer := table.NewWriter()
	writer.SetStyle(table.Style{
		Box:     table.BoxStyle{MiddleHorizontal: "-", MiddleSeparator: "  ", MiddleVertical: "  "},
		Options: table.Options{SeparateColumns: true, SeparateHeader: true},
	})
	writer.SetColumnConfigs(configs)
	writer.SuppressTrailingSpaces()
	writer.AppendHeader(header)
	for i, line := range g.Lines {
		if g.ruleAbove(i) {
			writer.AppendSeparator()
		}
		row := table.Row{line.paint(color, Cell{Text: Wrap(line.Label, " :", room)})}
		for _, cell := range line.Cells {
			row = append(row, line.paint(color, cell))
		}
		writer.AppendRow(row)
	}
	return writer.Render()
}

func (l Line) paint(color bool, cell Cell) string {
	if l.Stressed || cell.Bold {
		return Paint(color, Bold, cell.Text)
	}
	return Paint(color && l.Apart, faint, cell.Text)
}

// TwoLines breaks a title at the space that leaves it narrowest.
func TwoLines(title string) string {
	best := title
	for i, r := range title {
		if r == ' ' && max(i, len(title)-i-1) < text.LongestLineLen(best) {
			best = title[:i] + "\n" + title[i+1:]
		}
	}
	return best
}

// Wrap breaks a line before the last of the separators that fits, or else wherever it must.
func Wrap(line, separators string, width int) string {
	used, cut := 0, 0
	for i, r := range line {
		if strings.ContainsRune(separators, r) {
			cut = i
		}
		used += text.RuneWidth(r)
		if used > width && i > 0 {
			if cut == 0 {
				cut = i
			}
			return line[:cut] + "\n" + Wrap(strings.TrimPrefix(line[cut:], " "), separators, width)
		}
	}
	return line
}
