package layout

import "slices"

// A Kind says what the numbers of a table are.
type Kind int

// The kinds, in the order of data.Kind.
const (
	Auto Kind = iota
	Prices
	Relatives
	Returns
	Percent
	LogReturns
)

// HintsAtReturns reports names that speak of returns, or many losses in the first rows, whichever
// assets were chosen.
func (l *Layout) HintsAtReturns() bool {
	named := 0
	for _, s := range l.Series {
		if namesReturns(s.Value.Name) {
			named++
		}
	}
	columns := l.Values
	if l.Name == Wide {
		columns = slices.Concat(columns, l.unchosen())
	}
	negative, values := 0, 0
	for _, c := range columns {
		values += c.count[NumberCell]
		for _, row := range l.Sample {
			if cell := row.Cell(c.Index); cell.Class == NumberCell && cell.number.Value < 0 {
				negative++
			}
		}
	}
	return 2*named >= len(l.Series) || AreReturns(negative, values)
}

func (l *Layout) unchosen() (columns []*Column) {
	for i := range l.Columns {
		if c := &l.Columns[i]; c.leftOut == notChosen && c.Field.Role == UnknownField {
			columns = append(columns, c)
		}
	}
	return columns
}

// AreReturns reports more negative values than a slip or two would explain.
func AreReturns(negative, values int) bool { return negative > 1 && 5*negative > values }
