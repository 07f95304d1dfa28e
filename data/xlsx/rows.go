package xlsx

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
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

// A storedCell is a cell as the sheet's XML has it.
type storedCell struct {
	column, style        int
	kind, value          string
	hasFormula, hasValue bool
	// hasGuide means that any further text is a phonetic guide.
	hasGuide bool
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
}

func (b *book) rows(s sheet) (*reader, error) {
	part, err := b.open(s.part)
	if err != nil {
		return nil, err
	}
	return &reader{book: b, Closer: part, decoder: xml.NewDecoder(bufio.NewReaderSize(part, 64<<10))}, nil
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
// Raw tokens are read, since decoding into structures takes twice as long.
func (r *reader) readRow() error {
	r.cells = r.cells[:0]
	c, inside := storedCell{column: -1}, ""
	for {
		token, err := r.decoder.RawToken()
		if errors.Is(err, io.EOF) && r.ahead > r.line {
			return io.ErrUnexpectedEOF
		}
		switch t := token.(type) {
		case xml.StartElement:
			inside = t.Name.Local
			err = r.start(&t, &c)
		case xml.CharData:
			if (inside == "v" || inside == "t") && !c.hasGuide {
				c.value += string(t)
			}
		case xml.EndElement:
			inside = ""
			if t.Name.Local == "row" && r.ahead > r.line {
				return nil
			} else if t.Name.Local == "c" {
				err = r.add(&c)
			}
		}
		if err != nil {
			return err
		}
	}
}

// start takes in the start of an element. Rows and cells without a reference follow the one before.
func (r *reader) start(e *xml.StartElement, c *storedCell) error {
	attribute := func(name string) string {
		for _, a := range e.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	switch e.Name.Local {
	case "row":
		line, _ := strconv.Atoi(attribute("r"))
		r.ahead = cmp.Or(line, r.line+1)
		if r.ahead <= r.line || r.ahead > mostRows {
			return fmt.Errorf("the row after %d is out of order", r.line)
		}
	case "c":
		style, _ := strconv.Atoi(cmp.Or(attribute("s"), "0"))
		*c = storedCell{column: cmp.Or(columnNumber(attribute("r")), c.column+2) - 1, style: style, kind: attribute("t")}
	case "f":
		c.hasFormula = true
	case "v", "is":
		c.hasValue = true
	case "rPh":
		c.hasGuide = true
	}
	return nil
}

// add puts a cell in the row. Its type says what it holds and, if that is a number, so does its style.
func (r *reader) add(c *storedCell) error {
	var cell format.Cell
	number, err := strconv.ParseFloat(strings.TrimSpace(c.value), 64)
	// A program that cannot calculate leaves the result out, or stores 0 and marks the workbook to be calculated on opening.
	isText := c.hasValue && (c.kind == "str" || c.kind == "inlineStr")
	lacksResult := c.value == "" && !isText || c.value == "0" && r.recalculates
	switch {
	case c.column < len(r.cells) || c.column >= mostColumns:
		return fmt.Errorf("a cell of row %d is out of order", r.ahead)
	case c.hasFormula && lacksResult:
		cell.Text = []byte(format.Uncalculated)
	case c.value == "":
		return nil
	case !slices.Contains([]string{"", "n", "s", "b"}, c.kind):
		cell.Text = plainText(c.value)
	case err != nil || c.kind == "s" && !(number >= 0 && number < float64(len(r.strings))):
		return fmt.Errorf("row %d, column %d holds %.20q", r.ahead, c.column+1, c.value)
	case c.kind == "s":
		cell.Text = r.strings[int(number)]
	case c.kind == "b":
		cell.Text = strconv.AppendBool(nil, number != 0)
	case c.style >= 0 && c.style < len(r.meanings) && r.meanings[c.style] != plain && math.Abs(number) <= math.MaxFloat64:
		cell.Text = []byte(r.meanings[c.style].spell(number, r.from1904))
	default:
		cell = format.Cell{Number: number, IsNumber: true}
	}
	if cell.IsNumber || len(cell.Text) > 0 {
		r.cells = append(append(r.cells, make([]format.Cell, c.column-len(r.cells))...), cell)
	}
	return nil
}

// plainText drops the carriage returns, which a workbook spells out.
func plainText(stored string) []byte { return []byte(strings.ReplaceAll(stored, "_x000D_", "")) }

// columnNumber returns the column, from 1, of a reference such as AB12.
func columnNumber(reference string) (column int) {
	for i := 0; i < min(len(reference), 4) && reference[i] >= 'A'; i++ {
		column = 26*column + int(reference[i]&31)
	}
	return column
}
