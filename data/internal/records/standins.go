package records

import (
	"math"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/limits"
)

// checkUsedCells refuses cells that only stand in for values, where the table uses them.
func (r *Records) checkUsedCells(sheet *format.Sheet) error {
	first, last := r.Line(0), r.Line(r.Len()-1)
	if r.HeaderRow >= 0 {
		first = r.Above[r.HeaderRow].Line
	}
	for i := range r.Columns {
		if err := sheet.Check(i, first, last); err != nil && r.Columns[i].Role != layout.SkipRole {
			return err
		}
	}
	return nil
}

// checkAllCells is for a sheet that was reshaped, or could not be read, for which any cell may be why.
func checkAllCells(sheet *format.Sheet) error {
	for i := range limits.MaxColumns {
		if err := sheet.Check(i, 0, math.MaxInt32); err != nil {
			return err
		}
	}
	return nil
}
