// Package layout holds the rules that tell, from the first rows of a file, what each column is.
package layout

import (
	"fmt"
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
	Source    source.Options
	Kind      Kind
	Column    string
	DateOrder dates.Order
	Decimal   cells.Decimal
	// DecimalIsHint lets a side file have another decimal mark than the data.
	DecimalIsHint bool
	KeepPrices    bool
	Wanted        *Selection
	Volumes       Volumes
}

// The names of the layouts.
const (
	Wide    = "wide table"
	Long    = "long table"
	Grouped = "table of fields by asset"
	Single  = "table of one asset"
)

// A Layout says where a table keeps each asset's values.
type Layout struct {
	*Plan
	Name string
	// Series has an entry per asset. A long table has one entry, named for the case that it holds one asset.
	Series    []series
	Delisting *Column
	Label     *Column
	// Splits and Dividends hold factors that adjust the prices, or are nil.
	Splits, Dividends *Column
	// GuessedAsset means that the asset column of a long table may be a mere remark.
	GuessedAsset bool
	// Kind is what the names of the columns, or the title, say that the values are.
	Kind  Kind
	Notes []string

	Options   *Options
	Wanted    *Selection
	fileAsset string // the name of the asset, if the file holds just one
}

// A series is one asset's column, and the column that stands in if that one is mostly empty.
type series struct {
	Asset           string
	Value, Fallback *Column
	// Fields are all the asset's columns, in a table of fields by asset.
	Fields   []*Column
	Turnover Turnover
}

// Find tries the layouts from the most to the least particular.
func Find(p *Plan, o *Options, fileAsset string) (*Layout, error) {
	l := &Layout{Plan: p, Options: o, Wanted: o.Wanted, fileAsset: fileAsset}
	if err := l.checkOrientation(); err != nil {
		return nil, err
	}
	has := func(f Field) bool { return slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Field == f }) }
	p.IsCRSP = has(Field{AssetField, permanentRank}) || has(Field{ValueField, returnRank}) && has(Field{ValueField, CrspPriceRank}) ||
		slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Field.Role == DelistingField })
	for _, try := range []func() (bool, error){l.long, l.grouped, l.single, l.wide} {
		if found, err := try(); err != nil {
			return nil, err
		} else if found {
			break
		}
	}
	if o.Volumes != NoVolumes {
		l.useVolumes()
	}
	p.Seal()
	if slices.ContainsFunc(p.Above, func(r Row) bool { return strings.Contains(r.String(), "-99.99") }) {
		l.Kind = Percent // Kenneth French's files say so by their code for a missing value
	}
	return l, nil
}

func (l *Layout) checkOrientation() error {
	for _, row := range l.Above {
		if l.dateColumn < 0 && row.Count[DateCell] > 1 && 2*row.Count[DateCell] >= max(len(row.Cells), l.width) {
			return fmt.Errorf("line %d has the dates across the top; transpose the table to a row per date", row.Line)
		}
	}
	return nil
}

// areFields reports columns that describe one asset, as opposed to assets with names such as LOW.
func areFields(columns []*Column) bool {
	known, tickers, hasValue, hasClose := 0, true, false, false
	for _, c := range columns {
		if c.Field.Role < ValueField || c.Field == (Field{ValueField, vagueRank}) && len(columns) > 1 {
			continue
		}
		known, tickers = known+1, tickers && looksLikeTicker(c.Name)
		hasValue = hasValue || c.Field.Role == ValueField
		hasClose = hasClose || c.Field.Role == ValueField && c.Field.Rank <= closeRank
	}
	switch {
	case hasClose:
		return known > 1 || len(columns) < 8
	case known == len(columns):
		return known > 2 || !tickers
	}
	return !tickers && 4*known >= len(columns) && (known > 2 || known > 1 && hasValue)
}

