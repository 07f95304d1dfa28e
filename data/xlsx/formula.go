package xlsx

import (
	"maps"
	"slices"

	"example.com/backtest/data/format"
)

// formulas records which of a column's formulas lack a result. A program that cannot calculate leaves
// the result out, or stores 0 and marks the workbook to be calculated when it is opened.
type formulas struct {
	blank, zero []int // lines
	// hasResults shows that the writer stored results, so that a 0 is one too.
	hasResults bool
}

// isCalculated notes the formula of the cell just read, and reports that it plainly has a result.
func (r *reader) isCalculated(column int, value string, isBlank bool) bool {
	if !isBlank && !r.recalculates {
		return true
	}
	f := r.formulas[column]
	if f == nil {
		f = new(formulas)
		r.formulas[column] = f
	}
	switch {
	case isBlank:
		f.blank = append(f.blank, r.ahead)
		return false
	case value == "0":
		f.zero = append(f.zero, r.ahead)
	case value != "":
		f.hasResults = true
	}
	return f.hasResults || value == ""
}

func (r *reader) checkFormulas(isUsed func(column int) bool, first, last int) error {
	for _, column := range slices.Sorted(maps.Keys(r.formulas)) {
		f := r.formulas[column]
		lines := f.blank
		if !f.hasResults {
			lines = slices.Concat(lines, f.zero)
		}
		i := slices.IndexFunc(lines, func(line int) bool { return line >= first && line <= last })
		if i >= 0 && isUsed(column) {
			return format.Refuse("cell %s has a formula that was never calculated; "+
				"open the workbook in a spreadsheet program, recalculate and save it",
				cellName(column, lines[i]))
		}
	}
	return nil
}
