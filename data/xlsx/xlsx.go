// Package xlsx lets [data.Load] read Excel workbooks. It stands apart so that other users of package
// data need not link the Excel library.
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
	"time"
	"unicode"

	"github.com/xuri/excelize/v2"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/limits"
)

// Format goes in [data.Options.Formats].
var Format = format.Format{Name: format.ExcelFile, Open: open}

// sampleRows is how far down a sheet to look for numbers, and for how they are displayed.
const sampleRows = 100

// A display is how a column shows its numbers. Nothing else tells a date from a number.
type display int

const (
	plain display = iota
	date
	percent
)

// A reader goes through a sheet's stored values, and for as long as needed through the displayed ones.
type reader struct {
	stored, displayed *excelize.Rows
	displays          []display
	from1904          bool
	row               int
	cells             []format.Cell
}

// guard turns a panic into an error, since the library panics on some damaged files.
func guard(err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("%v", problem)
	}
}

func open(source io.ReaderAt, size int64) (_ *format.Sheet, err error) {
	defer guard(&err)
	// With both limits equal, the library writes no temporary files.
	limits := excelize.Options{UnzipSizeLimit: limits.MaxHeldBytes, UnzipXMLSizeLimit: limits.MaxHeldBytes}
	book, err := excelize.OpenReader(io.NewSectionReader(source, 0, size), limits)
	if err != nil {
		return nil, err
	}
	names := book.GetSheetList()
	if len(names) == 0 {
		return nil, errors.New("it has no sheet")
	}
	name := names[max(slices.IndexFunc(names, func(name string) bool { return hasTable(book, name) }), 0)]
	if err := checkFormulas(book, name); err != nil {
		return nil, err
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	r := &reader{from1904: properties.Date1904 != nil && *properties.Date1904}
	if r.stored, err = book.Rows(name); err != nil {
		return nil, err
	}
	if r.displayed, err = book.Rows(name); err != nil {
		return nil, err
	}
	sheet := &format.Sheet{Next: r.nextRow, Close: book.Close}
	if len(names) > 1 {
		sheet.Note = fmt.Sprintf("read only the sheet %q of %d", name, len(names))
	}
	return sheet, nil
}

// hasTable reports a visible sheet with three rows of numbers near its top, unlike a cover sheet.
func hasTable(book *excelize.File, name string) bool {
	rows, err := book.Rows(name)
	if visible, _ := book.GetSheetVisible(name); err != nil || !visible {
		return false
	}
	numeric := 0
	for i := 0; i < sampleRows && numeric < 3 && rows.Next(); i++ {
		cells, _ := rows.Columns(excelize.Options{RawCellValue: true})
		if slices.ContainsFunc(cells, func(text string) bool { _, ok := storedNumber(text); return ok }) {
			numeric++
		}
	}
	return numeric == 3
}

// storedNumber leaves a code such as 0700 as text.
func storedNumber(text string) (float64, bool) {
	if text == "" || text[0] > '9' || len(text) > 1 && text[0] == '0' && text[1] != '.' {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

func (r *reader) nextRow() (_ []format.Cell, err error) {
	defer guard(&err)
	if !r.stored.Next() {
		return nil, cmp.Or(r.stored.Error(), io.EOF)
	}
	texts, err := r.stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	if err := r.learnDisplays(texts); err != nil {
		return nil, err
	}
	r.cells = r.cells[:0]
	for i, text := range texts {
		number, isNumber := storedNumber(text)
		var cell format.Cell
		switch {
		case !isNumber:
			cell.Text = []byte(text)
		case r.displays[i] == date:
			cell.Text = r.dateText(number)
		case r.displays[i] == percent:
			cell.Text = append(strconv.AppendFloat(nil, 100*number, 'e', -1, 64), '%')
		default:
			cell = format.Cell{Number: number, IsNumber: true}
		}
		r.cells = append(r.cells, cell)
	}
	return r.cells, nil
}

// learnDisplays follows the top rows, and all rows of a sheet with percentages, whose assets may list late.
func (r *reader) learnDisplays(stored []string) error {
	r.displays = append(r.displays, make([]display, max(len(stored)-len(r.displays), 0))...)
	if r.row++; r.row > sampleRows && !slices.Contains(r.displays, percent) {
		r.displayed = nil
	}
	if r.displayed == nil || !r.displayed.Next() {
		return nil
	}
	displayed, err := r.displayed.Columns()
	for i := range min(len(stored), len(displayed)) {
		if _, isNumber := storedNumber(stored[i]); isNumber {
			r.displays[i] = displayOf(stored[i], displayed[i])
		}
	}
	return err
}

func displayOf(stored, displayed string) display {
	runs := strings.FieldsFunc(displayed, func(r rune) bool { return !unicode.IsDigit(r) })
	_, inner, _ := strings.Cut(displayed, cmp.Or(append(runs, "")...))
	hasMonth := false
	for month := time.January; month <= time.December; month++ {
		hasMonth = hasMonth || strings.Contains(displayed, month.String()[:3])
	}
	switch {
	case stored == displayed:
		return plain
	case strings.Contains(displayed, "%"):
		return percent
	case hasMonth, len(runs) > 1 && (strings.ContainsAny(inner, "/-:年") && !strings.Contains(inner, "E") || strings.Count(inner, ".") > 1):
		return date
	}
	return plain
}

func (r *reader) dateText(days float64) []byte {
	const secondsPerDay = 24 * 60 * 60
	origin, layout := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC), time.DateTime
	if r.from1904 {
		origin = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	if days >= 0 && days < 1 {
		layout = time.TimeOnly
	}
	return time.Unix(origin.Unix()+int64(math.Round(days*secondsPerDay)), 0).UTC().AppendFormat(nil, layout)
}
