package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The names of the layouts.
const (
	wideLayout    = "wide table"
	longLayout    = "long table"
	groupedLayout = "table of fields by asset"
	singleLayout  = "table of one asset"
)

// A layout says where a table keeps each asset's values.
type layout struct {
	*plan
	name string
	// series has an entry per asset. A long table has one entry, named for the case that it holds one asset.
	series    []series
	delisting *column
	label     *column
	// splits and dividends hold factors that adjust the prices, or are nil.
	splits, dividends *column
	// guessedAsset means that the asset column of a long table may be a mere remark.
	guessedAsset bool
	// kind is what the names of the columns, or the title, say that the values are.
	kind  Kind
	notes []string

	options   *Options
	wanted    *selection
	fileAsset string // the name of the asset, if the file holds just one
}

// A series is one asset's column, and the column that stands in if that one is mostly empty.
type series struct {
	asset           string
	value, fallback *column
}

// findLayout tries the layouts from the most to the least particular.
func findLayout(p *plan, o *Options, wanted *selection, fileAsset string) (*layout, error) {
	l := &layout{plan: p, options: o, wanted: wanted, fileAsset: fileAsset}
	if err := l.checkOrientation(); err != nil {
		return nil, err
	}
	has := func(f field) bool { return slices.ContainsFunc(p.columns, func(c column) bool { return c.field == f }) }
	p.isCRSP = has(field{assetField, permanentRank}) || has(field{valueField, returnRank}) && has(field{valueField, crspPriceRank}) ||
		slices.ContainsFunc(p.columns, func(c column) bool { return c.field.role == delistingField })
	for _, try := range []func() (bool, error){l.long, l.grouped, l.single, l.wide} {
		if found, err := try(); err != nil {
			return nil, err
		} else if found {
			break
		}
	}
	p.seal()
	if slices.ContainsFunc(p.above, func(r headRow) bool { return strings.Contains(r.String(), "-99.99") }) {
		l.kind = Percent // Kenneth French's files say so by their code for a missing value
	}
	return l, nil
}

func (l *layout) checkOrientation() error {
	for _, row := range l.above {
		if l.dateColumn < 0 && row.count[dateCell] > 1 && 2*row.count[dateCell] >= max(len(row.cells), l.width) {
			return fmt.Errorf("line %d has the dates across the top; transpose the table to a row per date", row.line)
		}
	}
	return nil
}

// areFields reports columns that describe one asset, as opposed to assets with names such as LOW.
func areFields(columns []*column) bool {
	known, tickers, hasValue, hasClose := 0, true, false, false
	for _, c := range columns {
		if c.field.role < valueField || c.field == (field{valueField, vagueRank}) && len(columns) > 1 {
			continue
		}
		known, tickers = known+1, tickers && looksLikeTicker(c.name)
		hasValue = hasValue || c.field.role == valueField
		hasClose = hasClose || c.field.role == valueField && c.field.rank <= closeRank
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
func (l *layout) chooseValue(columns []*column) (series, error) {
	if name := l.options.Column; name != "" {
		return series{value: findColumn(columns, name)}, l.checkNamedColumn(columns)
	}
	preferReturns := l.isCRSP
	if kind := l.options.Kind; kind != Auto {
		preferReturns = kind >= Returns
	}
	order := func(c *column) int {
		if rank := c.field.rank; preferReturns && rank >= returnRank && rank < vagueRank || rank == percentRank && l.options.Kind == Auto {
			return rank - vagueRank
		}
		return c.field.rank
	}
	values := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool {
		return c.field.role != valueField || c.isText() && !preferReturns
	})
	slices.SortStableFunc(values, func(a, b *column) int { return order(a) - order(b) })
	switch {
	case len(values) == 0:
		return series{}, nil
	case len(values) > 1 && values[0].field == values[1].field:
		return series{}, whichColumn(values)
	case len(values) > 1 && values[0].field.rank == adjustedRank && values[1].field.rank <= priceRank:
		return series{value: values[0], fallback: values[1]}, nil
	}
	return series{value: values[0]}, nil
}

// findColumn finds the column that --column means: by its name, then loosely, then by its number.
func findColumn(columns []*column, name string) *column {
	for _, matches := range []func(*column) bool{
		func(c *column) bool { return c.name == name },
		func(c *column) bool { return strings.EqualFold(c.name, name) },
		func(c *column) bool { return letters(name) != "" && letters(c.name) == letters(name) },
		func(c *column) bool { return strconv.Itoa(c.index+1) == name },
	} {
		if i := slices.IndexFunc(columns, matches); i >= 0 {
			return columns[i]
		}
	}
	return nil
}

func (l *layout) checkNamedColumn(columns []*column) error {
	if findColumn(columns, l.options.Column) != nil {
		return nil
	}
	return optionErrorf("--column", "%s is not a column of values; choose from %s", quote(l.options.Column), listed(labels(columns)))
}

func whichColumn(columns []*column) error {
	return openColumnError{fmt.Errorf("cannot tell which column holds the values; give --column with one of %s", listed(labels(columns)))}
}

// use adds an asset's columns to the plan.
func (l *layout) use(name string, s series) {
	l.name, l.series = name, append(l.series, s)
	l.take(s.value)
	l.take(s.fallback)
	if name == wideLayout || s.value.field.role != valueField {
		return
	}
	switch rank := s.value.field.rank; {
	case rank <= crspPriceRank:
		if l.kind = Prices; rank != adjustedRank && name != groupedLayout {
			l.takeFactors()
		}
	case rank == percentRank:
		l.kind = Percent
	case rank == logReturnRank:
		l.kind = LogReturns
	case rank < logReturnRank && l.isCRSP:
		l.kind = Returns
	}
	if rank := s.value.field.rank; rank < logReturnRank && name != groupedLayout {
		l.takeDelisting(s.value)
	}
}
