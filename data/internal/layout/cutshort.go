package layout

import (
	"math"
	"slices"
	"strings"
)

// CheckEnd refuses a text that stops inside its last number: at the decimal mark, or so early that a price falls
// to a fifth. cell is that number as written, at a line of the table, and previous is the asset's value in the
// row before, or NaN.
func (p *Plan) CheckEnd(cell string, line int, value, previous float64) error {
	c := &p.Columns[len(p.Columns)-1]
	// Returns jump, and so do prices that a factor has yet to adjust.
	jumps := p.Options.Kind >= Returns || p.Options.Kind == Relatives && value > 0 ||
		slices.ContainsFunc(p.numbers(c.Index), func(above float64) bool { return above < 0 }) ||
		slices.ContainsFunc(p.Values, func(c *Column) bool { return c.Purpose == ForAdjusting && !c.IsCurrency() })
	isWhole := strings.Trim(cell, "0123456789") == ""
	lostDigits := isWhole && !jumps && 5*value < previous && previous >= 0.5 && (value > 0 || previous < 2)
	endsAtMark := len(cell) > 1 && strings.ContainsAny(cell[len(cell)-1:], ".,") && !math.IsNaN(value)
	if p.Options.IsTyped || c.Purpose != ForValue || !lostDigits && !endsAtMark {
		return nil
	}
	return CellPlace{line, c, cell}.Errorf(
		"ends the file without a line end, and seems cut short; download the file again, or end the line if it is whole")
}
