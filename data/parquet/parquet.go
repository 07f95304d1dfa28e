// Package parquet lets [data.Load] read Parquet files. It stands apart so that other users of
// package data need not link the Parquet library.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/lists"
)

// Format goes in [data.Options.Formats].
var Format = format.Format{Name: format.ParquetFile, Open: open}

// batchCells is how many values are decoded at a time, over all columns: few enough to stay in cache.
const batchCells = 1 << 13

// A reader turns columns into rows, a batch at a time.
type reader struct {
	groups  []parquet.RowGroup
	columns []*column
	left    int64 // rows of the current group that are not yet decoded
	// batch holds whole rows, of which those from next on are still to be returned.
	batch  []format.Cell
	next   int
	values []parquet.Value
	bulk   bulk
	// decoded holds the rows still to come of the first group's columns that are decoded already.
	decoded [][]float64
}

// guard turns a panic into an error, since the library panics on some damaged files.
func guard(err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("%v", problem)
	}
}

func open(source io.ReaderAt, size int64, _ format.Choice) (_ *format.Sheet, err error) {
	defer guard(&err)
	file, err := parquet.OpenFile(source, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	columns, keys, err := columnsOf(file)
	r := &reader{groups: file.RowGroups(), columns: columns}
	switch {
	case err != nil:
		return nil, err
	case len(r.columns) == 0:
		return nil, errors.New("it has no plain columns")
	case file.NumRows() > capacity.MaxLines:
		return nil, format.Refuse("more than the limit of %d rows", capacity.MaxLines)
	}
	for _, c := range r.columns {
		r.batch = append(r.batch, format.Cell{Text: []byte(c.name)})
	}
	r.bulk = newBulk(r.groups, r.columns)
	return &format.Sheet{Next: r.nextRow, Close: r.close, Rows: int(file.NumRows()) + 1, Keys: lists.Sequence(keys), Columns: r.bulk}, nil
}

func (r *reader) nextRow() ([]format.Cell, error) {
	if r.next == len(r.batch) {
		if err := r.decodeBatch(); err != nil {
			return nil, err
		}
	}
	r.next += len(r.columns)
	return r.batch[r.next-len(r.columns) : r.next], nil
}

func (r *reader) decodeBatch() (err error) {
	defer guard(&err)
	if r.decoded == nil {
		r.bulk.decodeFirstGroup()
		r.decoded = slices.Clone(r.bulk.decoded)
	}
	for r.left <= 0 {
		if len(r.groups) == 0 {
			return io.EOF
		}
		if err := r.close(); err != nil {
			return err
		}
		chunks := r.groups[0].ColumnChunks()
		for _, c := range r.columns {
			c.values = parquet.NewColumnChunkValueReader(chunks[c.index])
		}
		r.left, r.groups = r.groups[0].NumRows(), r.groups[1:]
	}
	width := len(r.columns)
	rows := int(min(r.left, int64(max(min(batchCells, 8*len(r.batch))/width, 40)))) // the first rows may be all that is asked for
	r.batch, r.values = slices.Grow(r.batch[:0], rows*width)[:rows*width], slices.Grow(r.values[:0], rows)[:rows]
	for i, c := range r.columns {
		if len(r.decoded[i]) > 0 {
			for row, number := range r.decoded[i][:rows] {
				r.batch[row*width+i] = format.Cell{Number: number, IsNumber: !math.IsNaN(number)}
			}
			r.decoded[i] = r.decoded[i][rows:]
			continue
		}
		at := i
		err := c.read(r.values, func(cell *format.Cell) error {
			r.batch[at], at = *cell, at+width
			return nil
		})
		if err != nil {
			return err
		}
	}
	r.left, r.next = r.left-int64(rows), 0
	return nil
}

func (r *reader) close() (err error) {
	for _, c := range r.columns {
		if c.values != nil {
			err, c.values = errors.Join(err, c.values.Close()), nil
		}
	}
	return err
}
