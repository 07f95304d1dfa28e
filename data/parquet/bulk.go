package parquet

import (
	"errors"
	"io"
	"math"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/pages"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/vec"
)

// A bulk implements [format.Columns], which works on whole pages and never
// makes a parquet.Value of each cell.
type bulk struct {
	parts   [][]parquet.RowGroup
	columns []*column
	decoded [][]float64 // each column's numbers in the first group, or nil
}

func newBulk(groups []parquet.RowGroup, columns []*column) bulk {
	b := bulk{columns: columns, decoded: make([][]float64, len(columns))}
	// Later groups are joined, since each part's keys are parsed anew.
	const partRows = 1 << 20
	for i, group := range groups {
		if last := len(b.parts) - 1; i > 1 && rowsOf(b.parts[last]) < partRows {
			b.parts[last] = append(b.parts[last], group)
		} else {
			b.parts = append(b.parts, []parquet.RowGroup{group})
		}
	}
	return b
}

// decodeFirstGroup decodes and keeps the numbers of a first row group that is short and wide. Each of its columns is
// about one page, so decoding the first rows to find the layout costs as much as decoding all of them.
func (b bulk) decodeFirstGroup() {
	const leastColumns, mostRows, mostCells = 32, 1 << 16, 1 << 24
	if len(b.parts) == 0 || len(b.columns) < leastColumns {
		return
	}
	if rows := rowsOf(b.parts[0]); rows > 0 && rows <= mostRows && rows*len(b.columns) <= mostCells {
		values := pages.Make[float64](rows * len(b.columns))
		parallel.Each(len(b.columns), func(i int) {
			if numbers := values[i*rows:][:rows]; b.Numbers(0, i, numbers, 1) == nil {
				b.decoded[i] = numbers
			}
		})
	}
}

func rowsOf(groups []parquet.RowGroup) (rows int) {
	for _, group := range groups {
		rows += int(group.NumRows())
	}
	return rows
}

func (b bulk) Parts() (rows []int) {
	for _, part := range b.parts {
		rows = append(rows, rowsOf(part))
	}
	return rows
}

// A decoder returns the values of a plain page or a dictionary, in the storage of spare if it needs any.
type decoder[T any] func(spare []T, page parquet.Page, isDictionary bool) ([]T, error)

// readPart fills dst, stride apart, with a column's values or with null.
func readPart[T any](b bulk, part, index int, dst []T, stride int, null T, decode decoder[T]) (err error) {
	defer guard(&err)
	for _, group := range b.parts[part] {
		rows := int(group.NumRows())
		if err := readChunk(group.ColumnChunks()[b.columns[index].index].Pages(), rows, dst, stride, null, decode); err != nil {
			return err
		}
		dst = dst[min(rows*stride, len(dst)):]
	}
	return nil
}

func readChunk[T any](chunk parquet.Pages, left int, dst []T, stride int, null T, decode decoder[T]) error {
	defer func() { _ = chunk.Close() }() // nothing was written
	var entries, values []T              // of the dictionary, and of a plain page
	for {
		page, err := chunk.ReadPage()
		if errors.Is(err, io.EOF) && left == 0 {
			return nil
		} else if err != nil {
			return err
		}
		rows := int(page.NumRows())
		left -= rows
		if left < 0 {
			return errors.New("a column is longer than its group")
		}
		present := rows - int(page.NumNulls())
		if page.Dictionary() == nil {
			if values, err = decode(values, page, false); err != nil {
				return err
			}
			for i, value := range values[:present] {
				dst[i*stride] = value
			}
		} else {
			if entries == nil {
				if entries, err = decode(nil, page.Dictionary().Page(), true); err != nil {
					return err
				}
			}
			indexes := page.Data()
			for i, entry := range indexes.Int32()[:present] {
				dst[i*stride] = entries[entry]
			}
		}
		// The values so far are side by side, and move apart to leave room for the nulls.
		for i, levels := rows-1, page.DefinitionLevels(); i >= present; i-- {
			if levels[i] > 0 {
				present--
				dst[i*stride] = dst[present*stride]
			} else {
				dst[i*stride] = null
			}
		}
		dst = dst[min(rows*stride, len(dst)):]
		parquet.Release(page)
	}
}

