// Package layout tells what each column of a file is. Its headings, its format's metadata and the options decide.
// The first rows show which columns hold text, dates or numbers; what the numbers are matters only where headings lack.
package layout

import (
	"cmp"
	"slices"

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
	Series []Series
	// Label names an asset whose key is a permanent code. Identifier, such as an ISIN, outlasts a key that is not.
	Label, Identifier *Column
	// GuessedAsset means that the asset column of a long table may be a mere remark.
	GuessedAsset bool
	// Kind is what the names of the columns, or the title, say that the values are.
	Kind  Kind
	Notes []string

	Wanted    *Selection
	paths     []string
	fileAsset string // the name of the asset, if the file holds just one
}

// Find tries the layouts from the most to the least particular.
func Find(p *Plan, paths []string) (*Layout, error) {
	l := &Layout{Plan: p, Wanted: p.Options.Wanted, paths: paths, fileAsset: source.AssetOfFile(paths[0])}
	defer l.report()
	p.Vendor = p.vendorOf(p.all())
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
	l.settleVendor()
	p.DividesPercents = !slices.Contains([]Kind{Auto, Prices, Percent}, cmp.Or(p.Options.Kind, l.Kind))
	p.Seal()
	l.explainLeftOut()
	return l, nil
}

// settleVendor recognises Kenneth French's tables even without their titles. It drops the vendor of a wide table, and
// drops CRSP where the values are not in CRSP's own columns and units, so that its codes are not applied.
func (l *Layout) settleVendor() {
	switch {
	case l.Vendor == French:
		l.Kind = French.Returns
	case l.Date != nil && l.Date.Name == "" && l.HeaderRow >= 0 && l.isWhole(l.Date.Index) && l.Kind == Auto:
		l.Vendor = French
	case l.Name == Wide,
		l.Vendor.HasStatusCodes && (l.Options.Kind == Percent || len(l.Series) == 0 || l.Series[0].Value.Field < SignedPriceField):
		l.Vendor = new(Vendor)
	}
}

// leaveOutKeys keeps an index of numbers, which the file itself marks as one, from being taken for values,
// unless the user names it as those. It spares one column, which may name the assets.
func (l *Layout) leaveOutKeys(spared *Column) {
	for _, c := range l.free() {
		if c.isKey && c != spared && !c.IsText() && !l.isChosen(c.Name) {
			c.leftOut = isIndex
		}
	}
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

// NamesReturns reports that the headings of the values speak of returns.
func (l *Layout) NamesReturns() bool {
	others := slices.DeleteFunc(slices.Clone(l.Series), func(s Series) bool {
		return HasWord(s.Value.Name, "return", "returns", "ret", "retx", "rets", "%", "pct", "percent", "rendite")
	})
	return 2*len(others) <= len(l.Series)
}

func (l *Layout) takesAll() bool { return l.says(l.Options.Column, allColumns) }

// areFields reports columns that describe one asset, as opposed to assets with names such as LOW.
func areFields(columns []*Column) bool {
	known, tickers, hasValue, hasClose := 0, true, false, false
	for _, c := range columns {
		if !c.Field.isMeasure() || c.Field == VagueValueField && len(columns) > 1 {
			continue
		}
		known, tickers = known+1, tickers && looksLikeTicker(c.Name)
		hasValue = hasValue || c.Field.IsValue()
		hasClose = hasClose || c.Field == AdjustedCloseField || c.Field == CloseField
	}
	switch {
	case hasClose:
		return known > 1 || len(columns) < 8
	case known == len(columns):
		return known > 2 || !tickers
	}
	return !tickers && 4*known >= len(columns) && (known > 2 || known > 1 && hasValue)
}
