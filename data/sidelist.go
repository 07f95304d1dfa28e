package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/limits"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
)

// mostListRows bounds a side list, in which an asset may have a few rows.
const mostListRows = 4 * limits.MaxAssets

// readRows returns the rows of a short file that are not blank.
func readRows(path string, o Options, most int) (*layout.Head, error) {
	o.SkipHash = true
	stages, err := o.forStages()
	if err != nil {
		return nil, err
	}
	s, err := source.Open(context.Background(), path, &stages.Source)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	rows := 0
	h, err := layout.ReadHead(s, new([]byte), most+100, func(*layout.Row) bool { rows++; return rows <= most+1 })
	if err == nil && (rows > most+1 || h.Blocks != nil && !h.Blocks.Ended) {
		err = fmt.Errorf("has more than the limit of %s", text.Count(most, "row"))
	}
	return h, err
}

// A listField is a column of a side list, and the words that may head it besides its name.
type listField struct {
	name  string
	words []string
}

// A sideList is a file whose rows each hold a name and a few fields, such as asset,from,to.
type sideList struct {
	path      string
	separator byte
	rows      []layout.Row
	// columns holds the name's and then each field's. One that the header lacks has the index -1.
	columns []*layout.Column
	// header is empty if the file has none.
	header layout.Row
	// width is how many columns a row may fill, and spelled names them, as in "asset,group".
	width   int
	spelled string
}

// readList reads a side list. Without a header, its columns are the name and then the fields.
func readList(path string, o *Options, key listField, fields ...listField) (*sideList, error) {
	h, err := readRows(path, *o, mostListRows)
	if err != nil {
		return nil, err
	}
	l := &sideList{path: path, separator: h.First.Separator, width: 1 + len(fields)}
	l.rows = slices.DeleteFunc(h.Rows, func(r layout.Row) bool { return r.IsComment() })
	for i, f := range append([]listField{key}, fields...) {
		l.columns = append(l.columns, &layout.Column{Index: i, Name: f.name})
	}
	l.spelled = strings.Join(layout.Labels(l.columns), ",")
	const mostTitles = 10
	if header := slices.IndexFunc(l.rows[:min(len(l.rows), mostTitles)], func(r layout.Row) bool { return isListHeader(&r, key, fields) }); header >= 0 {
		if err := l.useHeader(&l.rows[header], key, fields); err != nil {
			return nil, err
		}
		l.header, l.rows = l.rows[header], l.rows[header+1:]
	} else {
		for len(l.rows) > 1 && l.rows[0].Filled() == 1 && strings.Contains(l.rows[0].Cell(0).Text, " ") {
			l.rows = l.rows[1:] // a title
		}
	}
	if len(l.rows) == 0 {
		return nil, fmt.Errorf("has no rows; give %s on each line", l.spelled)
	}
	return l, l.checkRows()
}

// heads reports a heading with one of the field's words, which may be joined to "date" or "weight".
func (f listField) heads(c layout.Cell) bool {
	word := layout.Letters(c.Text)
	for _, noun := range []string{"date", "weight"} {
		word = strings.TrimPrefix(strings.TrimSuffix(word, noun), noun)
	}
	own := append([]string{f.name}, f.words...)
	return c.Class == layout.WordCell && (slices.Contains(own, word) || layout.HasWord(c.Text, own...))
}

// keyColumn returns the column that a row would head as the names, or -1.
func keyColumn(row *layout.Row, key listField, fields []listField) int {
	column, best := -1, layout.NameField+2
	for i, c := range row.Cells {
		f := layout.FieldOf(strings.TrimSuffix(c.Text, "s"))
		switch {
		case slices.ContainsFunc(fields, func(f listField) bool { return f.heads(c) }):
		case f.IsAsset() && f < best:
			column, best = i, f
		case column < 0 && (key.heads(c) || i == 0 && c.Class == layout.EmptyCell):
			column, best = i, layout.NameField+1
		}
	}
	return column
}

// isListHeader reports a row of words that heads the names. A heading that could be a ticker, such as
// COIN, counts only beside that of a field.
func isListHeader(row *layout.Row, key listField, fields []listField) bool {
	column := keyColumn(row, key, fields)
	if column < 0 || row.Count[layout.WordCell] != row.Filled() || row.Filled() == 1 && row.Cell(column).Text != "" {
		return false
	}
	name := row.Cell(column).Text
	return name != "" && !strings.Contains(name, " ") && (len(name) > 4 || name != strings.ToUpper(name)) && layout.FieldOf(name).IsAsset() ||
		slices.ContainsFunc(fields, func(f listField) bool { return slices.ContainsFunc(row.Cells, f.heads) })
}

// useHeader finds each field by its heading. If no heading is known, the fields must be the only
// other columns, in their usual order.
func (l *sideList) useHeader(header *layout.Row, key listField, fields []listField) error {
	l.columns[0].Index, l.width = keyColumn(header, key, fields), len(header.Cells)
	var unknown []int
	for i := range fields {
		l.columns[1+i].Index = -1
	}
	for at, c := range header.Cells {
		i := slices.IndexFunc(fields, func(f listField) bool { return f.heads(c) })
		switch {
		case at == l.columns[0].Index || c.Class == layout.EmptyCell:
		case i < 0:
			unknown = append(unknown, at)
		case l.columns[1+i].Index < 0 || layout.Fold(c.Text) == fields[i].name:
			l.columns[1+i].Index = at
		case layout.Fold(header.Cell(l.columns[1+i].Index).Text) != fields[i].name:
			return fmt.Errorf("line %d, column %d: %s and %s could both be the %s; head one of them %[5]q",
				header.Line, at+1, text.Quote(header.Cell(l.columns[1+i].Index).Text), text.Quote(c.Text), fields[i].name)
		}
	}
	lacking := slices.DeleteFunc(slices.Clone(l.columns), func(c *layout.Column) bool { return c.Index >= 0 })
	if len(lacking) == len(fields) && len(unknown) == len(fields) {
		for i, c := range lacking {
			c.Index = unknown[i]
		}
	} else if len(lacking) > 0 && (len(unknown) > 0 || len(lacking) == len(fields)) {
		return fmt.Errorf("line %d: cannot tell which of %s is the column %q; head the columns %s",
			header.Line, text.List(header.Texts()), lacking[0].Name, l.spelled)
	}
	return nil
}

func (l *sideList) checkRows() error {
	for _, row := range l.rows {
		if extra := slices.IndexFunc(row.Cells[min(l.width, len(row.Cells)):], func(c layout.Cell) bool { return c.Class != layout.EmptyCell }); extra >= 0 {
			return l.cell(&row, &layout.Column{Index: l.width + extra}).Errorf("is a cell too many; give %s, and quote text that holds the separator", l.spelled)
		}
		if l.name(&row) == "" {
			return emptyCellError(&row, l.columns[0])
		}
	}
	return nil
}

func emptyCellError(row *layout.Row, c *layout.Column) error {
	return fmt.Errorf("%s: the cell is empty; fill it in, or remove the row", c.Place(row.Line))
}

func (l *sideList) name(row *layout.Row) string { return unguarded(row.Cell(l.columns[0].Index).Text) }

func (l *sideList) cell(row *layout.Row, c *layout.Column) layout.CellPlace {
	return layout.CellPlace{Line: row.Line, Column: c, Text: row.Cell(c.Index).Text}
}

// place names a row's first cell, with the file, for the caller's errors.
func (l *sideList) place(row *layout.Row) string {
	return source.Show(l.path) + ": " + l.columns[0].Place(row.Line)
}
