// Package format is the interface between the loader and the readers of binary files.
package format

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A Format reads a binary kind of file. The packages parquet, xlsx and matlab each provide one.
type Format struct {
	// Name is [ParquetFile], [ExcelFile] or [MatlabFile].
	Name string
	Open func(file io.ReaderAt, size int64, choice Choice) (*Sheet, error)
}

// The names of the formats that the loader recognises by their first bytes.
const (
	ParquetFile = "Parquet"
	ExcelFile   = "Excel"
	MatlabFile  = "MATLAB"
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
	// Keys lists the columns that the file marks as an index. They may date or name rows, but hold no values.
	Keys []int
}

// Columns reads the rows below a sheet's first row, a column at a time. Its methods may be called concurrently. After
// any error, such as for a column of another type, the sheet is read by rows instead.
type Columns interface {
	// Parts returns the number of rows in each of the runs that are read as one.
	Parts() []int
	// Numbers writes a part of a column of numbers to every stride-th element of dst, with NaN for an empty cell.
	Numbers(part, column int, dst []float64, stride int) error
	// Codes returns the different cells in a part of a column, and writes each row's position among them.
	Codes(part, column int, dst []int32) ([]Cell, error)
	// Cells visits each cell in a part of a column, which is valid only for that call.
	Cells(part, column int, visit func(*Cell) error) error
}

// NoCode is the code of an empty cell.
const NoCode int32 = -1

// A Cell holds a number or text. A date is ISO 8601 text.
type Cell struct {
	Text     []byte
	Number   float64
	IsNumber bool
}

// Uncalculated is the text of a cell whose formula has no result. It is refused wherever a number or a date is read.
const Uncalculated = "uncalculated formula"

// A Refusal is an error about an undamaged file, and says what to do. Any other error means that the file is damaged.
type Refusal struct{ error }

func (r Refusal) Unwrap() error { return r.error }

// Refuse returns a [Refusal], which may name options as [option.Errorf] does.
func Refuse(format string, args ...any) error { return Refusal{option.Errorf(format, args...)} }

// A Choice says which table to read of a file that can hold several: its name, its number from 1, or nothing.
type Choice string

// Among returns the position of the table to read. likely lists those, at least one, that the file
// suggests, and noun is what it calls a table.
func (c Choice) Among(names []string, likely []int, noun string) (int, error) {
	if len(likely) == 1 && c == "" {
		return likely[0], nil
	}
	named := slices.Index(names, string(c))
	if named < 0 {
		named = slices.IndexFunc(names, func(name string) bool {
			return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(string(c)))
		})
	}
	if number, err := strconv.Atoi(string(c)); named < 0 && err == nil && number > 0 && number <= len(names) {
		named = number - 1
	}
	switch {
	case c != "" && named >= 0:
		return named, nil
	case c != "":
		return 0, Refusal{
			option.Invalid("Sheet", "{Sheet}: there is no %s %s; choose from %s", noun, text.Quote(string(c)), text.List(names)),
		}
	}
	var open []string
	for _, i := range likely {
		open = append(open, names[i])
	}
	return 0, Refuse("cannot tell which %s to read; give {Sheet} with one of %s", noun, text.List(open))
}
