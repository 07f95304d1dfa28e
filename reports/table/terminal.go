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

// Terminal returns the table with one row stressed, or none for -1. A label that would take it past 100
// columns goes on to further lines, and huge figures crowd out the columns after the first.
func (t Table) Terminal(color bool, stressed int) string {
	const gap, narrowestLabel = 2, 12
	titles, room := t.titles(), Width
	rows := make([][]string, len(t.Rows))
	for i := range t.Rows {
		rows[i] = t.texts(&t.Rows[i])
	}
	configs := []table.ColumnConfig{{Number: 1, VAlignHeader: text.VAlignBottom}}
	for c := range t.Columns {
		titles[c+1] = TwoLines(titles[c+1])
		width := text.LongestLineLen(titles[c+1])
		for _, row := range rows {
			width = max(width, len(row[c]))
		}
		room -= gap + width
		configs = append(configs, table.ColumnConfig{Number: c + 2, Align: text.AlignRight, AlignHeader: text.AlignRight, VAlignHeader: text.VAlignBottom})
	}
	if room < narrowestLabel && len(t.Columns) > 1 {
		t.Columns = slices.Concat(t.Columns[:1], t.Columns[2:])
		return t.Terminal(color, stressed)
	}

	writer := table.NewWriter()
	writer.SetStyle(table.Style{
		Box:     table.BoxStyle{MiddleHorizontal: "-", MiddleSeparator: "  ", MiddleVertical: "  "},
		Options: table.Options{SeparateColumns: true, SeparateHeader: true},
	})
	writer.SetColumnConfigs(configs)
	writer.SuppressTrailingSpaces()
	writer.AppendHeader(paintedRow(false, "", titles))
	for i, row := range t.Rows {
		if t.startsHindsight(i) {
			writer.AppendSeparator()
		}
		rendition := ""
		if i == stressed {
			rendition = Bold
		} else if row.Hindsight {
			rendition = faint
		}
		writer.AppendRow(paintedRow(color, rendition, append([]string{Wrap(row.MarkedLabel(), " :", room)}, rows[i]...)))
	}
	return writer.Render()
}

func paintedRow(color bool, rendition string, cells []string) (row table.Row) {
	for _, cell := range cells {
		row = append(row, Paint(color, rendition, cell))
	}
	return row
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
