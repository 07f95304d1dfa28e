package table

import (
	"io"
	"slices"
	"strings"

	"example.com/backtest/internal/exact"
	"example.com/backtest/metrics"
)

const flushSize = 64 << 10

// A CSV writes cells that programs and spreadsheets both read as they were meant. The zero value
// keeps its rows for [CSV.MoveTo].
type CSV struct {
	out     io.Writer
	buffer  []byte
	started bool // the row has a cell
	err     error
}

// NewCSV returns a buffered writer that starts with a row of any headings. Call [CSV.Flush] at the end.
func NewCSV(out io.Writer, headings ...string) *CSV {
	w := &CSV{out: out}
	if len(headings) > 0 {
		w.Text(headings...)
		w.EndRow()
	}
	return w
}

// Text adds cells of text.
func (w *CSV) Text(cells ...string) {
	for _, text := range cells {
		w.Verbatim(CSVText(text))
	}
}

// CSVText returns text as a cell. Text that a spreadsheet would take for a formula gets an apostrophe before it.
func CSVText(text string) string {
	if text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0 {
		text = "'" + text
	}
	if strings.ContainsAny(text, ",;\"\t\r\n") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// Float adds a cell in full precision. It is empty for NaN, and inf for infinity.
func (w *CSV) Float(x float64) { w.Number(metrics.NumberOf(x)) }

// Number is like [CSV.Float] for a value that may lie beyond float64.
func (w *CSV) Number(n metrics.Number) { w.buffer = n.Append(w.cell()) }

// Exact adds a decimal with at least some places.
func (w *CSV) Exact(n exact.Number, places int) { w.buffer = n.Append(w.cell(), places) }

// Verbatim adds a cell that needs no quoting, such as a date.
func (w *CSV) Verbatim(text string) { w.buffer = append(w.cell(), text...) }

// EndRow ends the row.
func (w *CSV) EndRow() {
	w.buffer = append(w.buffer, '\n')
	w.started = false
	if len(w.buffer) >= flushSize && w.out != nil {
		w.err = w.Flush()
	}
}

// Grow makes room for so many bytes.
func (w *CSV) Grow(bytes int) { w.buffer = slices.Grow(w.buffer, bytes) }

// Err returns the first error in writing so far.
func (w *CSV) Err() error { return w.err }

// Flush writes what is buffered, and returns the first error in writing.
func (w *CSV) Flush() error { return w.MoveTo(w.out) }

// MoveTo is [CSV.Flush] to a given writer.
func (w *CSV) MoveTo(out io.Writer) error {
	if w.err == nil {
		_, w.err = out.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
	return w.err
}

// cell returns the buffer, ready for the next cell.
func (w *CSV) cell() []byte {
	if w.started {
		return append(w.buffer, ',')
	}
	w.started = true
	return w.buffer
}
