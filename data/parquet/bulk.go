package parquet

import (
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/vec"
)

// A bulk implements [format.Columns], with a part for each row group. It works on whole pages, and never
// makes a parquet.Value of each cell.
type bulk struct {
	groups  []parquet.RowGroup
	columns []*column
}

func (b bulk) Parts() (rows []int) {
	for _, group := range b.groups {
		rows = append(rows, int(group.NumRows()))
	}
	return rows
}

// readPages fills dst, stride apart, with what decode makes of each page's values, or with null.
func readPages[T any](b bulk, part, index int, dst []T, stride int, null T, decode func(parquet.Page) ([]T, error)) (err error) {
	defer guard(&err)
	pages, row := b.groups[part].ColumnChunks()[b.columns[index].index].Pages(), 0
	defer pages.Close()
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) && row == int(b.groups[part].NumRows()) {
			return nil
		} else if err != nil {
			return err
		}
		values, err := decode(page)
		if err != nil {
			return err
		}
		rows, out := int(page.NumRows()), dst[min(row*stride, len(dst)):]
		switch {
		case page.NumNulls() > 0:
			for i, level := range page.DefinitionLevels() {
				if out[i*stride] = null; level > 0 {
					out[i*stride], values = values[0], values[1:]
				}
			}
		case stride == 1:
			copy(out[:rows], values[:rows])
		default:
			for i, value := range values[:rows] {
				out[i*stride] = value
			}
		}
		row += rows
		parquet.Release(page)
	}
}

// throughDictionary extends the decoding of plain pages to those that index a dictionary.
func throughDictionary[T any](decode func(dst []T, plain parquet.Page) ([]T, error)) func(parquet.Page) ([]T, error) {
	var entries, values []T
	return func(page parquet.Page) (_ []T, err error) {
		data := page.Data()
		if page.Dictionary() == nil {
			values, err = decode(values[:0], page)
			return values, err
		}
		if entries == nil {
			if entries, err = decode(nil, page.Dictionary().Page()); err != nil {
				return nil, err
			}
		}
		values = vec.Resize(values, len(data.Int32()))
		for i, entry := range data.Int32() {
			values[i] = entries[entry]
		}
		return values, nil
	}
}

func (b bulk) Numbers(part, index int, dst []float64, stride int) error {
	return readPages(b, part, index, dst, stride, math.NaN(), throughDictionary(func(numbers []float64, page parquet.Page) ([]float64, error) {
		switch data := page.Data(); {
		case b.columns[index].spell != nil:
		case data.Kind() == encoding.Double:
			return append(numbers, data.Double()...), nil
		case data.Kind() == encoding.Float:
			return converted(numbers, data.Float()), nil
		case data.Kind() == encoding.Int32:
			return converted(numbers, data.Int32()), nil
		case data.Kind() == encoding.Int64:
			return converted(numbers, data.Int64()), nil
		}
		return nil, errors.ErrUnsupported
	}))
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
	var known lists.Interner[string] // by their bytes in the file
	err = readPages(b, part, index, dst, 1, format.NoCode, throughDictionary(func(codes []int32, page parquet.Page) ([]int32, error) {
		data, kind := page.Data(), page.Type().Kind()
		raw, offsets := data.Data()
		count, size := int(page.NumValues()-page.NumNulls()), (page.Type().Length()+7)/8
		if kind == parquet.FixedLenByteArray || kind == parquet.Boolean {
			return nil, errors.ErrUnsupported
		}
		codes = vec.Resize(codes, count)
		for i := range codes {
			from, to := i*size, (i+1)*size
			if kind == parquet.ByteArray {
				from, to = int(offsets[i]), int(offsets[i+1])
			}
			if codes[i] = lists.NumberText(&known, raw[from:to]); int(codes[i]) == len(distinct) {
				distinct = append(distinct, format.Cell{})
				c.convert(&distinct[codes[i]], kind.Value(bytes.Clone(raw[from:to])))
			}
		}
		return codes, nil
	}))
	return distinct, err
}
