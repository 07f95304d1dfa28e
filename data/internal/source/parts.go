package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"example.com/backtest/data/format"
)

var errUnlikeParts = errors.New("the parts are not Parquet files with the same columns")

// OpenParts opens one input, or several Parquet files with the same columns as one sheet. Its lines run on from
// file to file, so an error about a line does not say where it is. The keys of partitions are further columns.
func OpenParts(ctx context.Context, paths []string, o *Options) (*Source, error) {
	whole, j := new(Source), new(joinedSheet)
	for _, path := range paths {
		s, err := Open(ctx, path, o)
		if len(paths) == 1 && (err != nil || s.Sheet == nil || s.Sheet.Columns == nil || !IsPart(path)) {
			return s, err
		}
		if err == nil {
			whole.parts, whole.closers = append(whole.parts, s), append(whole.closers, s.closers...)
			err = j.add(s.Sheet, path)
		}
		if err != nil {
			whole.Close()
			return nil, err
		}
	}
	whole.Sheet = &format.Sheet{Next: j.next, Rows: j.rows + 1, Keys: j.unread[0].Keys, Columns: j}
	return whole, nil
}

// A joinedSheet is the header of some sheets, and then the rows of each in turn.
type joinedSheet struct {
	header, row []format.Cell
	rows        int
	unread      []*keyedSheet
	parts       []part
}

// A keyedSheet has so many columns of its own, and then the values in the names of its partitions.
type keyedSheet struct {
	*format.Sheet
	width  int
	values []format.Cell
}

// A part is a run of rows, with its number among those of its sheet.
type part struct {
	*keyedSheet
	number, rows int
}

func (j *joinedSheet) add(sheet *format.Sheet, path string) error {
	if sheet == nil || sheet.Columns == nil {
		return errUnlikeParts
	}
	header, err := sheet.Next()
	if err != nil {
		return err
	}
	k := &keyedSheet{Sheet: sheet, width: len(header)}
	header = slices.Clone(header)
	names, values, _ := partitionsOf(path)
	for i, name := range names {
		at := slices.IndexFunc(header, func(c format.Cell) bool { return string(c.Text) == name })
		if at < 0 { // some writers keep the column in the file too
			at = len(header)
			header, k.values = append(header, format.Cell{Text: []byte(name)}), append(k.values, format.Cell{Text: []byte(values[i])})
		}
		sheet.Keys = append(sheet.Keys, at)
	}
	if j.header != nil && !slices.EqualFunc(header, j.header, func(a, b format.Cell) bool { return bytes.Equal(a.Text, b.Text) }) {
		return errUnlikeParts
	}
	j.header, j.unread = header, append(j.unread, k)
	for number, rows := range sheet.Columns.Parts() {
		j.parts, j.rows = append(j.parts, part{k, number, rows}), j.rows+rows
	}
	return nil
}

func (j *joinedSheet) next() ([]format.Cell, error) {
	if j.row == nil {
		j.row = j.header
		return j.row, nil
	}
	for ; len(j.unread) > 0; j.unread = j.unread[1:] {
		cells, err := j.unread[0].Next()
		if !errors.Is(err, io.EOF) {
			j.row = append(append(j.row[:0], cells...), j.unread[0].values...)
			return j.row, err
		}
	}
	return nil, io.EOF
}

func (j *joinedSheet) Parts() (rows []int) {
	for _, p := range j.parts {
		rows = append(rows, p.rows)
	}
	return rows
}

func (j *joinedSheet) Numbers(part, column int, dst []float64, stride int) error {
	p := j.parts[part]
	if column < p.width {
		return p.Columns.Numbers(p.number, column, dst, stride)
	}
	key, err := strconv.Atoi(string(p.values[column-p.width].Text))
	for row := range p.rows {
		dst[row*stride] = float64(key)
	}
	return err
}

func (j *joinedSheet) Codes(part, column int, dst []int32) ([]format.Cell, error) {
	p := j.parts[part]
	if column < p.width {
		return p.Columns.Codes(p.number, column, dst)
	}
	clear(dst)
	return p.values[column-p.width:][:1], nil
}

func (j *joinedSheet) Cells(part, column int, visit func(*format.Cell) error) error {
	p := j.parts[part]
	if column < p.width {
		return p.Columns.Cells(p.number, column, visit)
	}
	return errors.ErrUnsupported
}
