// Package sidelist reads the small tables that go beside a market: a name in each row, and a few fields such as a
// fee, a group, limits or dates.
package sidelist

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

const mostRows = 1_000_000

// A Field is a column that a list may have.
type Field struct {
	Name string
	// A heading names the field if it has the field's name or one of Words, and none of Unlike.
	Words, Unlike []string
	// Rather is a heading that comes before the name itself, if it stands over cells of the class.
	Rather string
	// Class is that of its cells.
	Class layout.Class
}

// heads reports a heading with one of the field's words, which may be joined to "date" or "weight".
func (f Field) heads(heading string) bool {
	word := layout.Letters(heading)
	for _, noun := range []string{"date", "weight"} {
		word = strings.TrimPrefix(strings.TrimSuffix(word, noun), noun)
	}
	own := append([]string{f.Name}, f.Words...)
	return (slices.Contains(own, word) || layout.HasWord(heading, own...)) && !f.rulesOut(heading)
}

func (f Field) rulesOut(heading string) bool {
	return layout.HasWord(heading, f.Unlike...) || f.Unlike != nil && isMoney(heading)
}

// A List is the rows of a small table.
type List struct {
	Rows []layout.Row
	// Columns are those of the header. Without one, there are none.
	Columns []*layout.Column
	// Key names each row's asset. It is nil if the header has no such column.
	Key *layout.Column

	path       string
	options    *layout.Options
	separator  byte
	headerLine int
}

// Read reads a list whose header, if it has one, names a key and some of the fields.
func Read(path string, o *layout.Options, key Field, fields ...Field) (*List, error) {
	s, err := source.OpenParts(context.Background(), []string{path}, &o.Source)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	count := 0
	h, err := layout.ReadHead(s, new([]byte), mostRows+1, func(*layout.Row) bool { count++; return count <= mostRows })
	if err != nil {
		return nil, err
	} else if count > mostRows || h.Blocks != nil && !h.Blocks.Ended {
		return nil, fmt.Errorf("has more than the limit of %s", text.Count(mostRows, "row"))
	}
	for _, row := range h.Rows {
		if i := slices.IndexFunc(row.Cells, func(c layout.Cell) bool { return c.Text == format.Uncalculated }); i >= 0 {
			return nil, new(List).Cell(&row, &layout.Column{Index: i}).Errorf("has no value")
		}
	}
	h.MarkMissing(o.Missing)
	l := &List{path: path, options: o, separator: h.First.Separator, Key: &layout.Column{Name: key.Name}}
	l.Rows = slices.DeleteFunc(h.Rows, func(r layout.Row) bool { return r.IsComment() || strings.HasPrefix(r.Cell(0).Text, "```") })
	if err := l.takeHeader(key, fields); err != nil {
		return nil, err
	}
	isProse := func(row *layout.Row) bool { return row.Filled() == 1 && strings.Contains(row.Cell(0).Text, " ") }
	for l.Columns == nil && len(l.Rows) > 1 && isProse(&l.Rows[0]) && l.Rows[len(l.Rows)-1].Filled() > 1 {
		l.Rows = l.Rows[1:]
	}
	for i := len(l.Rows) - 1; i > 0 && isProse(&l.Rows[i]) && l.Rows[0].Filled() > 1; i-- {
		if l.Rows[i].Line > l.Rows[i-1].Line+1 { // a footer is set off by a blank line
			l.Rows = l.Rows[:i]
		}
	}
	return l, l.keepWhere()
}

