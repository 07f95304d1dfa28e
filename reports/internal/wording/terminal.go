package wording

import (
	"io"
	"strings"

	"example.com/backtest/reports"
	"example.com/backtest/reports/table"
)

// A Terminal is a report as the terminal shows it, from top to bottom.
type Terminal struct {
	// Headline is the conclusion.
	Headline string
	// Introduction describes the data and the terms of trading.
	Introduction string
	// Tables is printed as it is. The other parts are wrapped to the terminal's width.
	Tables   string
	Evidence []string
}

// Print writes the parts.
func (t Terminal) Print(w io.Writer, style reports.Style) error {
	wrap := func(line string) string { return table.Wrap(line, " ", table.Width) }
	lines := []string{table.Paint(style.Color, table.Bold, wrap(t.Headline)), "", wrap(t.Introduction), "", t.Tables, ""}
	for _, sentence := range t.Evidence {
		lines = append(lines, wrap(sentence))
	}
	_, err := io.WriteString(w, strings.TrimRight(strings.Join(lines, "\n"), "\n")+"\n")
	return err
}
