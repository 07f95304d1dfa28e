package xlsx

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/data/format"
)

// The size of a sheet.
const (
	mostRows    = 1 << 20
	mostColumns = 1 << 14
)

// A storedRow is a row as the sheet's XML has it. Rows and cells without a reference follow the one before.
type storedRow struct {
	Line  int          `xml:"r,attr"`
	Cells []storedCell `xml:"c"`
}

type storedCell struct {
	Reference string    `xml:"r,attr"`
	Style     uint      `xml:"s,attr"`
	Type      string    `xml:"t,attr"`
	Formula   *struct{} `xml:"f"`
	Value     *string   `xml:"v"`
	Inline    richText  `xml:"is"`
}

// A richText is a string, or runs of one. Its phonetic guides are left out.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string {
	return strings.ReplaceAll(t.Plain+strings.Join(t.Runs, ""), "_x000D_", "")
}

// decodeNext decodes the next element of a name, or returns io.EOF.
func decodeNext[T any](d *xml.Decoder, name string) (element T, _ error) {
	for {
		token, err := d.Token()
		if err != nil {
			return element, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			err = d.DecodeElement(&element, &start)
			return element, err
		}
	}
}

// A reader goes through the rows of one sheet.
type reader struct {
	*book
	io.Closer
	decoder *xml.Decoder
	// line is the number of the row last returned. ahead is the number of the row in cells, which is further on if the
	// file leaves out empty rows.
	line, ahead int
	cells       []format.Cell
	formulas    map[int]*formulas
}

func (b *book) rows(s sheet) (*reader, error) {
	part, err := b.open(s.part)
	if err != nil {
		return nil, err
	}
	return &reader{book: b, Closer: part, decoder: xml.NewDecoder(part), formulas: map[int]*formulas{}}, nil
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

// readRow reads the next row that the file has. It goes on to the end of the part, where the checksum is.
func (r *reader) readRow() error {
	row, err := decodeNext[storedRow](r.decoder, "row")
	if err != nil {
		return err
	}
	r.ahead, r.cells = cmp.Or(row.Line, r.line+1), r.cells[:0]
	if r.ahead <= r.line || r.ahead > mostRows {
		return fmt.Errorf("the row after %d is out of order", r.line)
	}
	column := -1
	for _, stored := range row.Cells {
		previous := column
		column = cmp.Or(columnNumber(stored.Reference), previous+2) - 1
		if column <= previous || column >= mostColumns {
			return fmt.Errorf("a cell of row %d is out of order", r.ahead)
		}
		cell, err := r.cell(stored, column)
		if err != nil {
			return err
		}
		if cell.IsNumber || len(cell.Text) > 0 {
			r.cells = append(append(r.cells, make([]format.Cell, column-len(r.cells))...), cell)
		}
	}
	return nil
}

// cell returns a value by its type and, if it is a number, by its style.
func (r *reader) cell(stored storedCell, column int) (format.Cell, error) {
	value := stored.Inline.String()
	if stored.Value != nil {
		value = *stored.Value
	}
	isText := stored.Type == "str" && stored.Value != nil || stored.Type == "inlineStr"
	if stored.Formula != nil && !r.isCalculated(column, value, value == "" && !isText) {
		return format.Cell{IsNumber: true}, nil // so that the column still counts as one of numbers
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	switch {
	case value == "" || !slices.Contains([]string{"", "n", "s", "b"}, stored.Type):
		return format.Cell{Text: []byte(value)}, nil
	case err != nil || stored.Type == "s" && !(number >= 0 && number < float64(len(r.strings))):
		return format.Cell{}, fmt.Errorf("cell %s holds %.20q", cellName(column, r.ahead), value)
	case stored.Type == "s":
		return format.Cell{Text: r.strings[int(number)]}, nil
	case stored.Type == "b":
		return format.Cell{Text: strconv.AppendBool(nil, number != 0)}, nil
	case stored.Style < uint(len(r.meanings)) && r.meanings[stored.Style] != plain && math.Abs(number) <= math.MaxFloat64:
		return format.Cell{Text: []byte(r.meanings[stored.Style].spell(number, r.from1904))}, nil
	}
	return format.Cell{Number: number, IsNumber: true}, nil
}

// columnNumber returns the column, from 1, of a reference such as AB12.
func columnNumber(reference string) (column int) {
	for i := 0; i < min(len(reference), 4) && reference[i] >= 'A'; i++ {
		column = 26*column + int(reference[i]&31)
	}
	return column
}

func cellName(column, line int) string {
	name := strconv.Itoa(line)
	for ; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}
