package layout

import (
	"cmp"
	"math"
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
		header := withPlainDates(rows[i])
		first, end := datesAcross(header)
		if end == 0 {
			continue
		}
		below := rowsOfValues(rows[i+1:], first, end)
		m := &melt{name: "table of assets in rows", key: -1, from: i + 1, headings: header}
		var names piece
		for column, best := 0, math.MaxInt; column < len(header.Cells) && below != nil; column++ {
			if column >= first && column < end || column >= end && header.Cells[column].Class == EmptyCell {
				continue
			}
			rank := keyRank(header, below, column, header.Cells[first].Class == DateCell)
			if rank == datesRows && m.key < 0 {
				break
			} else if rank != datesRows && rank < best {
				m.key, best = len(names), rank
			}
			m.header, names = append(m.header, header.Cells[column].Text), names.with(column, nil)
		}
		if m.key < 0 {
			continue
		}
		m.header[m.key] = cmp.Or(m.header[m.key], "asset")
		m.header, m.date = append(m.header, "date", "value"), len(names)
		for column := first; column < end; column++ {
			m.pieces = append(m.pieces, names.with(column, &format.Cell{Text: []byte(header.Cells[column].Text)}).with(column, nil))
		}
		return m
	}
	return nil
}

// dressedDate matches a date as R makes a name of it, X2020.01.31, or with a remark, as 2020 [YR2020].
var dressedDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^X(\d{4}[.\d]*)$|^(\d{4}) \[.*\]$`) })

// withPlainDates returns the row with just the date in each such cell.
func withPlainDates(row Row) *Row {
	if !slices.ContainsFunc(row.Cells, func(c Cell) bool { return len(c.Text) > 4 && cells.IsDigit(c.Text[1]) && c.Class == WordCell }) {
		return &row
	}
	raw := make([]format.Cell, len(row.Cells))
	for i, c := range row.Cells {
		raw[i].Text = dressedDate().ReplaceAll([]byte(c.Text), []byte("$1$2"))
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

// rowsOfValues returns the rows from the first with a number under the dates, unless words come before.
func rowsOfValues(rows []Row, first, end int) []Row {
	for i, row := range rows {
		under := row.Cells[min(first, len(row.Cells)):min(end, len(row.Cells))]
		if slices.ContainsFunc(under, func(c Cell) bool { return c.Class == NumberCell }) {
			return rows[i:]
		} else if slices.ContainsFunc(under, func(c Cell) bool { return c.Class > NumberCell }) {
			break
		}
	}
	return nil
}

// datesRows is the rank of a column that dates the rows, which are then no assets.
const datesRows = -1

// keyRank is lower for a column more likely to name the assets.
func keyRank(header *Row, below []Row, column int, underPlainDates bool) int {
	field, cell := FieldOf(header.Cells[column].Text), below[0].Cell(column)
	isMonth := func(row int) bool {
		return row < len(below) && dates.MonthNamed(Fold(below[row].Cell(column).Text)) > 0
	}
	switch {
	case cell.Class == DateCell, field.isDate() && cell.Class != WordCell, isMonth(0) && isMonth(1):
		return datesRows
	case field.IsAsset() && field <= SymbolField:
		return int(field)
	case cell.Class == WordCell:
		return int(NounField)
	case cell.Class == NumberCell && cell.whole() && (field.IsAsset() || underPlainDates):
		return int(NameField)
	}
	return math.MaxInt
}
