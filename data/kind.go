package data

import (
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
)

// A Kind says what the numbers of a table are.
type Kind int

// The kinds, each with how it writes a rise from 100 to 102.
const (
	Auto       Kind = iota // inferred from the table
	Prices                 // 100, 102
	Relatives              // 1.02
	Returns                // 0.02
	Percent                // 2
	LogReturns             // 0.0198
)

var kindNames = []string{"auto", "prices", "relatives", "returns", "percent", "log-returns"}

// String returns the spelling that [ParseKind] reads.
func (k Kind) String() string { return kindNames[k] }

// ParseKind reads the name of a kind.
func ParseKind(name string) (Kind, error) { return lists.ParseChoice[Kind](name, kindNames) }

// ParseDateOrder reads dmy, mdy or ymd.
func ParseDateOrder(name string) (DateOrder, error) {
	return lists.ParseChoice[DateOrder](name, dates.OrderNames)
}

// A DateOrder is the order of day, month and year in dates such as 01/02/2020.
type DateOrder int

// The date orders.
const (
	AutoOrder DateOrder = iota
	DMY
	MDY
	YMD
)

// String returns the spelling that [ParseDateOrder] reads.
func (o DateOrder) String() string { return dates.OrderNames[o] }

// A Decimal is a decimal mark.
type Decimal int

// The decimal marks.
const (
	AutoDecimal Decimal = iota
	Point
	Comma
)

var decimalNames = []string{"auto", "point", "comma"}

// String returns the spelling that [ParseDecimal] reads.
func (d Decimal) String() string { return decimalNames[d] }

// ParseDecimal reads point or comma.
func ParseDecimal(name string) (Decimal, error) {
	return lists.ParseChoice[Decimal](name, decimalNames)
}
