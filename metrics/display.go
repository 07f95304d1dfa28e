package metrics

import (
	"math"
	"strconv"
	"strings"
)

// A Display is a way of rounding a figure for people to read.
type Display int

// The displays. Each turns to scientific notation where it would grow long.
const (
	Wealth      Display = iota // 27.25
	Decimal                    // 2.22
	Percent                    // 15.9%
	Count                      // 412
	BasisPoints                // 47.3 bp
	Probability                // 0.032
	Money                      // 12.3 million
	Significant                // -0.002714
	Fine                       // 0.00169
)

// Undefined is how a figure that is not defined is displayed.
const Undefined = "-"

// Text rounds a figure.
func (d Display) Text(n Number) string {
	x := n.Float()
	switch {
	case math.IsNaN(x):
		return Undefined
	case !n.Fits():
		return scientific(n)
	case math.IsInf(x, 0) && d == BasisPoints:
		return ">500 bp"
	case math.IsInf(x, 0):
		return n.String()
	}
	switch d {
	case Wealth, Significant:
		return fourDigits(x)
	case Percent:
		if math.Abs(x) >= 100 {
			n.Multiply(100)
			return scientific(n) + "%"
		}
		return fixed(100*x, 1) + "%"
	case Money:
		return money(x)
	case Count:
		return strconv.FormatFloat(x, 'f', 0, 64)
	case BasisPoints:
		return fixed(1e4*x, 1) + " bp"
	case Probability:
		if x < 0.001 {
			return "<0.001"
		}
		return fixed(x, 3)
	case Fine:
		return fixed(x, 5)
	default:
		return fixed(x, 2)
	}
}

func money(x float64) string {
	digits, power := NumberOf(x).appendDigits(nil, 2)
	if power < 0 || power >= 15 {
		return scientific(NumberOf(x))
	}
	leading, _ := strconv.ParseFloat(string(digits)+"e"+strconv.FormatInt(power%3, 10), 64) // AppendFloat wrote it
	return strconv.FormatFloat(leading, 'f', -1, 64) + [...]string{"", " thousand", " million", " billion", " trillion"}[power/3]
}

func fourDigits(x float64) string {
	if x == 0 {
		return "0"
	}
	_, power := NumberOf(x).appendDigits(nil, 3)
	if power < -3 {
		return scientific(NumberOf(x))
	}
	return fixed(x, max(3-int(power), 0))
}

func fixed(x float64, decimals int) string {
	if math.Abs(x) >= 1e5 {
		return scientific(NumberOf(x))
	}
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func scientific(n Number) string {
	digits, power := n.appendDigits(nil, 2)
	return string(digits) + "e" + strconv.FormatInt(power, 10)
}
