package matlab

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/zlib"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/limits"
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

// The classes of arrays, and the flags beside them. The classes from double to uint64 are numeric.
const (
	cellClass, structClass, charClass, sparseClass, doubleClass, uint64Class, opaqueClass = 1, 2, 4, 5, 6, 15, 17

	logicalFlag, complexFlag = 1 << 9, 1 << 11
)

const (
	headerBytes   = 128
	mostVariables = 100_000
	mostDepth     = 8 // of structures within structures
)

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

// A variable is a named array. It holds numbers, or a list of texts, or is unreadable.
type variable struct {
	name          string
	rows, columns int
	numbers       element // column after column
	texts         []string
	unreadable    string // says what it is instead
}

var errDamaged = errors.New("an array is malformed")

// readVariables returns the variables of a file, with the fields of a structure s as s.field.
func readVariables(file io.Reader) (variables []variable, err error) {
	r := bufio.NewReader(file)
	var header [headerBytes]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if header[headerBytes-2] == 'M' {
		order = binary.BigEndian
	}
	for room := limits.MaxHeldBytes; ; {
		if _, err := r.Peek(1); errors.Is(err, io.EOF) {
			return variables, nil
		}
		array, err := readArray(r, order, room, true)
		if err != nil {
			return nil, err
		}
		if variables, err = appendArray(variables, array, "", 0); err != nil {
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
		return element{}, format.Refuse("holds more than the limit of %d GiB; save only the matrix, or save it as Parquet", limits.MaxHeldBytes>>30)
	}
	if err := limits.CheckMemory(2 * int(size)); err != nil {
		return element{}, format.Refuse("%w", err)
	}
	data, err := io.ReadAll(r) // which takes memory only for what is really there
	if err == nil && int64(len(data)) < size {
		err = io.ErrUnexpectedEOF
	}
	return element{kind, data, order}, err
}

// readHead takes the flags, size and name off an array.
func readHead(array *element) (v variable, flags uint32, err error) {
	if array.kind == miMatrix && len(array.data) == 0 {
		return v, doubleClass, nil
	}
	first, size := array.cut(), array.cut()
	if array.kind != miMatrix || len(first.data) < 4 {
		return v, 0, errDamaged
	}
	if flags = array.order.Uint32(first.data); flags&0xff == opaqueClass { // it has no size, and its class follows its name
		array.cut()
		return variable{name: string(size.data), unreadable: "a " + string(array.cut().data)}, flags, nil
	}
	if size.kind != miInt32 && size.kind != miUint32 || size.count() < 2 || size.at(0) < 0 || size.at(1) < 0 {
		return v, 0, errDamaged
	}
	v = variable{name: string(array.cut().data), rows: int(size.at(0)), columns: int(size.at(1))}
	if size.count() > 2 {
		v.unreadable = "an array of more than two dimensions"
	}
	return v, flags, nil
}

// appendArray adds the variable that an array holds, or its fields. Within a structure, its name is given.
func appendArray(variables []variable, array element, name string, depth int) ([]variable, error) {
	v, flags, err := readHead(&array)
	if depth > 0 {
		v.name = name
	}
	switch class := flags & 0xff; {
	case err != nil || v.name == "": // MATLAB keeps the contents of objects in an array without a name
		return variables, err
	case len(variables) == mostVariables || len(v.name) > 1000:
		return nil, format.Refuse("has more than the limit of %d variables, or a name of over 1000 letters; save only the matrix", mostVariables)
	case v.unreadable != "":
	case v.rows == 0 || v.columns == 0:
		v.unreadable = "empty"
	case class == structClass && v.rows*v.columns == 1 && depth < mostDepth:
		return appendFields(variables, array, v.name, depth+1)
	case class == charClass:
		v.texts, err = rowsOfText(array.cut(), v.rows, v.columns)
	case class == cellClass && min(v.rows, v.columns) == 1:
		if v.texts, err = cellsOfText(array, v.rows*v.columns); v.texts == nil {
			v.unreadable = "a cell array"
		}
	case class == sparseClass:
		v.unreadable = "a sparse matrix"
	case class < doubleClass || class > uint64Class:
		v.unreadable = "a cell array, a structure array or an object"
	case flags&(logicalFlag|complexFlag) != 0:
		v.unreadable = "logical or complex"
	default:
		if v.numbers = array.cut(); itemSizes[v.numbers.kind] == 0 || v.numbers.count() != v.rows*v.columns {
			err = errDamaged
		}
	}
	return append(variables, v), err
}

func appendFields(variables []variable, array element, name string, depth int) (_ []variable, err error) {
	length, names := array.cut(), array.cut().data
	if length.kind != miInt32 || length.count() != 1 || length.at(0) < 1 {
		return nil, errDamaged
	}
	for size := int(length.at(0)); len(names) >= size && err == nil; names = names[size:] {
		field, _, _ := bytes.Cut(names[:size], []byte{0})
		variables, err = appendArray(variables, array.cut(), name+"."+string(field), depth)
	}
	return variables, err
}

// rowsOfText returns the rows of a matrix of characters, without their padding. A text too large to
// name assets or date rows gives none.
func rowsOfText(e element, rows, columns int) ([]string, error) {
	if rows > limits.MaxPeriods || len(e.data) > 64<<20 {
		return nil, nil
	}
	var letters []rune
	if e.kind == miUTF8 {
		letters = bytes.Runes(e.data)
	} else if itemSizes[e.kind] > 0 {
		for i := range e.count() {
			letters = append(letters, rune(e.at(i)))
		}
	}
	if rows == 1 {
		columns = len(letters)
	} else if len(letters) != rows*columns {
		return nil, errDamaged
	}
	texts, row := make([]string, rows), make([]rune, columns)
	for i := range texts {
		for k := range row {
			row[k] = letters[k*rows+i]
		}
		texts[i] = strings.Trim(string(row), " \x00")
	}
	return texts, nil
}

// cellsOfText returns the texts in a list of cells, or nil if any holds something else.
func cellsOfText(array element, count int) (texts []string, err error) {
	for range count {
		cell := array.cut()
		v, flags, err := readHead(&cell)
		if err != nil {
			return nil, err
		} else if v.rows == 0 || v.columns == 0 {
			texts = append(texts, "")
			continue
		} else if flags&0xff != charClass || v.rows > 1 {
			return nil, nil
		}
		text, err := rowsOfText(cell.cut(), 1, v.columns)
		if text == nil {
			return nil, err
		}
		texts = append(texts, text[0])
	}
	return texts, nil
}
