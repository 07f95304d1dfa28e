package layout

import (
	"slices"
	"strconv"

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
	// Where holds conditions of the form COLUMN=VALUE, and Missing the texts that mean no value.
	Where, Missing []string
	DateOrder      dates.Order
	Decimal        cells.Decimal
	KeepPrices     bool
	// IsWeights marks a row of weights per date, which has no other shape and may well drop to 0.
	IsWeights bool
	Volumes   Volumes
	Wanted    *Selection
	Window    dates.Window
	// Observe, unless it is nil, is told what became of a file's columns, even if the file is refused.
	Observe func(path, layout string, columns []Use)
}

// The keywords, which yield to a column of exactly that name.
const (
	allColumns = "all"  // for Column: every column of numbers is an asset
	noColumn   = "none" // for DateColumn and AssetColumn
)

func (p *Plan) says(given, keyword string) bool {
	return given == keyword && !slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Name == keyword })
}

// findColumn finds the column that a user means: by its name, then loosely, then by its number.
func findColumn(columns []*Column, name string) *Column {
	for _, matches := range []func(*Column) bool{
		func(c *Column) bool { return c.Name == name },
		func(c *Column) bool { return Fold(c.Name) == Fold(name) },
		func(c *Column) bool { return Letters(name) != "" && Letters(c.Name) == Letters(name) },
		func(c *Column) bool { return strconv.Itoa(c.Index+1) == name },
	} {
		if i := slices.IndexFunc(columns, matches); i >= 0 {
			return columns[i]
		}
	}
	return nil
}

// namedColumn is findColumn for the option of a field, which is wrong if there is no such column.
func namedColumn(field string, columns []*Column, name string) (*Column, error) {
	if c := findColumn(columns, name); c != nil {
		return c, nil
	}
	return nil, option.Invalid(field, "{"+field+"}: %s is not a column to choose; choose from %s", text.Quote(name), text.List(Labels(columns)))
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
