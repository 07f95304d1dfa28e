// Package xlsx lets [data.Load] read Excel workbooks.
package xlsx

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/layout"
)

// Format goes in [data.Options.Formats].
var Format = format.Format{Name: format.ExcelFile, Open: open}

func open(file io.ReaderAt, size int64, choice format.Choice) (*format.Sheet, error) {
	b, err := openBook(file, size)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, s := range b.sheets {
		names = append(names, s.Name)
	}
	likely, err := b.likelySheets()
	if err != nil {
		return nil, err
	}
	chosen, err := choice.Among(names, likely, "sheet")
	if err != nil {
		return nil, err
	}
	var top sheetTop
	if slices.Contains(b.meanings, month) {
		if top, err = b.readTop(b.sheets[chosen]); err != nil {
			return nil, err
		}
	}
	r, err := b.rows(b.sheets[chosen])
	if err != nil {
		return nil, err
	}
	r.monthsHideDays = top.monthsHideDays
	sheet := &format.Sheet{Next: r.next, Close: r.tags.Close}
	if len(names) > 1 {
		sheet.Note = fmt.Sprintf("read only the sheet %q of %d", names[chosen], len(names))
	}
	return sheet, nil
}

// likelySheets returns the visible sheets that have a table of numbers, unlike a cover sheet, or else those that have a
// table of text. Without either, it returns the one with the most rows of numbers.
func (b *book) likelySheets() ([]int, error) {
	if len(b.sheets) == 1 {
		return []int{0}, nil
	}
	var ofNumbers, ofText []int
	fullest, most := 0, -1
	for i, s := range b.sheets {
		if s.State != "" && s.State != "visible" {
			continue
		}
		top, err := b.readTop(s)
		switch {
		case err != nil:
			return nil, err
		case top.withNumbers >= tableRows:
			ofNumbers = append(ofNumbers, i)
		case top.withPairs >= tableRows:
			ofText = append(ofText, i)
		case top.withNumbers > most:
			fullest, most = i, top.withNumbers
		}
	}
	switch {
	case ofNumbers != nil:
		return ofNumbers, nil
	case ofText != nil:
		return ofText, nil
	}
	return []int{fullest}, nil
}

// A table has at least tableRows rows among the first topRows of its sheet.
const (
	tableRows = 3
	topRows   = 100
)

// A sheetTop is what those first rows hold.
type sheetTop struct {
	// These count the rows that have a number, and those that have two cells or more.
	withNumbers, withPairs int
	// monthsHideDays means that a cell which shows only its month holds another day than the first.
	monthsHideDays bool
}

func (b *book) readTop(s sheet) (top sheetTop, err error) {
	r, err := b.rows(s)
	if err != nil {
		return top, err
	}
	defer func() { _ = r.tags.Close() }()
	for line := 1; line <= topRows; line++ {
		cells, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return top, err
		}
		row := layout.Classify(cells, line)
		top.withNumbers += min(row.Count[layout.NumberCell], 1)
		top.withPairs += min(row.Filled()/2, 1)
	}
	top.monthsHideDays = r.monthsHideDays
	return top, nil
}
