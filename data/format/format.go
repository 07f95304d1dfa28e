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
	// Columns, if not nil, is a faster way to the same cells.
	Columns Columns
	// Note says what was left unread, if anything.
	Note string
}

// Columns reads the rows below a sheet's first a column at a time. Its methods may be called at once.
// After any error, such as for a column of another type, the sheet is read by rows instead.
type Columns interface {
	// Parts returns the number of rows in each of the runs that are read as one.
	Parts() []int
	// Numbers writes a part of a column of numbers to every stride-th element of dst, with NaN for an empty cell.
	Numbers(part, column int, dst []float64, stride int) error
	// Codes returns the different cells in a part of a column, and writes each row's position among them.
	Codes(part, column int, dst []int32) ([]Cell, error)
}

// NoCode is the code of an empty cell.
const NoCode int32 = -1

// A Cell holds a number or text. A date is ISO 8601 text.
type Cell struct {
	Text     []byte
	Number   float64
	IsNumber bool
}
