package sidelist

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/layout"
)

// Numbers returns the cells of some columns in each row: a number with a decimal point and no grouping, then the
// unit "bp" or "%" if the cell or its heading has one. A missing value is empty.
func (l *List) Numbers(columns ...*layout.Column) ([][]string, error) {
	parser := cells.NumberParser{Mark: cmp.Or(l.options.Decimal, l.provenMark(columns))}
	numbers := make([][]string, len(l.Rows))
	for i, row := range l.Rows {
		numbers[i] = make([]string, len(columns))
		for k, c := range columns {
			if row.Cell(c.Index).Class <= layout.MissingCell {
				continue
			}
			cell := l.Cell(&row, c)
			digits, unit := cutBasisPoints(cell.Text)
			n, err := parser.Parse(digits)
			switch {
			case errors.Is(err, cells.ErrOtherMark):
				return nil, cell.Errorf("%w", err)
			case err != nil || math.IsNaN(n.Value) || n.Percent && unit != "":
				return nil, cell.Errorf("is not a number; correct the cell, or start a header with \"asset\"")
			case isMoney(cell.Text):
				return nil, cell.Errorf("is an amount of money; give a rate, a share or a number of shares")
			case n.Assumes != cells.AutoDecimal:
				return nil, cell.Errorf("%w", cells.ErrOpenMark)
			case n.Percent:
				unit = "%"
			}
			numbers[i][k] = string(parser.Plain) + cmp.Or(unit, UnitOf(c.Name))
		}
	}
	return numbers, nil
}

// provenMark returns the decimal mark that the numbers in some columns show, if they do.
func (l *List) provenMark(columns []*layout.Column) cells.Decimal {
	var numbers layout.Shape
	for _, row := range l.Rows {
		for _, c := range columns {
			if c.Index >= 0 && c.Index < len(row.Raw) && row.Raw[c.Index].IsNumber {
				return cells.Point
			}
			digits, _ := cutBasisPoints(row.Cell(c.Index).Text)
			numbers.Sample = append(numbers.Sample, layout.Classify([]format.Cell{{Text: digits}}, row.Line))
		}
	}
	return numbers.Mark(l.separator)
}

// UnitOf returns the unit that a heading gives: "bp", "%" or none.
func UnitOf(heading string) string {
	switch {
	case layout.HasWord(heading, "bp", "bps") || strings.Contains(layout.Fold(heading), "basis point"):
		return "bp"
	case layout.HasWord(heading, "%", "pct", "percent"):
		return "%"
	}
	return ""
}

func cutBasisPoints(text string) (number []byte, unit string) {
	end := len(strings.TrimRight(text, "sS")) - 2
	if end > 0 && strings.EqualFold(text[end:end+2], "bp") {
		return cells.Trim([]byte(text[:end])), "bp"
	}
	return []byte(text), ""
}

// isMoney reports text with a currency's sign or code in it.
func isMoney(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Sc) })
	return slices.ContainsFunc(words, cells.IsCurrency)
}
