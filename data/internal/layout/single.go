package layout

import (
	"cmp"
	"slices"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// single recognises the fields of one asset.
func (l *Layout) single() (bool, error) {
	columns := slices.DeleteFunc(l.free(), func(c *Column) bool { return c.IsEmpty() && c.Name == "" })
	l.nameInitials(columns)
	numeric := slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return c.IsText() })
	arePicked := slices.ContainsFunc(numeric, func(c *Column) bool { return l.Wanted.Lists(c.Name) })
	hasFields := areFields(numeric) && !arePicked
	if value, others := l.loneValue(numeric, hasFields); value != nil && !arePicked && l.Options.Column == "" {
		if !slices.ContainsFunc(others, func(c *Column) bool { return !HasWord(c.Name, Fold(value.Name)) }) {
			return false, nil // Close, Close.1 and Close_MSFT are an asset each
		}
		return false, option.Errorf(
			"cannot tell whether the columns beside %s are assets too; give {Column} %[1]s for one asset, or {Column} all",
			text.Quote(value.Name))
	}
	if l.Options.Column == "" && !hasFields {
		if l.HeaderRow < 0 && l.Date != nil && len(l.Wanted.Include) == 0 && l.areBars(numeric) {
			return false, option.Errorf("looks like open, high, low and close of one asset; give {Column} with the close, "+
				"one of %s, or {Column} all if each column is an asset", text.List(Labels(numeric)))
		}
		return false, nil
	}
	chosen, err := l.chooseValue(columns)
	if option.Advised(err) == "Column" || err == nil && chosen.Value == nil {
		if err = whichColumnOrAll(numeric); len(numeric) == 1 {
			chosen.Value, err = numeric[0], nil
		}
	}
	repeatsDateHeading := func(c *Column) bool { return l.Date != nil && c.Name == l.Date.Name && c.IsText() }
	if i := slices.IndexFunc(columns, repeatsDateHeading); i >= 0 && err != nil && l.Options.DateColumn == "" {
		err = l.secondDates(columns[i])
	}
	if err != nil {
		return false, err
	}
	if first := columns[0]; l.Date == nil && l.Options.DateColumn == "" && first.count[NumberCell] == 0 && !first.IsEmpty() &&
		l.varies(first) {
		// Without their dates the rows might be newest first.
		return false, CellPlace{l.Sample[0].Line, first, l.Sample[0].Cell(first.Index).Text}.Errorf("%w", dates.ErrNotDate)
	}
	chosen.Asset = l.fileAsset
	if !hasFields && chosen.Value.Field == UnknownField {
		chosen.Asset = cmp.Or(chosen.Value.Name, l.fileAsset)
	}
	l.Name = Single
	l.use(chosen)
	return true, nil
}

// loneValue returns the one column named like a price among others whose names say nothing, and those.
func (l *Layout) loneValue(columns []*Column, hasFields bool) (value *Column, others []*Column) {
	for _, c := range columns {
		switch {
		case c.Field.IsPrice() && c.Field <= PriceField && value == nil:
			value = c
		case hasFields && c.Field.isMeasure() && c.Field != VagueValueField:
			return nil, nil
		case !c.Field.isMeasure() && !c.IsEmpty() && !l.Wanted.Excludes(c.Name):
			others = append(others, c)
		}
	}
	amongTickers := !slices.ContainsFunc(columns, func(c *Column) bool {
		return c.Name != strings.ToUpper(c.Name) && (len(columns) < 8 || len(c.Name) > 5)
	})
	if value == nil || len(others) == 0 || value.Field == PriceField && amongTickers {
		return nil, nil
	}
	return value, others
}

// nameInitials knows the fields o, h, l and c, which are tickers too unless all four are there.
func (l *Layout) nameInitials(columns []*Column) {
	var found []*Column
	for _, initial := range []string{"o", "h", "l", "c"} {
		if i := slices.IndexFunc(columns, func(c *Column) bool { return c.Name == initial }); i >= 0 {
			found = append(found, columns[i])
		}
	}
	if len(found) == 4 && len(columns) < 12 {
		for _, c := range found {
			c.Field = OtherField
		}
		found[3].Field = CloseField
	}
}
