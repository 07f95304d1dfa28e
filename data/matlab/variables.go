package matlab

import (
	"bytes"
	"errors"
	"strings"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/limits"
)

// The classes of arrays, and the flags beside them. The classes from double to uint64 are numeric.
const (
	cellClass, structClass, charClass, doubleClass, uint64Class, opaqueClass = 1, 2, 4, 6, 15, 17

	logicalFlag, complexFlag = 1 << 9, 1 << 11
)

const (
	mostVariables = 100_000
	mostTextBytes = 64 << 20
	mostDepth     = 8 // of structures within structures
)

// A variable is a named array. It holds numbers, or a list of texts, or neither if it is of a class that is not read.
type variable struct {
	name          string
	rows, columns int
	numbers       element // column after column
	texts         []string
}

// A workspace is the variables of a file.
type workspace struct {
	variables []variable
	texts     int // in all of them
}

var errDamaged = errors.New("an array is malformed")

// readHead takes the flags, size and name off an array.
func readHead(array *element) (v variable, flags uint32, err error) {
	if array.kind == miMatrix && len(array.data) == 0 {
		return v, doubleClass, nil
	}
	first, size := array.cut(), array.cut()
	if array.kind != miMatrix || len(first.data) < 4 {
		return v, 0, errDamaged
	}
	if flags = array.order.Uint32(first.data); flags&0xff == opaqueClass { // such as a table: its name stands where the size would
		return variable{name: string(size.data)}, flags, nil
	}
	if size.kind != miInt32 && size.kind != miUint32 || size.count() < 2 || size.at(0) < 0 || size.at(1) < 0 {
		return v, 0, errDamaged
	}
	v = variable{name: string(array.cut().data), rows: int(size.at(0)), columns: int(size.at(1))}
	if size.count() > 2 { // it counts as empty
		v.rows = 0
	}
	return v, flags, nil
}

// add adds the variable that an array holds, or its fields. Within a structure, its name is given.
func (w *workspace) add(array element, name string, depth int) error {
	v, flags, err := readHead(&array)
	if depth > 0 {
		v.name = name
	}
	switch class := flags & 0xff; {
	case err != nil || v.name == "": // MATLAB keeps the contents of objects in an array without a name
		return err
	case len(w.variables) == mostVariables || len(v.name) > 1000:
		return format.Refuse("has more than the limit of %d variables, or a name of over 1000 letters; save only the matrix", mostVariables)
	case v.rows == 0 || v.columns == 0:
	case class == structClass && v.rows*v.columns == 1 && depth < mostDepth:
		return w.addFields(array, v.name, depth+1)
	case (class == charClass || class == cellClass) && (max(v.rows, v.columns) > limits.MaxPeriods-w.texts || class == charClass && len(array.data) > mostTextBytes):
		// too long to label a market
	case class == charClass:
		v.texts, err = rowsOfText(array.cut(), v.rows, v.columns)
	case class == cellClass && min(v.rows, v.columns) == 1:
		v.texts, err = cellsOfText(array, v.rows*v.columns)
	case class >= doubleClass && class <= uint64Class && flags&(logicalFlag|complexFlag) == 0:
		v.numbers = array.cut()
		if itemSizes[v.numbers.kind] == 0 || v.numbers.count() != v.rows*v.columns {
			err = errDamaged
		}
	}
	w.variables, w.texts = append(w.variables, v), w.texts+len(v.texts)
	return err
}

func (w *workspace) addFields(array element, name string, depth int) (err error) {
	length, names := array.cut(), array.cut().data
	if length.kind != miInt32 || length.count() != 1 || length.at(0) < 1 {
		return errDamaged
	}
	for size := int(length.at(0)); len(names) >= size && err == nil; names = names[size:] {
		field, _, _ := bytes.Cut(names[:size], []byte{0})
		err = w.add(array.cut(), name+"."+string(field), depth)
	}
	return err
}

// rowsOfText returns the rows of a matrix of characters, without their padding.
func rowsOfText(e element, rows, columns int) ([]string, error) {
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
		switch {
		case err != nil:
			return nil, err
		case v.rows == 0 || v.columns == 0:
			texts = append(texts, "")
			continue
		case flags&0xff != charClass || v.rows > 1 || len(cell.data) > mostTextBytes:
			return nil, nil
		}
		text, err := rowsOfText(cell.cut(), 1, v.columns)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text[0])
	}
	return texts, nil
}