// takeHeader takes the first of the top rows with the most known headings. A heading that could be a ticker,
// such as COIN, counts only beside another.
func (l *List) takeHeader(key Field, fields []Field) (err error) {
	const mostTitles = 30
	header, best := -1, 1
	for i, row := range l.Rows[:min(len(l.Rows), mostTitles)] {
		first := row.Cell(0).Text
		score := 0
		headsDates := layout.FieldOf(first) == layout.DayField || first == "" && l.Rows[len(l.Rows)-1].Cell(0).Class == layout.DateCell
		for column, c := range row.Cells {
			field := assetFieldOf(c.Text)
			isPlain := (len(c.Text) > 4 || c.Text != strings.ToUpper(c.Text)) && !strings.Contains(c.Text, " ")
			switch {
			case field.IsAsset() && isPlain, column == 0 && headsDates, l.isChosen(c.Text):
				score += 2
			case field.IsAsset(), column == 0 && c.Text == "", key.heads(c.Text),
				slices.ContainsFunc(fields, func(f Field) bool { return f.heads(c.Text) }):
				score++
			}
		}
		isValues := row.Count[layout.DateCell] > 0 || row.Count[layout.NumberCell] > 0 && !headsDates
		if score > best && !isValues {
			header, best = i, score
		}
	}
	if header < 0 {
		return nil
	}
	for i, c := range l.Rows[header].Cells {
		l.Columns = append(l.Columns, &layout.Column{Index: i, Name: c.Text})
	}
	if header > 0 {
		l.qualifyRepeats(&l.Rows[header-1])
	}
	l.Key = l.likeliestKey(key, fields)
	l.headerLine = l.Rows[header].Line
	l.Rows = l.Rows[header+1:]
	if l.options.AssetColumn != "" {
		l.Key, err = layout.NamedColumn("AssetColumn", l.Columns, l.options.AssetColumn)
	}
	return err
}

// qualifyRepeats tells equal headings apart by the row above them, as in "Added Ticker" and "Removed Ticker". A heading
// in that row reaches to the next.
func (l *List) qualifyRepeats(above *layout.Row) {
	counts := map[string]int{}
	for _, c := range l.Columns {
		counts[c.Name]++
	}
	over := ""
	for _, c := range l.Columns {
		over = cmp.Or(above.Cell(c.Index).Text, over)
		if counts[c.Name] > 1 && c.Name != "" && above.Filled() > 1 {
			c.Name = over + " " + c.Name
		}
	}
}

func assetFieldOf(heading string) layout.Field {
	return layout.FieldOf(strings.TrimSuffix(strings.ToLower(heading), "s"))
}

func (l *List) isChosen(heading string) bool {
	return heading != "" && (strings.EqualFold(heading, l.options.AssetColumn) || strings.EqualFold(heading, l.options.Column))
}

func (l *List) likeliestKey(key Field, fields []Field) (best *layout.Column) {
	bestRank := layout.OtherField
	for _, c := range l.Columns {
		rank := assetFieldOf(c.Name)
		switch {
		case rank.IsAsset():
		case slices.ContainsFunc(fields, func(f Field) bool { return f.heads(c.Name) }):
			continue
		case layout.HasWord(c.Name, "ticker", "symbol"):
			rank = layout.NounField
		case key.heads(c.Name) || c.Index == 0 && c.Name == "":
			rank = layout.NameField + 1
		default:
			continue
		}
		if rank < bestRank {
			best, bestRank = c, rank
		}
	}
	return best
}

func (l *List) keepWhere() error {
	conditions, err := layout.FindConditions(l.Columns, l.options.Where)
	for _, c := range conditions {
		l.Rows = slices.DeleteFunc(l.Rows, func(r layout.Row) bool { return !c.Admits([]byte(r.Cell(c.Column.Index).Text)) })
	}
	return err
}

// Headed returns the columns besides the key that are headed as a field, or just one that has its very name.
func (l *List) Headed(f Field) []*layout.Column {
	headed := slices.DeleteFunc(l.others(), func(c *layout.Column) bool { return !f.heads(c.Name) })
	isRather := func(c *layout.Column) bool { return layout.Fold(c.Name) == f.Rather && l.Holds(c, f.Class) }
	if i := slices.IndexFunc(headed, isRather); i >= 0 {
		return headed[i : i+1]
	}
	if i := slices.IndexFunc(headed, func(c *layout.Column) bool { return layout.Fold(c.Name) == f.Name }); i >= 0 {
		return headed[i : i+1]
	}
	return headed
}

func (l *List) others() []*layout.Column {
	return slices.DeleteFunc(slices.Clone(l.Columns), func(c *layout.Column) bool { return c == l.Key || c.Name == "" })
}

// Holds reports a column with a cell of a class.
func (l *List) Holds(c *layout.Column, class layout.Class) bool {
	return slices.ContainsFunc(l.Rows, func(r layout.Row) bool { return r.Cell(c.Index).Class == class })
}

