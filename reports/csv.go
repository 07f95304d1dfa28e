package reports

import (
	"io"
	"strconv"
	"strings"

	"example.com/backtest/metrics"
)

const flushSize = 64 << 10

// A CSVWriter writes cells that programs and spreadsheets both read as they were meant.
type CSVWriter struct {
	out     io.Writer // nil to keep everything in the buffer
	buffer  []byte
	started bool // the row has a cell
	err     error
}

// NewCSVWriter returns a buffered writer. Call [CSVWriter.Flush] at the end.
func NewCSVWriter(out io.Writer) *CSVWriter { return &CSVWriter{out: out} }

// Text adds cells of text. One that a spreadsheet would take for a formula gets an apostrophe before it.
func (w *CSVWriter) Text(cells ...string) {
	for _, text := range cells {
		if text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0 {
			text = "'" + text
		}
		if strings.ContainsAny(text, ",;\"\t\r\n") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		w.buffer = append(w.cell(), text...)
	}
}

// Float adds a cell in full precision. It is empty for NaN, and inf for infinity.
func (w *CSVWriter) Float(x float64) { w.Number(metrics.NumberOf(x)) }

// Number is like [CSVWriter.Float] for a value that may lie beyond float64.
func (w *CSVWriter) Number(n metrics.Number) { w.buffer = n.Append(w.cell()) }

// Int adds a whole number.
func (w *CSVWriter) Int(i int) { w.buffer = strconv.AppendInt(w.cell(), int64(i), 10) }

// EndRow ends the row.
func (w *CSVWriter) EndRow() {
	w.buffer, w.started = append(w.buffer, '\n'), false
	if len(w.buffer) >= flushSize && w.out != nil {
		w.err = w.Flush()
	}
}

// Err returns the first error in writing so far.
func (w *CSVWriter) Err() error { return w.err }

// Flush writes what is buffered, and returns the first error in writing.
func (w *CSVWriter) Flush() error {
	if w.err == nil {
		_, w.err = w.out.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
	return w.err
}

// cell returns the buffer, ready for the next cell.
func (w *CSVWriter) cell() []byte {
	if w.started {
		return append(w.buffer, ',')
	}
	w.started = true
	return w.buffer
}
