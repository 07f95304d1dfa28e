package data

import (
	"math"
	"slices"
	"strings"
)

// A shape is where the table lies among the first rows of a file.
type shape struct {
	// above holds the rows before the table's first row of values: titles, then headers.
	above []headRow
	// sample holds the first rows of values.
	sample []headRow
	width  int
	// dateColumn is the first column of dates that are more than one number, or -1.
	dateColumn int
}

// findShape anchors on a row that is surely values, then looks upward for where they start.
func findShape(rows []headRow) (*shape, error) {
	s := &shape{}
	s.measure(rows)
	anchor := s.anchor(rows)
	if anchor < 0 {
		return nil, errNoRows
	}
	start, header := anchor, anchor-1
	for header >= 0 && (!s.isHeading(&rows[header]) || !s.isFull(&rows[header])) {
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
	s.above = rows[:start]
	for i, row := range rows[start:] {
		if start+i > anchor && s.isHeading(&row) && !row.isComment() {
			break
		}
		if i == 0 || !row.isComment() && !isSummary(row.firstFilled().text) {
			s.sample = append(s.sample, row)
		}
	}
	if len(s.sample) == 0 {
		return nil, errNoRows
	}
	return s, nil
}

// measure finds the usual width and date column of rows with numbers.
func (s *shape) measure(rows []headRow) {
	widths, dates := map[int]int{}, map[int]int{}
	s.dateColumn = -1
	numeric := 0
	hasNumbers := slices.ContainsFunc(rows, func(r headRow) bool { return r.count[numberCell] > 0 })
	for _, row := range rows {
		if row.isComment() || row.count[numberCell] == 0 && (hasNumbers || row.count[dateCell] == 0) {
			continue
		}
		numeric++
		if widths[len(row.cells)]++; widths[len(row.cells)] >= widths[s.width] {
			s.width = len(row.cells)
		}
		if column := slices.IndexFunc(row.cells, func(c headCell) bool { return c.class == dateCell }); column >= 0 {
			if dates[column]++; dates[column] > dates[s.dateColumn] {
				s.dateColumn = column
			}
		}
	}
	if 3*dates[s.dateColumn] < numeric {
		s.dateColumn = -1
	}
}

func (s *shape) anchor(rows []headRow) int {
	if s.dateColumn >= 0 {
		dated := func(r headRow) bool { return r.cell(s.dateColumn).class == dateCell && !r.isComment() }
		if i := slices.IndexFunc(rows, func(r headRow) bool { return dated(r) && r.count[numberCell] > 0 }); i >= 0 {
			return i
		}
		return slices.IndexFunc(rows, dated)
	}
	best := -1
	for i := range rows {
		row := &rows[i]
		isTitle := i+1 < len(rows) && s.isHeading(&rows[i+1]) && row.filled() < rows[i+1].filled()
		if row.count[numberCell] == 0 || len(row.cells) != s.width || row.isComment() || s.isHeading(row) || isTitle {
			continue
		}
		if best < 0 || row.count[wordCell] < rows[best].count[wordCell] {
			best = i
		}
	}
	return best
}

// isHeading reports a title or a header. Assets may have numbers for names.
func (s *shape) isHeading(row *headRow) bool {
	if row.cell(s.dateColumn).class == dateCell || row.count[wordCell] == 0 {
		return false
	}
	if row.count[numberCell] == 0 {
		return true
	}
	first := fieldOf(row.firstFilled().text)
	return row.wholeNumbers() && (first.role == dateField || first.role == assetField && first.rank <= symbolRank)
}

func (s *shape) isFull(row *headRow) bool {
	if s.width > 2 {
		return row.filled() >= 2 && (2*row.filled() >= s.width || len(row.cells) == s.width)
	}
	return row.filled() >= s.width || row.cell(1).class != emptyCell
}

// areNames reports two adjacent rows that could each be the assets' names, with no dates to tell by.
func areNames(upper, lower *headRow) bool {
	names := slices.Concat(upper.texts(), lower.texts())
	return lower.line == upper.line+1 && upper.filled() == lower.filled() && upper.count[wordCell] == upper.filled() &&
		!upper.isComment() && firstRepeat(names) == 0 &&
		!slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, " =`") || fieldOf(name).role != unknownField })
}

// isSubheading reports a row between header and values, such as yfinance's "Date,,," or a rule.
func (s *shape) isSubheading(row *headRow) bool {
	if row.count[numberCell] == 0 && strings.Trim(row.String(), "-=: ") == "" || row.isComment() {
		return true
	}
	return s.isHeading(row) && (s.dateColumn >= 0 || fieldOf(row.firstFilled().text).role == dateField)
}

// isHeaderlessValues reports a row of values above the anchor, where no row is plainly a header.
func (s *shape) isHeaderlessValues(row *headRow) bool {
	if row.cell(s.dateColumn).class == dateCell {
		return !row.isComment()
	}
	return !row.isComment() && row.count[numberCell] > 0 && (!row.wholeNumbers() || row.count[junkCell] > 0 || row.count[wordCell] == 0 && s.dateColumn < 0)
}

// isNumberedHeader reports that the first row names its columns 0, 1, 2 or by codes such as 7203.
func isNumberedHeader(rows []headRow) bool {
	if len(rows) < 2 || !rows[0].wholeNumbers() || rows[0].count[wordCell] > 0 {
		return false
	}
	var names, below []float64
	for i, c := range rows[0].cells {
		if c.class == numberCell {
			names, below = append(names, c.number.value), append(below, rows[1].cell(i).number.value)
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
	if counts && (names[0] == 0 && len(rows[0].cells) != 2 || names[0] <= 1 && (!rows[1].wholeNumbers() && len(names) > 2 || rows[0].cell(0).class == emptyCell)) {
		return true
	}
	return counts && names[0] == 0 && !(rows[1].cell(0).whole() && below[0] == 1) || codes && 2*far > len(names)
}

// header returns the position in above of the row that names the columns, or -1. Of several, such as
// names and units, it is the one that names the date column, or else the lowest without repeats.
func (s *shape) header() int {
	best, bestScore := -1, 0
	for i := len(s.above) - 1; i >= max(len(s.above)-8, 0); i-- {
		row := &s.above[i]
		if !s.isFull(row) || row.count[wordCell]+row.count[numberCell] == 0 || best >= 0 && len(row.cells) != len(s.above[best].cells) {
			continue
		}
		if row.isComment() && len(row.cells) != s.width {
			continue
		}
		names := row.texts()
		score := 1
		if repeat := firstRepeat(names); repeat == 0 && (best < 0 || len(names) >= s.above[best].filled()-1) {
			score = 2
		}
		if fieldOf(row.cell(max(s.dateColumn, 0)).text).role == dateField && (best < 0 || len(names) >= s.above[best].filled()) {
			score = 3
		}
		if score > bestScore && (best < 0 || row.line+len(s.above)-i > s.above[len(s.above)-1].line) {
			best, bestScore = i, score
		}
	}
	return best
}

// mark returns the decimal mark that the sample's numbers prove, if any.
func (s *shape) mark(separator byte) Decimal {
	var proofs, assumptions [3]int
	for _, row := range s.sample {
		for _, c := range row.cells {
			if c.class == numberCell {
				proofs[c.number.proves]++
				assumptions[c.number.assumes]++
			}
		}
	}
	switch {
	case proofs[Comma] > proofs[Point]:
		return Comma
	case proofs[Point] > 0, separator == ',' && assumptions[Comma] == 0:
		return Point
	}
	return AutoDecimal
}
