package layout

import (
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// Options are what the user has said about a file.
type Options struct {
	Source source.Options
	Kind   Kind
	// Column, DateColumn and AssetColumn each hold a column's name, its number from 1, or a keyword.
	Column, DateColumn, AssetColumn string
	// IndexColumns counts the first columns that name the rows, and hold no values.
	IndexColumns int
	// Where holds conditions of the form COLUMN=VALUE, and Missing the texts that mean no value.
	Where, Missing []string
	DateOrder      dates.Order
	Decimal        cells.Decimal
	Dividends      Dividends
	// DelistingReturn is the return assumed for a delisting for cause that has no return, or nil.
	DelistingReturn *float64
	// Traded is a formula for the money traded.
	Traded                  string
	KeepPrices, KeepVolumes bool
	// IsTyped marks a file with a row of weights or rates per date. No other layout is tried for it, and a value that
	// drops to 0 is not suspicious.
	IsTyped bool
	Wanted  *Selection
	Window  dates.Window
	// Observe, unless it is nil, is told what became of the columns of a file or its parts, even if it is refused.
	Observe func(paths []string, layout string, columns []Use)
}

// The keywords, which yield to a column of exactly that name.
const (
	allColumns = "all"  // for Column: every column of numbers is an asset
	noColumn   = "none" // for DateColumn and AssetColumn
)

func (p *Plan) says(given, keyword string) bool {
	return given == keyword && !slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Name == keyword })
}

// findHeading finds a column by its heading: as it is spelt, in any letter case, or, without digits, by its letters alone.
func findHeading(columns []*Column, name string) *Column {
	for k, reduce := range []func(string) string{strings.TrimSpace, Fold, Letters} {
		i := slices.IndexFunc(columns, func(c *Column) bool { return reduce(c.Name) == reduce(name) })
		if i >= 0 && reduce(name) != "" && (k < 2 || !strings.ContainsAny(name, "0123456789")) {
			return columns[i]
		}
	}
	return nil
}

// findColumn finds the column that a user means: by its heading, or else by its number.
func findColumn(columns []*Column, name string) *Column {
	c := findHeading(columns, name)
	if i := slices.IndexFunc(columns, func(c *Column) bool { return strconv.Itoa(c.Index+1) == name }); c == nil && i >= 0 {
		return columns[i]
	}
	return c
}

// NamedColumn is findColumn for the option of a field, which is wrong if there is no such column.
func NamedColumn(field string, columns []*Column, name string) (*Column, error) {
	if c := findColumn(columns, name); c != nil {
		return c, nil
	}
	return nil, option.Invalid(field, "{"+field+"}: %s is not a column to choose; choose from %s",
		text.Quote(name), text.List(Labels(columns)))
}

func whichColumn(columns []*Column) error {
	if numeric := slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return c.count[NumberCell] == 0 }); len(numeric) > 0 {
		columns = numeric
	}
	return option.Errorf("cannot tell which column holds the values; give {Column} with one of %s", text.List(Labels(columns)))
}

// whichColumnOrAll is whichColumn where the columns could also be an asset each.
func whichColumnOrAll(columns []*Column) error {
	return option.Errorf("%w, or {Column} all if each column is an asset", whichColumn(columns))
}
