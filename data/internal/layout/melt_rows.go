package layout

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
)

// assetsInRows recognises a header that ends in dates, over rows that start with names.
func assetsInRows(rows []Row) *melt {
	for i := range min(len(rows)-1, 50) {
		header, below := &rows[i], &rows[i+1]
		first, end := datesAcross(header)
		if first == 0 || below.Count[NumberCell]+below.Count[MissingCell] == 0 && len(below.Cells) < end {
			continue
		}
		key := namingColumn(header, rows[i+1:], first)
		if key < 0 || slices.ContainsFunc(below.Cells[min(first, len(below.Cells)):], func(c Cell) bool { return c.Class == DateCell || c.Class == WordCell }) {
			continue
		}
		m := &melt{name: "table of assets in rows", key: key, date: first, from: i + 1, headings: header}
		var names piece
		for column := range first {
			m.header, names = append(m.header, header.Cell(column).Text), names.with(column, nil)
		}
		m.header[key] = cmp.Or(m.header[key], "asset")
		m.header = append(m.header, "date", "value")
		for column := first; column < end; column++ {
			m.pieces = append(m.pieces, names.with(column, &format.Cell{Text: []byte(header.Cells[column].Text)}).with(column, nil))
		}
		return m
	}
	return nil
}

// datesAcross returns the run of two or more dates that ends a row, or zeros. Plain numbers count if
// they move as years, months or days do.
func datesAcross(row *Row) (first, end int) {
	for end = len(row.Cells); end > 0 && row.Cells[end-1].Class == EmptyCell; {
		end--
	}
	var numbers []float64
	for first = end; first > 0 && row.Cells[first-1].Class == row.Cells[end-1].Class; first-- {
		numbers = append(numbers, row.Cells[first-1].number.Value)
	}
	if end-first < 2 || row.IsComment() {
		return 0, 0
	}
	numeric, areDates := numericDateOf(numbers, false, true)
	if class := row.Cells[first].Class; class == DateCell || class == NumberCell && areDates && numeric == dates.CalendarDigits && row.WholeNumbers() && lists.FirstRepeat(row.Texts()) == 0 {
		return first, end
	}
	return 0, 0
}

// namingColumn returns which of the leading columns names the assets, or -1 if they date the rows instead.
func namingColumn(header *Row, below []Row, leading int) int {
	key, best := -1, math.MaxInt
	for column := range leading {
		field, cell, rank := FieldOf(header.Cell(column).Text), below[0].Cell(column), math.MaxInt
		switch {
		case key < 0 && (cell.Class == DateCell || field.Role == DateField && cell.Class != WordCell):
			return -1
		case field.Role == AssetField && field.Rank <= symbolRank:
			rank = field.Rank
		case cell.Class == WordCell && dates.MonthNamed(Fold(cell.Text)) > 0 && len(below) > 1 && dates.MonthNamed(Fold(below[1].Cell(column).Text)) > 0:
			return -1 // months down and years across
		case cell.Class == WordCell:
			rank = nounRank
		case cell.Class == NumberCell && cell.whole() && (field.Role == AssetField || header.Cell(leading).Class == DateCell && header.Cell(column).Class != NumberCell):
			rank = LabelRank
		}
		if rank < best {
			key, best = column, rank
		}
	}
	return key
}
