package layout

import (
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/cells"
)

// CheckEnd refuses a text that stops inside its last number. cell is that number as written, at a line
// of the table, and previous is the asset's value in the row before, or NaN.
func (p *Plan) CheckEnd(cell []byte, line int, value, previous float64) error {
	c := &p.Columns[len(p.Columns)-1]
	// Returns jump, and so do prices that a factor has yet to adjust.
	rows, least, most, padded, jumps := 0, math.MaxInt, 0, false, false
	for _, row := range p.Sample {
		if above := row.Cell(c.Index); above.Class == NumberCell && row.Line < line && above.number.Value != 0 {
			count := decimals(above.Text)
			rows, least, most = rows+1, min(least, count), max(most, count)
			padded, jumps = padded || strings.HasSuffix(above.Text, "0"), jumps || above.number.Value < 0
		}
	}
	jumps = jumps || p.Options.Kind >= Returns || p.Options.Kind == Relatives && value > 0 || slices.ContainsFunc(p.Values, func(c *Column) bool { return c.supports == FactorField })
	last, count := string(cell), decimals(string(cell))
	switch {
	case p.Options.IsWeights || last == "" || !strings.ContainsAny(last[len(last)-1:], "0123456789.,") || !strings.ContainsAny(last, "0123456789"):
		return nil
	case rows > 2 && least == most && (padded || count == 0) && (least > 1 || rows > 9) && count < least: // in a column of fixed decimals
	case rows > 2 && least > 9 && count < 6 && value != math.Trunc(value): // in a column of full precision
	case rows > 0 && least > 0 && !cells.IsDigit(last[len(last)-1]): // at the decimal mark
	case count == 0 && !jumps && 5*value < previous && previous >= 0.5 && (value > 0 || previous < 2): // in the whole part
	default:
		return nil
	}
	return CellPlace{line, c, last}.Errorf("ends the file without a line end, and seems cut short; download the file again, or end the line if it is whole")
}

// decimals counts the digits after a number's last point or comma.
func decimals(number string) int {
	_, fraction, _ := strings.Cut(strings.ReplaceAll(number[max(strings.LastIndexAny(number, ".,"), 0):], ",", "."), ".")
	return len(fraction) - len(strings.TrimLeft(fraction, "0123456789"))
}
