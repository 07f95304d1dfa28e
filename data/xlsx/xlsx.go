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
	sheet := &format.Sheet{Next: r.next, Close: r.Close, Check: r.checkFormulas}
	if len(names) > 1 {
		sheet.Note = fmt.Sprintf("read only the sheet %q of %d", names[chosen], len(names))
	}
	return sheet, nil
}

// likelySheets returns the visible sheets that could be the data: those with a table, unlike a cover
// sheet. The first of them has no rival if it is named as the data, or is the only one with dates.
func (b *book) likelySheets() ([]int, error) {
	if len(b.sheets) == 1 {
		return []int{0}, nil
	}
	var tables, dated []int
	fullest, most := 0, 0
	for i, s := range b.sheets {
		if s.State != "" && s.State != "visible" {
			continue
		}
		top, err := b.survey(s)
		if err != nil {
			return nil, err
		}
		if weight := surveyRows*top.numeric + top.filled; weight > most {
			fullest, most = i, weight
		}
		if top.numeric < tableRows {
			continue
		}
		if tables = append(tables, i); len(tables) == 1 && namesData(s.Name) {
			return tables, nil
		} else if top.dated >= tableRows {
			dated = append(dated, i)
		}
	}
	switch {
	case len(tables) == 0:
		return []int{fullest}, nil
	case slices.Equal(dated, tables[:1]):
		return dated, nil
	}
	return tables, nil
}

func namesData(name string) bool {
	letters := layout.Letters(name)
	return layout.FieldOf(name).IsValue() && letters != "value" || letters == "data" || letters == "relatives"
}

// A table has at least tableRows rows of numbers among the first surveyRows of its sheet.
const (
	tableRows  = 3
	surveyRows = 100
)

// A survey counts the first rows of a sheet that have anything, numbers, and dates beside numbers.
type survey struct{ filled, numeric, dated int }

func (b *book) survey(s sheet) (top survey, err error) {
	r, err := b.rows(s)
	if err != nil {
		return top, err
	}
	defer func() { _ = r.Close() }()
	for line := 1; line <= surveyRows && top.dated < tableRows; line++ {
		cells, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return top, err
		}
		row := layout.Classify(cells, line)
		top.filled += min(row.Filled(), 1)
		top.numeric += min(row.Count[layout.NumberCell], 1)
		top.dated += min(row.Count[layout.NumberCell], row.Count[layout.DateCell], 1)
	}
	return top, nil
}
