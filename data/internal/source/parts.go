package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"example.com/backtest/data/format"
)

var errUnlikeParts = errors.New("the parts are not Parquet files with the same columns")

// OpenParts opens one input, or several Parquet files with the same columns as one sheet. Its lines run on
// from file to file, so an error about one of them does not say where it is.
func OpenParts(ctx context.Context, paths []string, o *Options) (*Source, error) {
	if len(paths) == 1 {
		return Open(ctx, paths[0], o)
	}
	whole, j := new(Source), new(joinedSheet)
	for _, path := range paths {
		s, err := Open(ctx, path, o)
		if err == nil {
			whole.parts, whole.closers = append(whole.parts, s), append(whole.closers, s.closers...)
			err = j.add(s.Sheet)
		}
		if err != nil {
			whole.Close()
			return nil, err
		}
	}
	whole.Sheet = &format.Sheet{Next: j.next, Keys: j.unread[0].Keys, Columns: j}
	return whole, nil
}

// A joinedSheet is the header of some sheets, and then the rows of each in turn.
type joinedSheet struct {
	header []format.Cell
	unread []*format.Sheet
	// Each part has so many rows, is read by the columns of one sheet, and has a number among that sheet's parts.
	rows, numbers []int
	columns       []format.Columns
}

func (j *joinedSheet) add(sheet *format.Sheet) error {
	if sheet == nil || sheet.Columns == nil {
		return errUnlikeParts
	}
	header, err := sheet.Next()
	if j.header == nil {
		j.header = slices.Clone(header)
	}
	if err != nil || !slices.EqualFunc(header, j.header, func(a, b format.Cell) bool { return bytes.Equal(a.Text, b.Text) }) {
		return errUnlikeParts
	}
	for number, rows := range sheet.Columns.Parts() {
		j.rows, j.numbers, j.columns = append(j.rows, rows), append(j.numbers, number), append(j.columns, sheet.Columns)
	}
	j.unread = append(j.unread, sheet)
	return nil
}

func (j *joinedSheet) next() ([]format.Cell, error) {
	if j.header != nil {
		header := j.header
		j.header = nil
		return header, nil
	}
	for ; len(j.unread) > 0; j.unread = j.unread[1:] {
		row, err := j.unread[0].Next()
		if !errors.Is(err, io.EOF) {
			return row, err
		}
	}
	return nil, io.EOF
}

func (j *joinedSheet) Parts() []int { return j.rows }

func (j *joinedSheet) Numbers(part, column int, dst []float64, stride int) error {
	return j.columns[part].Numbers(j.numbers[part], column, dst, stride)
}

func (j *joinedSheet) Codes(part, column int, dst []int32) ([]format.Cell, error) {
	return j.columns[part].Codes(j.numbers[part], column, dst)
}

func (j *joinedSheet) Cells(part, column int, visit func(*format.Cell) error) error {
	return j.columns[part].Cells(j.numbers[part], column, visit)
}