func (b bulk) Numbers(part, index int, dst []float64, stride int) error {
	if b.columns[index].spell != nil {
		return errors.ErrUnsupported
	}
	if part == 0 && b.decoded[index] != nil {
		for row, number := range b.decoded[index] {
			dst[row*stride] = number
		}
		return nil
	}
	return readPart(b, part, index, dst, stride, math.NaN(), func(spare []float64, page parquet.Page, _ bool) ([]float64, error) {
		switch data := page.Data(); data.Kind() {
		case encoding.Double:
			return data.Double(), nil
		case encoding.Float:
			return converted(spare, data.Float()), nil
		case encoding.Int32:
			return converted(spare, data.Int32()), nil
		case encoding.Int64:
			return converted(spare, data.Int64()), nil
		}
		return nil, errors.ErrUnsupported
	})
}

func converted[T float32 | int32 | int64](dst []float64, values []T) []float64 {
	dst = vec.Resize(dst, len(values))
	for i, value := range values {
		dst[i] = float64(value)
	}
	return dst
}

func (b bulk) Codes(part, index int, dst []int32) (distinct []format.Cell, err error) {
	c := *b.columns[index] // its buffers are this call's own
	c.text, c.latestText = nil, nil
	var seen lists.Interner[string] // the values of plain pages, by their bytes in the file
	var codeOf []int32
	err = readPart(b, part, index, dst, 1, format.NoCode, func(codes []int32, page parquet.Page, isDictionary bool) ([]int32, error) {
		data, kind := page.Data(), page.Type().Kind()
		raw, offsets := data.Data()
		count, size := int(page.NumValues()-page.NumNulls()), (page.Type().Length()+7)/8
		if kind == parquet.FixedLenByteArray || kind == parquet.Boolean {
			return nil, errors.ErrUnsupported
		}
		codes = vec.Resize(codes, count)
		isDistinct := isDictionary || kind == parquet.Int32 && ascends(data.Int32()) || kind == parquet.Int64 && ascends(data.Int64())
		if isDistinct {
			distinct, c.text = slices.Grow(distinct, count), make([]byte, 0, len(time.RFC3339)*count)
		}
		for i := range codes {
			from, to := i*size, (i+1)*size
			if kind == parquet.ByteArray {
				from, to = int(offsets[i]), int(offsets[i+1])
			}
			codes[i] = int32(len(distinct))
			if !isDistinct {
				number := int(lists.NumberText(&seen, raw[from:to]))
				if number == len(codeOf) {
					codeOf = append(codeOf, codes[i])
				}
				codes[i] = codeOf[number]
			}
			if int(codes[i]) == len(distinct) {
				distinct = append(distinct, format.Cell{})
				c.convert(&distinct[codes[i]], kind.Value(raw[from:to]))
			}
		}
		return codes, nil
	})
	return distinct, err
}

// ascends reports values that rise all the way, as one asset's dates do.
func ascends[T int32 | int64](values []T) bool {
	for i := 1; i < len(values); i++ {
		if values[i] <= values[i-1] {
			return false
		}
	}
	return true
}

func (b bulk) Cells(part, index int, visit func(*format.Cell) error) (err error) {
	defer guard(&err)
	c, values := *b.columns[index], make([]parquet.Value, 1<<10)
	c.text = nil // its buffer is this call's own
	for _, group := range b.parts[part] {
		c.values = parquet.NewColumnChunkValueReader(group.ColumnChunks()[c.index])
		for left := int(group.NumRows()); left > 0 && err == nil; left -= len(values) {
			err = c.read(values[:min(left, len(values))], visit)
		}
		if err = errors.Join(err, c.values.Close()); err != nil {
			return err
		}
	}
	return nil
}
