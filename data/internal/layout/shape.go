package layout

import (
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/lists"
)

// A Shape is where the table lies among the first rows of a file.
type Shape struct {
	// Above holds the rows before the table's first row of values: titles, then headers.
	Above []Row
	// Sample holds the first rows of values.
	Sample []Row
	// width is the usual number of cells, and filledWidth the most that leave out empty ones at the end.
	width, filledWidth int
	// dateColumn is the first column of dates that are more than one number, or -1.
	dateColumn int
}

// findShape anchors on a row that is surely values, then looks upward for where they start.
func findShape(rows []Row) (*Shape, error) {
	s := &Shape{}
	s.measure(rows)
	anchor := s.anchor(rows)
	if anchor < 0 {
		return nil, ErrNoRows
	}
	start, header := anchor, anchor-1
	for header >= 0 && (!s.isHeading(&rows[header]) || !s.IsFull(&rows[header])) {
		header--
	}
	switch {
	case header > 0 && s.dateColumn < 0 && areNames(&rows[header-1], &rows[header]):
		start = header // so that its words are reported, not taken for the header
	case header >= 0:
		start = header + 1
		for start < anchor && s.isSubheading(&rows[start]) {
			start++
		}
	case s.dateColumn < 0 && isNumberedHeader(rows[anchor:]):
		start++
	default:
		for start > 0 && s.isHeaderlessValues(&rows[start-1]) {
			start--
		}
	}
	s.Above = rows[:start]
	for i, row := range rows[start:] {
		if start+i > anchor && s.isHeading(&row) && !row.IsComment() {
			break
		}
		if i == 0 || !row.IsComment() && !IsSummary(row.FirstFilled().Text) {
			s.Sample = append(s.Sample, row)
		}
	}
	if len(s.Sample) == 0 {
		return nil, ErrNoRows
	}
	return s, nil
}

// measure finds the usual width and date column of rows with numbers.
func (s *Shape) measure(rows []Row) {
	widths, dates := map[int]int{}, map[int]int{}
	s.dateColumn = -1
	numeric := 0
	hasNumbers := slices.ContainsFunc(rows, func(r Row) bool { return r.Count[NumberCell] > 0 })
	for _, row := range rows {
		if row.IsComment() || row.Count[NumberCell] == 0 && (hasNumbers || row.Count[DateCell] == 0) {
			continue
		}
		numeric++
		for i, c := range row.Cells {
			if c.Class != EmptyCell {
				s.filledWidth = max(s.filledWidth, i+1)
			}
		}
		widths[len(row.Cells)]++
		if widths[len(row.Cells)] >= widths[s.width] {
			s.width = len(row.Cells)
		}
		if column := slices.IndexFunc(row.Cells, func(c Cell) bool { return c.Class == DateCell }); column >= 0 {
			dates[column]++
			if dates[column] > dates[s.dateColumn] {
				s.dateColumn = column
			}
		}
	}
	s.filledWidth = min(s.filledWidth, s.width)
	if 3*dates[s.dateColumn] < numeric {
		s.dateColumn = -1
	}
}

func (s *Shape) anchor(rows []Row) int {
	if s.dateColumn >= 0 {
		dated := func(r Row) bool { return r.Cell(s.dateColumn).Class == DateCell && !r.IsComment() }
		if i := slices.IndexFunc(rows, func(r Row) bool { return dated(r) && r.Count[NumberCell] > 0 }); i >= 0 {
			return i
		}
		return slices.IndexFunc(rows, dated)
	}
	best := -1
	for i := range rows {
		row := &rows[i]
		isTitle := i+1 < len(rows) && s.isHeading(&rows[i+1]) && row.Filled() < rows[i+1].Filled()
		if row.Count[NumberCell] == 0 || len(row.Cells) != s.width || row.IsComment() || s.isHeading(row) || isTitle {
			continue
		}
		if best < 0 || row.Count[WordCell] < rows[best].Count[WordCell] {
			best = i
		}
	}
	return best
}

// isHeading reports a title or a header. Assets may have numbers for names.
func (s *Shape) isHeading(row *Row) bool {
	if row.Cell(s.dateColumn).Class == DateCell || row.Count[WordCell] == 0 {
		return false
	}
	if row.Count[NumberCell] == 0 {
		return true
	}
	first := FieldOf(row.FirstFilled().Text)
	return row.WholeNumbers() && (first.isDate() || first.IsAsset() && (first <= SymbolField || s.dateColumn == 0))
}

