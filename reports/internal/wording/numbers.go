// Package wording holds the numbers, phrases and sentences that several reports share.
package wording

import (
	"fmt"
	"math"
	"strconv"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/research"
)

// BasisPoints writes a fee in basis points, without the unit: 0.0007 is 7.
func BasisPoints(fee float64) string { return ShortDecimal(fee * 1e4) }

// ShortDecimal writes at most ten digits, which hides the rounding errors of a change of unit.
func ShortDecimal(x float64) string { return strconv.FormatFloat(x, 'g', 10, 64) }

// Figure writes a number as the tables do.
func Figure(display metrics.Display, x float64) string { return display.Text(metrics.NumberOf(x)) }

// Apart returns two different figures, with as many digits as it takes to tell them apart.
func Apart(display metrics.Display, a, b metrics.Number) (string, string) {
	first, second := display.Text(a), display.Text(b)
	for digits := 4; first == second && digits <= 17; digits++ {
		if !a.Fits() {
			return a.String(), b.String()
		}
		first, second = fmt.Sprintf("%#.*g", digits, a.Float()), fmt.Sprintf("%#.*g", digits, b.Float())
	}
	return first, second
}

// Figures returns two figures, whose texts are the same only if the figures are level.
func Figures(display metrics.Display, a, b float64) (string, string) {
	if math.IsNaN(a) || math.IsNaN(b) {
		return Figure(display, a), Figure(display, b)
	}
	if findings.Compare(a, b) == findings.Level {
		return Figure(display, a), Figure(display, a)
	}
	if display == metrics.Percent && Figure(display, a) == Figure(display, b) {
		first, second := Apart(metrics.Significant, metrics.NumberOf(100*a), metrics.NumberOf(100*b))
		return first + "%", second + "%"
	}
	return Apart(display, metrics.NumberOf(a), metrics.NumberOf(b))
}

// PValue writes a p-value with enough digits to tell it from the significance level.
func PValue(p float64) string {
	own, _ := Apart(metrics.Probability, metrics.NumberOf(p), metrics.NumberOf(research.Significance))
	return own
}

// Percent writes a fraction as a percentage, with the digits that were typed: 0.075 is 7.5%.
func Percent(x float64) string { return ShortDecimal(100*x) + "%" }
