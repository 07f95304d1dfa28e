// Package layout holds the rules that tell, from the first rows of a file, what each column is.
package layout

import (
	"slices"
	"strings"

	"example.com/backtest/data/internal/source"
)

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
	Series []series
	// Label names an asset whose key is a permanent code. Identifier, such as an ISIN, outlasts a key that is not.
	Label, Identifier *Column
	// These columns support the value, or are nil. Splits and Dividends hold factors that adjust a price,
	// and Unit the number of shares that it is for.
	Delisting, Splits, Dividends, Unit, Currency *Column
	// GuessedAsset means that the asset column of a long table may be a mere remark.
	GuessedAsset bool
	// Kind is what the names of the columns, or the title, say that the values are.
	Kind Kind
	// IsFrench marks a table as Kenneth French writes them.
	IsFrench bool
	Notes    []string

	Wanted    *Selection
	fileAsset string // the name of the asset, if the file holds just one
}

// A series is one asset's columns.
type series struct {
	Asset string
	// Fallback stands in if Value is mostly empty.
	Value, Fallback *Column
	// Fields are all the asset's columns, in a table of fields by asset.
	Fields   []*Column
	Turnover Turnover
}

// Find tries the layouts from the most to the least particular.
func Find(p *Plan, path string) (*Layout, error) {
	l := &Layout{Plan: p, Wanted: p.Options.Wanted, fileAsset: source.AssetOfFile(path)}
	defer l.report(path)
	p.IsCRSP = p.hasCRSPNames()
	if err := l.checkUndated(); err != nil {
		return nil, err
	}
	withoutKeys := func() (bool, error) { l.leaveOutKeys(nil); return false, nil }
	tries := []func() (bool, error){l.long, withoutKeys, l.grouped, l.single, l.wide}
	if l.takesAll() && p.melt == nil {
		tries = []func() (bool, error){withoutKeys, l.wide}
	}
	for _, try := range tries {
		if found, err := try(); err != nil {
			return nil, err
		} else if found {
			break
		}
	}
	l.findVendor()
	if p.Options.Volumes != NoVolumes {
		l.useVolumes()
	}
	p.Seal()
	l.account()
	return l, nil
}

// Title names the layout as the file has it.
func (l *Layout) Title() string {
	if l.melt != nil {
		return l.melt.name
	}
	return l.Name
}

// InFileOrder reports a long table whose assets keep the order that the file gives them.
func (l *Layout) InFileOrder() bool { return l.melt != nil }

func (l *Layout) takesAll() bool { return l.says(l.Options.Column, allColumns) }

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
	if name := l.Options.Column; name != "" && !l.takesAll() {
		value, err := namedColumn("Column", columns, name)
		return series{Value: value}, err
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
	if rivals := l.rivalsOf(values[0], columns); len(rivals) > 0 {
		return series{}, whichColumn(append(values[:1], rivals...))
	}
	return series{Value: values[0]}, nil
}

// rivalsOf returns the unknown fields that may be the value as well: a repeat of its heading, or a price
// that moves with it and says that it is adjusted.
func (l *Layout) rivalsOf(value *Column, columns []*Column) []*Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool {
		isRepeat := strings.HasPrefix(c.Name, value.Name+".") && stem(c.Name) == value.Name
		isRaw := value.Field.Rank > AdjustedRank && value.Field.Rank <= CrspPriceRank
		return c.Field.Role != UnknownField || !isRepeat && !(isRaw && saysAdjusted(c.Name) && l.movementOf(c).follows(l.movementOf(value), 1, 0.25))
	})
}

// use adds an asset's columns to the plan.
func (l *Layout) use(name string, s series) {
	l.Name, l.Series = name, append(l.Series, s)
	for _, c := range []*Column{s.Value, s.Fallback} {
		if l.Take(c) != nil && name != Long && name != Single {
			c.asset = s.Asset
		}
	}
	if name == Wide || s.Value.Field.Role != ValueField {
		return
	}
	switch rank := s.Value.Field.Rank; {
	case rank <= CrspPriceRank:
		if l.Kind = Prices; name != Grouped {
			l.takeFactors(rank == AdjustedRank)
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

// Prefer returns the adjusted close, unless it has under half the values of the close.
func (s series) Prefer(values, fallbacks int) *Column {
	if 2*values < fallbacks {
		return s.Fallback
	}
	return s.Value
}
