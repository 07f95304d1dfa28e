package layout

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
)

// assetsInRows recognises a header with a run of dates, over rows that have names beside their values.
func assetsInRows(rows []Row) *melt {
	for i := range min(len(rows)-1, 50) {
		header := withPlainDates(&rows[i])
		first, end := datesAcross(header)
		key := keyOfRows(header, rows[i+1:], first, end)
		if key < 0 {
			continue
		}
		m := &melt{name: "table of assets in rows", from: i + 1, headings: header}
		var names piece
		for column, heading := range header.Cells {
			if column == key {
				m.key, heading.Text = len(names), cmp.Or(heading.Text, "asset")
			}
			if column < first || column >= end && heading.Class != EmptyCell {
				m.header, names = append(m.header, heading.Text), names.with(column, nil)
			}
		}
		m.header, m.date = append(m.header, "date", "value"), len(names)
		for column := first; column < end; column++ {
			m.pieces = append(m.pieces, names.with(column, &format.Cell{Text: []byte(header.Cells[column].Text)}).with(column, nil))
		}
		return m
	}
	return nil
}

// dressedYear matches a year or a month as R makes a name of it, X2020, or with a remark, as 2020 [YR2020].
var dressedYear = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^X(\d{4}[.\d]*)$|^(\d{4}) \[.*\]$`) })

// withPlainDates returns the row with just the date in each such cell.
func withPlainDates(row *Row) *Row {
	if !slices.ContainsFunc(row.Cells, func(c Cell) bool { return len(c.Text) > 4 && cells.IsDigit(c.Text[1]) && c.Class == WordCell }) {
		return row
	}
	raw := make([]format.Cell, len(row.Cells))
	for i, c := range row.Cells {
		raw[i].Text = dressedYear().ReplaceAll([]byte(c.Text), []byte("$1$2"))
	}
	return new(Classify(raw, row.Line))
}

// datesAcross returns a row's run of two or more dates, if its other cells are words or empty. Plain
// numbers count if they could be years, months or days.
func datesAcross(row *Row) (first, end int) {
	class := DateCell
	if row.Count[DateCell] == 0 {
		class = NumberCell
	}
	first = slices.IndexFunc(row.Cells, func(c Cell) bool { return c.Class == class })
	end = first + row.Count[class]
	if row.Count[class] < 2 || row.Count[DateCell]+row.Count[NumberCell] > row.Count[class] || row.IsComment() {
		return 0, 0
	}
	var numbers []float64
	for _, c := range row.Cells[first:end] {
		numbers = append(numbers, c.number.Value)
		if c.Class != class {
			return 0, 0
		}
	}
	if class == NumberCell {
		numeric, areDates := numericDateOf(numbers, false, true)
		isNamed := slices.ContainsFunc(row.Cells, func(c Cell) bool { return FieldOf(c.Text).IsAsset() })
		areDates = areDates && numeric == dates.CalendarDigits || numeric == dates.SerialDays && isNamed
		if !areDates || !row.WholeNumbers() || lists.FirstRepeat(row.Texts()) > 0 {
			return 0, 0
		}
	}
	return first, end
}

// keyOfRows returns the column that names the rows under a run of dates: one that is headed as symbols, or else the first
// with names. It returns -1 if words come under the dates before numbers do, or if the rows start with dates of their own.
func keyOfRows(header *Row, below []Row, first, end int) int {
	isUnderDates := func(row Row, test func(Cell) bool) bool {
		return slices.ContainsFunc(row.Cells[min(first, len(row.Cells)):min(end, len(row.Cells))], test)
	}
	top := slices.IndexFunc(below, func(row Row) bool { return isUnderDates(row, func(c Cell) bool { return c.Class >= NumberCell }) })
	if top < 0 || !isUnderDates(below[top], func(c Cell) bool { return c.Class == NumberCell }) {
		return -1
	}
	key, best := -1, OtherField
	for column, heading := range header.Cells {
		rank, cell := FieldOf(heading.Text), below[top].Cell(column)
		isMonth := func(row Row) bool { return dates.MonthNamed(Fold(row.Cell(column).Text)) > 0 }
		switch {
		case column >= first && (column < end || heading.Class == EmptyCell):
			continue
		case cell.Class == DateCell, rank.isDate() && cell.Class != WordCell, isMonth(below[top]) && isMonth(below[len(below)-1]):
			if key < 0 {
				return -1
			}
			continue
		case rank.IsAsset() && rank <= SymbolField:
		case cell.Class == WordCell:
			rank = NounField
		case cell.Class == NumberCell && cell.whole() && (rank.IsAsset() || header.Cells[first].Class == DateCell):
			rank = NameField
		default:
			continue
		}
		if rank < best {
			key, best = column, rank
		}
	}
	return key
}