// IsFull reports a row with enough cells to be a header.
func (s *Shape) IsFull(row *Row) bool {
	if s.filledWidth > 2 {
		return row.Filled() >= 2 && (2*row.Filled() >= s.width || len(row.Cells) == s.width)
	}
	return row.Filled() >= s.filledWidth || row.Cell(1).Class != EmptyCell
}

// areNames reports two adjacent rows that could each be the assets' names, with no dates to tell by.
func areNames(upper, lower *Row) bool {
	names := slices.Concat(upper.Texts(), lower.Texts())
	return lower.Line == upper.Line+1 && upper.Filled() == lower.Filled() && upper.Count[WordCell] == upper.Filled() &&
		!upper.IsComment() && lists.FirstRepeat(names) == 0 &&
		!slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, " =`") || FieldOf(name) != UnknownField })
}

// isSubheading reports a row between header and values, such as yfinance's "Date,,," or a rule.
func (s *Shape) isSubheading(row *Row) bool {
	if row.Count[NumberCell] == 0 && strings.Trim(row.String(), "-=: ") == "" || row.IsComment() {
		return true
	}
	return s.isHeading(row) && (s.dateColumn >= 0 || FieldOf(row.FirstFilled().Text).isDate())
}

// isHeaderlessValues reports a row of values above the anchor, where no row is plainly a header.
func (s *Shape) isHeaderlessValues(row *Row) bool {
	if row.Cell(s.dateColumn).Class == DateCell {
		return !row.IsComment()
	}
	return !row.IsComment() && row.Count[NumberCell] > 0 &&
		(!row.WholeNumbers() || row.Count[JunkCell] > 0 || row.Count[WordCell] == 0 && s.dateColumn < 0)
}

// isNumberedHeader reports that the first row names its columns 0, 1, 2 or by codes such as 7203.
func isNumberedHeader(rows []Row) bool {
	if len(rows) < 2 || !rows[0].WholeNumbers() || rows[0].Count[WordCell] > 0 {
		return false
	}
	var names, below []float64
	for i, c := range rows[0].Cells {
		if c.Class == NumberCell {
			names, below = append(names, c.number.Value), append(below, rows[1].Cell(i).number.Value)
		}
	}
	counts, codes, far := true, len(names) > 1, 0
	for i, name := range names {
		counts = counts && name == names[0]+float64(i)
		codes = codes && name >= 1000 && (i == 0 || name != names[i-1])
		if math.Abs(math.Log(math.Abs(below[i])/name)) > 1 {
			far++
		}
	}
	if counts && (names[0] == 0 && len(rows[0].Cells) != 2 ||
		names[0] <= 1 && (!rows[1].WholeNumbers() && len(names) > 2 || rows[0].Cell(0).Class == EmptyCell)) {
		return true
	}
	return counts && names[0] == 0 && !(rows[1].Cell(0).whole() && below[0] == 1) || codes && 2*far > len(names)
}

// header returns the position in above of the row that names the columns, or -1. Of several, such as
// names and units, it is the one that names the date column, or else the lowest without repeats.
func (s *Shape) header() int {
	best, bestScore := -1, 0
	for i := len(s.Above) - 1; i >= max(len(s.Above)-8, 0); i-- {
		row := &s.Above[i]
		if !s.IsFull(row) || row.Count[WordCell]+row.Count[NumberCell] == 0 || best >= 0 && len(row.Cells) != len(s.Above[best].Cells) {
			continue
		}
		if row.IsComment() && len(row.Cells) != s.width {
			continue
		}
		names := row.Texts()
		score := 1
		if repeat := lists.FirstRepeat(names); repeat == 0 && (best < 0 || len(names) >= s.Above[best].Filled()-1) {
			score = 2
		}
		if FieldOf(row.Cell(max(s.dateColumn, 0)).Text).isDate() && (best < 0 || len(names) >= s.Above[best].Filled()) {
			score = 3
		}
		if score > bestScore && (best < 0 || row.Line+len(s.Above)-i > s.Above[len(s.Above)-1].Line) {
			best, bestScore = i, score
		}
	}
	return best
}

// Mark returns the decimal mark that the sample's numbers prove, if any.
func (s *Shape) Mark(separator byte) cells.Decimal {
	var proofs, assumptions [3]int
	for _, row := range s.Sample {
		for _, c := range row.Cells {
			if c.Class == NumberCell {
				proofs[c.number.Proves]++
				assumptions[c.number.Assumes]++
			}
		}
	}
	switch {
	case proofs[cells.Comma] > proofs[cells.Point]:
		return cells.Comma
	case proofs[cells.Point] > 0, separator == ',' && assumptions[cells.Comma] == 0:
		return cells.Point
	}
	return cells.AutoDecimal
}