// Find returns the column of each field, with the index -1 for one that the list lacks. Where no heading is known,
// the fields must be the only columns beside the key, in their usual order. The option Column names a lone field.
func (l *List) Find(fields ...Field) (columns []*layout.Column, err error) {
	names := []string{cmp.Or(l.Key, &layout.Column{Name: "asset"}).Name}
	for i, f := range fields {
		names, columns = append(names, f.Name), append(columns, &layout.Column{Index: 1 + i, Name: f.Name})
	}
	spelled, width := strings.Join(names, ","), len(names)
	if l.Columns != nil {
		width = len(l.Columns)
		if columns, err = l.findByHeadings(fields); err != nil {
			return nil, err
		}
	}
	if len(l.Rows) == 0 {
		return nil, fmt.Errorf("has no rows; give %s on each line", spelled)
	}
	for _, row := range l.Rows {
		for i := width; i < len(row.Cells); i++ {
			if row.Cells[i].Class != layout.EmptyCell {
				return nil, l.Cell(&row, &layout.Column{Index: i}).Errorf(
					"is a cell too many; give %s, and quote text that holds the separator", spelled)
			}
		}
		if l.Name(&row) == "" {
			return nil, EmptyCell(&row, l.Key)
		}
	}
	return columns, nil
}

func (l *List) findByHeadings(fields []Field) ([]*layout.Column, error) {
	if l.Key == nil {
		return nil, option.Errorf("line %d: cannot tell which column names the assets; give {AssetColumn} with one of %s",
			l.headerLine, text.List(layout.Labels(l.Columns)))
	}
	if l.options.Column != "" {
		c, err := layout.NamedColumn("Column", l.Columns, l.options.Column)
		return []*layout.Column{c}, err
	}
	columns, unknown := make([]*layout.Column, len(fields)), l.others()
	for i, f := range fields {
		headed := l.Headed(f)
		if len(headed) > 1 {
			return nil, l.whichColumn(f, headed, len(fields))
		} else if len(headed) == 1 {
			columns[i], unknown = headed[0], slices.DeleteFunc(unknown, func(c *layout.Column) bool { return c == headed[0] })
		}
	}
	noneIsKnown := cmp.Or(columns...) == nil
	for i, f := range fields {
		mayBeIt := slices.DeleteFunc(slices.Clone(unknown), func(c *layout.Column) bool { return !l.Holds(c, f.Class) })
		switch {
		case columns[i] != nil:
		case noneIsKnown && len(unknown) == len(fields) && !f.rulesOut(unknown[i].Name):
			columns[i] = unknown[i]
		case len(fields) == 1 || len(mayBeIt) > 0 || noneIsKnown && f.Class != layout.DateCell:
			return nil, l.whichColumn(f, unknown, len(fields))
		default:
			columns[i] = &layout.Column{Index: -1}
		}
	}
	return columns, nil
}

func (l *List) whichColumn(f Field, among []*layout.Column, fields int) error {
	if fields == 1 && len(among) > 0 {
		return option.Errorf("line %d: cannot tell which column holds the %s; give {Column} with one of %s",
			l.headerLine, f.Name, text.List(layout.Labels(among)))
	}
	return fmt.Errorf("line %d: cannot tell which of %s is the column %q; give it that heading",
		l.headerLine, text.List(layout.Labels(l.Columns)), f.Name)
}

// EmptyCell refuses a cell that must be filled.
func EmptyCell(row *layout.Row, c *layout.Column) error {
	return fmt.Errorf("%s: the cell has no value; fill it in, or remove the row", c.Place(row.Line))
}

// Name returns the text of a row's key.
func (l *List) Name(row *layout.Row) string { return Unguarded(row.Cell(l.Key.Index).Text) }

// Cell returns a cell, for errors to name.
func (l *List) Cell(row *layout.Row, c *layout.Column) layout.CellPlace {
	return layout.CellPlace{Line: row.Line, Column: c, Text: row.Cell(c.Index).Text}
}

// Place names a cell with its file, for errors outside the reading.
func (l *List) Place(row *layout.Row, c *layout.Column) string {
	return source.Show(l.path) + ": " + c.Place(row.Line)
}

// Unguarded takes off the apostrophe that keeps a spreadsheet from running a name as a formula.
func Unguarded(name string) string {
	if len(name) > 1 && name[0] == '\'' && strings.IndexByte("=+-@", name[1]) >= 0 {
		return name[1:]
	}
	return name
}
