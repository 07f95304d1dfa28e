package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/xml"

	"example.com/backtest/data/format"
)

// The size of a sheet.
const (
	mostRows    = 1 << 20
	mostColumns = 1 << 14
)

// A storedCell is what the sheet's XML says about a cell, besides its value.
type storedCell struct {
	column, style        int
	kind                 []byte
	hasFormula, hasValue bool
}

// A reader goes through the rows of one sheet.
type reader struct {
	*book
	tags *tagReader
	// line is the number of the row last returned. ahead is the number of the row in cells, which is further on if the
	// file leaves out empty rows.
	line, ahead int
	cells       []format.Cell
	// monthsHideDays is as in [sheetTop], for the rows so far.
	monthsHideDays bool
}

func (b *book) rows(s sheet) (*reader, error) {
	tags, err := b.tags(s.part)
	return &reader{book: b, tags: tags}, err
}

func (r *reader) next() ([]format.Cell, error) {
	if r.line == r.ahead {
		if err := r.readRow(); err != nil {
			return nil, err
		}
	}
	r.line++
	if r.line < r.ahead {
		return nil, nil
	}
	return r.cells, nil
}

// readRow reads the next row that the file has. After the last, it goes on to the end of the part, where the checksum is.
func (r *reader) readRow() error {
	r.cells = r.cells[:0]
	c := storedCell{column: -1}
	for {
		token, name, err := r.tags.next()
		switch {
		case token == xml.ErrorToken && errors.Is(err, io.EOF) && r.ahead > r.line:
			return io.ErrUnexpectedEOF
		case token == xml.StartTagToken:
			r.start(name, &c)
		case token == xml.AttributeToken:
			err = r.setAttribute(name, &c)
		case token == xml.EndTagToken && string(name) == "c":
			err = r.add(&c)
		case token == xml.EndTagToken && string(name) == "row" && r.ahead > r.line:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// start takes in the start of an element. A row or a cell follows the one before, unless an attribute then places it.
func (r *reader) start(name []byte, c *storedCell) {
	switch string(name) {
	case "row":
		r.ahead = r.line + 1
	case "c":
		*c = storedCell{column: c.column + 1}
		r.tags.clearText()
	case "f":
		c.hasFormula = true
	case "v", "is":
		c.hasValue = true
	}
}

func (r *reader) setAttribute(name []byte, c *storedCell) error {
	value := r.tags.attribute()
	isRow, isCell := string(r.tags.inside) == "row", string(r.tags.inside) == "c"
	switch {
	case isRow && string(name) == "r":
		line, _ := strconv.Atoi(string(value))
		r.ahead = cmp.Or(line, r.ahead)
		if r.ahead <= r.line || r.ahead > mostRows {
			return fmt.Errorf("the row after %d is out of order", r.line)
		}
	case isCell && string(name) == "r":
		c.column = cmp.Or(columnNumber(value), c.column+1) - 1
	case isCell && string(name) == "s":
		c.style, _ = strconv.Atoi(string(value))
	case isCell && string(name) == "t":
		c.kind = value
	}
	return nil
}

// add puts a cell in the row. Its type says what it holds and, if that is a number, so does its style.
func (r *reader) add(c *storedCell) error {
	var cell format.Cell
	value, kind := string(r.tags.text), string(c.kind)
	// A program that cannot calculate leaves the result out, or stores 0 and marks the workbook to be calculated on opening.
	isText := c.hasValue && (kind == "str" || kind == "inlineStr")
	lacksResult := value == "" && !isText || value == "0" && r.recalculates
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	switch {
	case c.column < len(r.cells) || c.column >= mostColumns:
		return fmt.Errorf("a cell of row %d is out of order", r.ahead)
	case c.hasFormula && lacksResult:
		cell.Text = []byte(format.Uncalculated)
	case value == "":
		return nil
	case !slices.Contains([]string{"", "n", "s", "b"}, kind):
		cell.Text = r.tags.plainText()
	case err != nil || kind == "s" && !(number >= 0 && number < float64(len(r.strings))):
		return fmt.Errorf("row %d, column %d holds %.20q", r.ahead, c.column+1, r.tags.text)
	case kind == "s":
		cell.Text = r.strings[int(number)]
	case kind == "b":
		cell.Text = strconv.AppendBool(nil, number != 0)
	case c.style >= 0 && c.style < len(r.meanings) && r.meanings[c.style] != plain && math.Abs(number) <= math.MaxFloat64:
		cell.Text = []byte(r.spell(r.meanings[c.style], number))
	default:
		cell = format.Cell{Number: number, IsNumber: true}
	}
	if cell.IsNumber || len(cell.Text) > 0 {
		r.cells = append(append(r.cells, make([]format.Cell, c.column-len(r.cells))...), cell)
	}
	return nil
}

// spell is [meaning.spell], but leaves out the day of a month that was typed without one, and so is stored as its first.
func (r *reader) spell(m meaning, number float64) string {
	spelled := m.spell(number, r.from1904)
	if m != month {
		return spelled
	}
	yearAndMonth, isFirst := strings.CutSuffix(spelled, "-01 00:00:00")
	r.monthsHideDays = r.monthsHideDays || !isFirst
	if r.monthsHideDays {
		return spelled
	}
	return yearAndMonth
}

// columnNumber returns the column, from 1, of a reference such as AB12.
func columnNumber(reference []byte) (column int) {
	for i := 0; i < min(len(reference), 4) && reference[i] >= 'A'; i++ {
		column = 26*column + int(reference[i]&31)
	}
	return column
}
