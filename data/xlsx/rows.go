package xlsx

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strconv"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/limits"
)

// The size of a sheet.
const (
	mostRows    = 1 << 20
	mostColumns = 1 << 14
)

// A reader goes through the rows of one sheet.
type reader struct {
	*book
	io.Closer
	tags *tags
	// line is the row last returned, and ahead that of cells, which comes after any rows left out.
	line, ahead int
	cells       []format.Cell
	text        []byte // of the cells
	value       []byte // of one cell, as it is stored
	total       int    // cells so far
	formulas    map[int]*formulas
}

func (b *book) rows(s sheet) (*reader, error) {
	part, err := b.open(s.part, 0)
	if err != nil {
		return nil, err
	}
	return &reader{book: b, Closer: part, tags: newTags(part), formulas: map[int]*formulas{}}, nil
}

func (r *reader) next() ([]format.Cell, error) {
	if r.line == r.ahead {
		if err := r.readRow(); err != nil {
			return nil, err
		}
	}
	if r.line++; r.line < r.ahead {
		return nil, nil
	}
	return r.cells, nil
}

// readRow reads the next row that the file has. It goes on to the end of the part, where the checksum is.
func (r *reader) readRow() error {
	t := r.tags
	for found := false; !found; found = string(t.name) == "row" {
		if !t.next() {
			return t.err
		}
	}
	number := t.letters()[0]
	if r.ahead++; number != nil {
		r.ahead = whole(number)
	}
	if r.ahead <= r.line || r.ahead > mostRows {
		return fmt.Errorf("the row after %d is out of order", r.line)
	}
	r.cells, r.text = r.cells[:0], r.text[:0]
	for column, more := -1, !t.isEmpty; more; {
		if !t.next() {
			return t.cutShort()
		}
		if more = string(t.name) != "/row"; string(t.name) == "c" {
			var err error
			if column, err = r.readCell(column); err != nil {
				return err
			}
		}
	}
	if r.total += len(r.cells); r.total > limits.MaxCells {
		return format.Refuse("more than the limit of %d cells", limits.MaxCells)
	}
	return nil
}

// readCell adds the cell that the tag starts, and returns its column.
func (r *reader) readCell(previous int) (column int, err error) {
	t := r.tags
	letters := t.letters()
	if column = previous + 1; letters[0] != nil {
		column = columnOf(letters[0])
	}
	if column <= previous || column >= mostColumns {
		return 0, fmt.Errorf("a cell of row %d is out of order", r.ahead)
	}
	if len(r.text) > limits.MaxLineBytes {
		return 0, format.Refuse("row %d is longer than the limit of %d MiB", r.ahead, limits.MaxLineBytes>>20)
	}
	style, kind := whole(letters[1]), byte('n')
	if string(letters[2]) == "str" {
		kind = 'i' // text, like inlineStr
	} else if len(letters[2]) > 0 {
		kind = letters[2][0]
	}
	hasFormula, hasValue := false, false
	r.value = r.value[:0]
	for more := !t.isEmpty; more; {
		if !t.next() {
			return 0, t.cutShort()
		}
		switch string(t.name) {
		case "v":
			if hasValue = true; kind == 'n' {
				r.value = append(r.value[:0], bytes.TrimSpace(t.text)...)
			} else {
				r.value = t.appendText(r.value[:0])
			}
		case "is":
			r.value, hasValue = t.appendString(r.value[:0]), true
		case "f":
			hasFormula = true
		case "/c":
			more = false
		}
	}
	isBlank := len(r.value) == 0 && (kind != 'i' || !hasValue)
	switch {
	case hasFormula && !r.isCalculated(column, isBlank):
		r.put(column, format.Cell{IsNumber: true}) // so that the column still counts as one of numbers
	case len(r.value) > 0:
		cell, ok := r.cell(kind, style)
		if !ok {
			return 0, fmt.Errorf("cell %s holds %.20q", cellName(column, r.ahead), r.value)
		}
		r.put(column, cell)
	}
	return column, nil
}

func (r *reader) put(column int, cell format.Cell) {
	r.cells = append(append(r.cells, make([]format.Cell, column-len(r.cells))...), cell)
}

// cell returns the value by its type and, if it is a number, by its style.
func (r *reader) cell(kind byte, style int) (_ format.Cell, ok bool) {
	start := len(r.text)
	switch kind {
	case 's':
		i := whole(r.value)
		if i < 0 || i+1 >= len(r.ends) {
			return format.Cell{}, false
		}
		return format.Cell{Text: r.strings[r.ends[i]:r.ends[i+1]:r.ends[i+1]]}, true
	case 'b':
		r.text = strconv.AppendBool(r.text, r.value[0] != '0')
	case 'n':
		number, err := strconv.ParseFloat(string(r.value), 64)
		if err != nil {
			return format.Cell{}, false
		}
		means := plain
		if style = max(style, 0); style < len(r.meanings) && !math.IsNaN(number) && !math.IsInf(number, 0) {
			means = r.meanings[style]
		}
		switch means {
		case plain:
			return format.Cell{Number: number, IsNumber: true}, true
		case date:
			r.text = appendDate(r.text, number, r.from1904)
		case fraction:
			r.text = appendPercent(r.text, number, 2)
		case percent:
			r.text = appendPercent(r.text, number, 0)
		}
	default:
		r.text = append(r.text, r.value...)
	}
	return format.Cell{Text: r.text[start:len(r.text):len(r.text)]}, true
}

// columnOf returns the column, from 0, of a reference such as AB12.
func columnOf(reference []byte) int {
	column := 0
	for i := 0; i < min(len(reference), 4) && reference[i] >= 'A'; i++ {
		column = 26*column + int(reference[i]&31)
	}
	return column - 1
}

func cellName(column, line int) string {
	name := strconv.Itoa(line)
	for ; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}
