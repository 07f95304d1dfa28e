// Package format is the interface between the loader and the readers of binary files.
package format

import "io"

// A Format reads a binary kind of file. The packages parquet and xlsx each provide one.
type Format struct {
	// Name is [ParquetFile] or [ExcelFile].
	Name string
	Open func(file io.ReaderAt, size int64) (*Sheet, error)
}

// The names of the formats that [Load] recognises by their first bytes.
const (
	ParquetFile = "Parquet"
	ExcelFile   = "Excel"
)

// A Sheet is the rows of a binary file, header included.
type Sheet struct {
	// Next returns the next row, which is valid until the next call, or io.EOF after the last. A row
	// may leave out empty cells at its end.
	Next func() ([]Cell, error)
	// Close releases the sheet.
	Close func() error
	// Rows is the number of rows, or 0 if that is not known.
	Rows int
	// Note says what was left unread, if anything.
	Note string
}

// A Cell holds a number or text. A date is ISO 8601 text.
type Cell struct {
	Text     []byte
	Number   float64
	IsNumber bool
}