// chooseValue picks the value among the fields of one asset. It has no column if none is plainly it.
func (l *Layout) chooseValue(columns []*Column) (series, error) {
	if name := l.Options.Column; name != "" {
		return series{Value: findColumn(columns, name)}, l.checkNamedColumn(columns)
	}
	preferReturns := l.IsCRSP
	if kind := l.Options.Kind; kind != Auto {
		preferReturns = kind >= Returns
	}
	order := func(c *Column) int {
		if rank := c.Field.Rank; preferReturns && rank >= returnRank && rank < vagueRank || rank == percentRank && l.Options.Kind == Auto {
			return rank - vagueRank
		}
		return c.Field.Rank
	}
	values := slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool {
		return c.Field.Role != ValueField || c.IsText() && !preferReturns
	})
	slices.SortStableFunc(values, func(a, b *Column) int { return order(a) - order(b) })
	switch {
	case len(values) == 0:
		return series{}, nil
	case len(values) > 1 && values[0].Field == values[1].Field:
		return series{}, whichColumn(values)
	case len(values) > 1 && values[0].Field.Rank == AdjustedRank && values[1].Field.Rank <= priceRank:
		return series{Value: values[0], Fallback: values[1]}, nil
	}
	return series{Value: values[0]}, nil
}

// findColumn finds the column that --column means: by its name, then loosely, then by its number.
func findColumn(columns []*Column, name string) *Column {
	for _, matches := range []func(*Column) bool{
		func(c *Column) bool { return c.Name == name },
		func(c *Column) bool { return strings.EqualFold(c.Name, name) },
		func(c *Column) bool { return Letters(name) != "" && Letters(c.Name) == Letters(name) },
		func(c *Column) bool { return strconv.Itoa(c.Index+1) == name },
	} {
		if i := slices.IndexFunc(columns, matches); i >= 0 {
			return columns[i]
		}
	}
	return nil
}

func (l *Layout) checkNamedColumn(columns []*Column) error {
	if findColumn(columns, l.Options.Column) != nil {
		return nil
	}
	return option.Invalid("Column", "{Column}: %s is not a column of values; choose from %s", text.Quote(l.Options.Column), text.List(Labels(columns)))
}

func whichColumn(columns []*Column) error {
	return OpenColumnError{option.Errorf("cannot tell which column holds the values; give {Column} with one of %s", text.List(Labels(columns)))}
}

// use adds an asset's columns to the plan.
func (l *Layout) use(name string, s series) {
	l.Name, l.Series = name, append(l.Series, s)
	l.Take(s.Value)
	l.Take(s.Fallback)
	if name == Wide || s.Value.Field.Role != ValueField {
		return
	}
	switch rank := s.Value.Field.Rank; {
	case rank <= CrspPriceRank:
		if l.Kind = Prices; rank != AdjustedRank && name != Grouped {
			l.takeFactors()
		}
	case rank == percentRank:
		l.Kind = Percent
	case rank == logReturnRank:
		l.Kind = LogReturns
	case rank < logReturnRank && l.IsCRSP:
		l.Kind = Returns
	}
	if rank := s.Value.Field.Rank; rank < logReturnRank && name != Grouped {
		l.takeDelisting(s.Value)
	}
}

// HintsAtReturns reports names that speak of returns, or many losses in the first rows, whichever
// assets were chosen.
func (l *Layout) HintsAtReturns() bool {
	named := 0
	for _, s := range l.Series {
		if namesReturns(s.Value.Name) {
			named++
		}
	}
	columns := l.Values
	if l.Name == Wide {
		columns = slices.Concat(columns, slices.DeleteFunc(l.free(), func(c *Column) bool { return c.Field.Role != UnknownField }))
	}
	negative, values := 0, 0
	for _, c := range columns {
		values += c.count[NumberCell]
		for _, row := range l.Sample {
			if cell := row.Cell(c.Index); cell.Class == NumberCell && cell.number.Value < 0 {
				negative++
			}
		}
	}
	return 2*named >= len(l.Series) || AreReturns(negative, values)
}

// AreReturns reports more negative values than a slip or two would explain.
func AreReturns(negative, values int) bool { return negative > 1 && 5*negative > values }

// Prefer returns the adjusted close, unless it has under half the values of the close.
func (s series) Prefer(values, fallbacks int) *Column {
	if 2*values < fallbacks {
		return s.Fallback
	}
	return s.Value
}

// An OpenColumnError means that a file leaves open which column holds the values.
type OpenColumnError struct{ error }

func (e OpenColumnError) Unwrap() error { return e.error }
