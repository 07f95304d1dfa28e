// Package inspectreport shows how input files are read, column by column and asset by asset.
package inspectreport

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// Print writes a table of each file's columns, one of the assets, and how a run would read them.
func Print(out io.Writer, in *data.Inspection) error {
	var parts []string
	for _, file := range in.Files {
		parts = append(parts, columnsOf(file))
	}
	if len(in.Assets) > 0 {
		parts = append(parts, assetsOf(in))
	}
	if in.Reading != nil {
		parts = append(parts, strings.TrimSpace(strings.Join(append(in.Reading.Lines(), in.Reading.Traded), "\n")))
	} else {
		parts = append(parts, "A run stops here: "+option.WithFlags(in.Refusal))
	}
	_, err := fmt.Fprintln(out, strings.Join(parts, "\n\n"))
	return err
}

func plainTable(titles ...any) pretty.Writer {
	w := pretty.NewWriter()
	w.SetStyle(pretty.Style{
		Box:     pretty.BoxStyle{MiddleHorizontal: "-", MiddleSeparator: "  ", MiddleVertical: "  "},
		Options: pretty.Options{SeparateColumns: true, SeparateHeader: true},
	})
	w.SuppressTrailingSpaces()
	w.AppendHeader(titles)
	return w
}

func columnsOf(file data.FileColumns) string {
	w := plainTable("column", "name", "first cell", "use")
	for _, c := range file.Columns {
		use := c.Role
		if c.Detail != "" && c.Detail != c.Name {
			use += ": " + text.Short(c.Detail, 100)
		}
		w.AppendRow(pretty.Row{c.Number, text.Name(c.Name), text.Short(c.Example, 25), use})
	}
	title := text.Short(file.Paths[0], 1000)
	if more := len(file.Paths) - 1; more > 0 {
		title += " and " + text.Count(more, "file") + " like it"
	}
	return title + ": " + cmp.Or(file.Layout, "layout unknown") + "\n" + w.Render()
}

func assetsOf(in *data.Inspection) string {
	titles := []any{"asset", "values", "from", "to", "least", "most"}
	if in.Reading != nil {
		titles = append(titles, "gaps", "largest fall", "largest rise")
	}
	w := plainTable(titles...)
	for _, a := range in.Assets {
		row := pretty.Row{text.Name(a.Name), a.Values}
		if a.Values > 0 {
			row = append(row, a.First, a.Last, strconv.FormatFloat(a.Least, 'g', 7, 64), strconv.FormatFloat(a.Most, 'g', 7, 64))
		}
		if a.Values > 0 && in.Reading != nil {
			row = append(row, a.Gaps, moveOf(a.Fall), moveOf(a.Rise))
		}
		w.AppendRow(row)
	}
	return w.Render()
}

func moveOf(m data.Move) string {
	if m.At == "" {
		return "none"
	}
	return fmt.Sprintf("%+.4g%% at %s", 100*m.Return, m.At)
}
