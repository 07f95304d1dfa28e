package reports

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

const terminalWidth = 100

// Style says what the terminal can show.
type Style struct{ Color bool }

// paint sets each line of some text in an ANSI rendition.
func (s Style) paint(rendition, lines string) string {
	if !s.Color {
		return lines
	}
	start, end := "\x1b["+rendition+"m", "\x1b[0m"
	return start + strings.ReplaceAll(lines, "\n", end+"\n"+start) + end
}

const bold, faint = "1", "2"

// Print writes the main figures and the verdict, within 100 columns.
func (r *Report) Print(w io.Writer, style Style) error {
	figures := r.table.only([]string{
		"final_wealth", "cagr", "sharpe", "max_drawdown", "regret", "wealth_at_50bp", "late_wealth", "break_even_fee",
	})
	return r.print(w, style, figures.Terminal(style, r.found.Winner), r.headline(), r.evidence())
}

func (r *background) print(w io.Writer, style Style, table, headline string, evidence []string) error {
	lines := []string{wrap(r.describeData()+" "+r.describeTerms(), " ", terminalWidth), "", table, "", style.paint(bold, wrap(headline, " ", terminalWidth))}
	for _, sentence := range evidence {
		lines = append(lines, wrap(sentence, " ", terminalWidth))
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

// Terminal returns the table with one row stressed, or none for -1. A label that would take it past 100
// columns goes on to further lines, and huge figures crowd out the columns after the first.
func (t Table) Terminal(style Style, stressed int) string {
	const gap, narrowestLabel = 2, 12
	titles, room := t.titles(), terminalWidth
	rows := make([][]string, len(t.Rows))
	for i := range t.Rows {
		rows[i] = t.texts(&t.Rows[i])
	}
	configs := []table.ColumnConfig{{Number: 1, VAlignHeader: text.VAlignBottom}}
	for c := range t.Columns {
		titles[c+1] = twoLines(titles[c+1])
		width := text.LongestLineLen(titles[c+1])
		for _, row := range rows {
			width = max(width, len(row[c]))
		}
		room -= gap + width
		configs = append(configs, table.ColumnConfig{Number: c + 2, Align: text.AlignRight, AlignHeader: text.AlignRight, VAlignHeader: text.VAlignBottom})
	}
	if room < narrowestLabel && len(t.Columns) > 1 {
		t.Columns = slices.Concat(t.Columns[:1], t.Columns[2:])
		return t.Terminal(style, stressed)
	}

	writer := table.NewWriter()
	writer.SetStyle(table.Style{
		Box:     table.BoxStyle{MiddleHorizontal: "-", MiddleSeparator: "  ", MiddleVertical: "  "},
		Options: table.Options{SeparateColumns: true, SeparateHeader: true},
	})
	writer.SetColumnConfigs(configs)
	writer.SuppressTrailingSpaces()
	writer.AppendHeader(paintedRow(Style{}, "", titles))
	for i, row := range t.Rows {
		if t.startsHindsight(i) {
			writer.AppendSeparator()
		}
		cells := append([]string{wrap(row.markedLabel(), " :", room)}, rows[i]...)
		switch {
		case i == stressed:
			writer.AppendRow(paintedRow(style, bold, cells))
		case row.Hindsight:
			writer.AppendRow(paintedRow(style, faint, cells))
		default:
			writer.AppendRow(paintedRow(Style{}, "", cells))
		}
	}
	return writer.Render()
}

func paintedRow(style Style, rendition string, cells []string) table.Row {
	row := make(table.Row, len(cells))
	for i, cell := range cells {
		row[i] = style.paint(rendition, cell)
	}
	return row
}

// twoLines breaks a title at the space that leaves it narrowest.
func twoLines(title string) string {
	best := title
	for i, r := range title {
		if r == ' ' && max(i, len(title)-i-1) < text.LongestLineLen(best) {
			best = title[:i] + "\n" + title[i+1:]
		}
	}
	return best
}

// wrap breaks a line before the last of the separators that fits, or else wherever it must.
func wrap(line, separators string, width int) string {
	used, cut := 0, 0
	for i, r := range line {
		if strings.ContainsRune(separators, r) {
			cut = i
		}
		if used += text.RuneWidth(r); used > width && i > 0 {
			if cut == 0 {
				cut = i
			}
			return line[:cut] + "\n" + wrap(strings.TrimPrefix(line[cut:], " "), separators, width)
		}
	}
	return line
}

// Printable returns text with whatever could command a terminal, or hide in it, written as an escape.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
