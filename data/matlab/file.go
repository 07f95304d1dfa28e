package matlab

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zlib"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/capacity"
)

// The types of data elements, as MathWorks' "MAT-File Format" numbers them.
const (
	miInt8, miUint8, miInt16, miUint16, miInt32, miUint32 = 1, 2, 3, 4, 5, 6
	miSingle, miDouble, miInt64, miUint64                 = 7, 9, 12, 13
	miMatrix, miCompressed, miUTF8, miUTF16, miUTF32      = 14, 15, 16, 17, 18
)

var itemSizes = map[uint32]int{
	miInt8: 1, miUint8: 1, miInt16: 2, miUint16: 2, miInt32: 4, miUint32: 4, miSingle: 4, miDouble: 8, miInt64: 8, miUint64: 8,
	miUTF8: 1, miUTF16: 2, miUTF32: 4,
}

const headerBytes = 128

// An element is typed data. An array of any numeric class may be stored in a smaller type.
type element struct {
	kind  uint32
	data  []byte
	order binary.ByteOrder
}

func (e element) count() int { return len(e.data) / max(itemSizes[e.kind], 1) }

func (e element) at(i int) float64 {
	switch e.kind {
	case miDouble:
		return math.Float64frombits(e.order.Uint64(e.data[8*i:]))
	case miSingle:
		return float64(math.Float32frombits(e.order.Uint32(e.data[4*i:])))
	case miInt8:
		return float64(int8(e.data[i]))
	case miInt16:
		return float64(int16(e.order.Uint16(e.data[2*i:])))
	case miUint16, miUTF16:
		return float64(e.order.Uint16(e.data[2*i:]))
	case miInt32:
		return float64(int32(e.order.Uint32(e.data[4*i:])))
	case miUint32, miUTF32:
		return float64(e.order.Uint32(e.data[4*i:]))
	case miInt64:
		return float64(int64(e.order.Uint64(e.data[8*i:])))
	case miUint64:
		return float64(e.order.Uint64(e.data[8*i:]))
	}
	return float64(e.data[i])
}

// cut takes the first element off an array's data. One that is cut short has the kind 0.
func (e *element) cut() element {
	if len(e.data) < 8 {
		return element{}
	}
	kind, size, start := e.order.Uint32(e.data), int(e.order.Uint32(e.data[4:])), 8
	if kind>>16 != 0 { // up to four bytes share the tag
		kind, size, start = kind&0xffff, min(int(kind>>16), 4), 4
	}
	if size < 0 || size > len(e.data)-start {
		e.data = nil
		return element{}
	}
	first := element{kind, e.data[start : start+size], e.order}
	e.data = e.data[min(max(start+size+7, 8)&^7, len(e.data)):]
	return first
}

// readVariables returns the variables of a file, with the fields of a structure s as s.field.
func readVariables(file io.Reader) ([]variable, error) {
	r, w := bufio.NewReader(file), new(workspace)
	var header [headerBytes]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if header[headerBytes-2] == 'M' {
		order = binary.BigEndian
	}
	for room := capacity.MaxHeldBytes; ; {
		if _, err := r.Peek(1); errors.Is(err, io.EOF) {
			return w.variables, nil
		}
		array, err := readArray(r, order, room, true)
		if err != nil {
			return nil, err
		}
		if err := w.add(array, "", 0); err != nil {
			return nil, err
		}
		room -= len(array.data)
	}
}

// readArray reads one of the file's own elements, which takes no more than room bytes once unpacked.
func readArray(r io.Reader, order binary.ByteOrder, room int, mayBePacked bool) (element, error) {
	var tag [8]byte
	if _, err := io.ReadFull(r, tag[:]); err != nil {
		return element{}, io.ErrUnexpectedEOF
	}
	kind, size := order.Uint32(tag[:]), int64(order.Uint32(tag[4:]))
	r = io.LimitReader(r, size)
	switch {
	case kind == miCompressed && mayBePacked:
		unpacked, err := zlib.NewReader(r)
		if err != nil {
			return element{}, err
		}
		array, err := readArray(unpacked, order, room, false)
		if err == nil { // the checksum comes after any padding
			_, err = io.Copy(io.Discard, io.MultiReader(io.LimitReader(unpacked, 8), r))
		}
		return array, err
	case kind != miMatrix:
		return element{}, fmt.Errorf("it has an element of type %d in place of an array", kind)
	case size > int64(room):
		return element{}, format.Refuse("holds more than the limit of %d GiB; save only the matrix, or save it as Parquet",
			capacity.MaxHeldBytes>>30)
	}
	if err := capacity.CheckMemory(2 * int(size)); err != nil {
		return element{}, format.Refuse("%w", err)
	}
	data, err := io.ReadAll(r) // which takes memory only for what is really there
	if err == nil && int64(len(data)) < size {
		err = io.ErrUnexpectedEOF
	}
	return element{kind, data, order}, err
}
