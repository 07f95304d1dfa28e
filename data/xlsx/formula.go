package xlsx

import (
	"slices"

	"example.com/backtest/data/format"
)

// formulas records which of a column's formulas lack a result. A program that cannot calculate leaves
// the result out, or stores 0 and marks the workbook to be calculated when it is opened.
type formulas struct {
	blank, zero []int32 // lines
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
		f.blank = append(f.blank, int32(r.ahead))
		return false
	case value == "0":
		f.zero = append(f.zero, int32(r.ahead))
	case value != "":
		f.hasResults = true
	}
	return f.hasResults || value == ""
}

func (r *reader) checkFormulas(column, first, last int) error {
	f := r.formulas[column]
	if f == nil {
		return nil
	}
	lines := f.blank
	if !f.hasResults {
		lines = slices.Concat(lines, f.zero)
		slices.Sort(lines)
	}
	if i, _ := slices.BinarySearch(lines, int32(first)); i < len(lines) && int(lines[i]) <= last {
		return format.Refuse("cell %s has a formula that was never calculated; open the workbook in a spreadsheet program, recalculate and save it",
			cellName(column, int(lines[i])))
	}
	return nil
}
