package data

import (
	"errors"

	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
)

// A Kind says what the numbers of a table are. It prints as [ParseKind] reads it, and so do the other choices.
type Kind = layout.Kind

// The kinds, each with how it writes a rise from 100 to 102.
const (
	Auto       = layout.Auto       // inferred from the table
	Prices     = layout.Prices     // 100, 102
	Relatives  = layout.Relatives  // 1.02
	Returns    = layout.Returns    // 0.02
	Percent    = layout.Percent    // 2
	LogReturns = layout.LogReturns // 0.0198
)

// ParseKind reads the name of a kind.
func ParseKind(name string) (Kind, error) { return lists.ParseChoice[Kind](name, layout.KindNames) }

// A DateOrder is the order of day, month and year in dates such as 01/02/2020.
type DateOrder = dates.Order

// The date orders.
const (
	AutoOrder = dates.AutoOrder
	DMY       = dates.DMY
	MDY       = dates.MDY
	YMD       = dates.YMD
)

// ParseDateOrder reads dmy, mdy or ymd.
func ParseDateOrder(name string) (DateOrder, error) {
	return lists.ParseChoice[DateOrder](name, dates.OrderNames)
}

// A Decimal is a decimal mark.
type Decimal = cells.Decimal

// The decimal marks.
const (
	AutoDecimal = cells.AutoDecimal
	Point       = cells.Point
	Comma       = cells.Comma
)

// ParseDecimal reads point or comma.
func ParseDecimal(name string) (Decimal, error) {
	return lists.ParseChoice[Decimal](name, cells.DecimalNames)
}

// Dividends says whether a close lacks the dividends that stand beside it.
type Dividends = layout.Dividends

// AutoDividends leaves the question open unless the vendor is known. AddDividends reinvests the dividends, and
// IncludedDividends says that the close includes them already.
const (
	AutoDividends     = layout.AutoDividends
	AddDividends      = layout.AddDividends
	IncludedDividends = layout.IncludedDividends
)

// ParseDividends reads add or included.
func ParseDividends(name string) (Dividends, error) {
	return lists.ParseChoice[Dividends](name, layout.DividendsNames)
}

// ParseDelistingReturn reads a loss such as -30% or -0.3.
func ParseDelistingReturn(typed string) (float64, error) {
	n, err := new(cells.NumberParser).Parse([]byte(typed))
	if n.Percent {
		n.Value /= 100
	}
	if err != nil || !(n.Value >= -1 && n.Value <= 0) {
		return 0, errors.New("it must be from -100% to 0, such as -30%")
	}
	return n.Value, nil
}
