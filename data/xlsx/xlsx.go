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
	r, err := b.rows(b.sheets[chosen])
	if err != nil {
		return nil, err
	}
	sheet := &format.Sheet{Next: r.next, Close: r.tags.Close}
	if len(names) > 1 {
		sheet.Note = fmt.Sprintf("read only the sheet %q of %d", names[chosen], len(names))
	}
	return sheet, nil
}

// likelySheets returns the visible sheets that have a table, unlike a cover sheet. Without any, it returns the
// one with the most rows of numbers.
func (b *book) likelySheets() ([]int, error) {
	if len(b.sheets) == 1 {
		return []int{0}, nil
	}
	var tables []int
	counts := make([]int, len(b.sheets))
	for i, s := range b.sheets {
		if s.State != "" && s.State != "visible" {
			continue
		}
		var err error
		counts[i], err = b.countRows(s)
		if err != nil {
			return nil, err
		}
		if counts[i] == tableRows {
			tables = append(tables, i)
		}
	}
	if tables == nil {
		return []int{slices.Index(counts, slices.Max(counts))}, nil
	}
	return tables, nil
}

// A table has at least tableRows rows of numbers among the first topRows of its sheet.
const (
	tableRows = 3
	topRows   = 100
)

// countRows counts those rows, up to tableRows.
func (b *book) countRows(s sheet) (count int, err error) {
	r, err := b.rows(s)
	if err != nil {
		return 0, err
	}
	defer func() { _ = r.tags.Close() }()
	for line := 1; line <= topRows && count < tableRows; line++ {
		cells, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		count += min(layout.Classify(cells, line).Count[layout.NumberCell], 1)
	}
	return count, nil
}
