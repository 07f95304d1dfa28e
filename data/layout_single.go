package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// single recognises the fields of one asset.
func (l *layout) single() (bool, error) {
	columns := slices.DeleteFunc(l.free(), func(c *column) bool { return c.isEmpty() && c.name == "" })
	l.nameInitials(columns)
	numeric := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.isText() })
	arePicked := slices.ContainsFunc(numeric, func(c *column) bool { return l.wanted.included[fold(c.name)] })
	hasFields := areFields(numeric) && !arePicked
	if value, others := l.loneValue(numeric); value != nil && !arePicked && l.options.Column == "" {
		if !slices.ContainsFunc(others, func(c *column) bool { return !hasWord(c.name, fold(value.name)) }) {
			return false, nil // Close, Close.1 and Close_MSFT are an asset each
		}
		return false, openColumnError{fmt.Errorf("cannot tell whether the columns beside %s are assets too; give --column %[1]s for one asset, or --assets with those of %s",
			quote(value.name), listed(labels(numeric)))}
	}
	if l.options.Column == "" && !hasFields {
		if len(l.wanted.include) == 0 && l.areBars(numeric) {
			return false, openColumnError{fmt.Errorf("looks like open, high, low and close of one asset; give --column with the close, one of %s", listed(labels(numeric)))}
		}
		return false, nil
	}
	chosen, err := l.chooseValue(columns)
	if err == nil && chosen.value == nil {
		if err = whichColumn(numeric); len(numeric) == 1 {
			chosen.value, err = numeric[0], nil
		}
	}
	if i := slices.IndexFunc(columns, func(c *column) bool { return l.date != nil && c.name == l.date.name && c.isText() }); i >= 0 && err != nil {
		err = l.secondDates(columns[i])
	}
	if err != nil {
		return false, err
	}
	if first := columns[0]; l.date == nil && first.count[numberCell] == 0 && !first.isEmpty() && l.varies(first) {
		// Without their dates the rows might be newest first.
		return false, cellPlace{l.sample[0].line, first, l.sample[0].cell(first.index).text}.errorf("%v", errNotDate)
	}
	if chosen.asset = l.fileAsset; !hasFields && chosen.value.field.role == unknownField {
		chosen.asset = cmp.Or(chosen.value.name, l.fileAsset)
	}
	l.use(singleLayout, chosen)
	unknown := slices.DeleteFunc(numeric, func(c *column) bool { return c.role != skipRole || c.field.role != unknownField || c.isEmpty() })
	if len(unknown) > 0 && l.options.Column == "" {
		l.notes = append(l.notes, "left out the columns "+listed(labels(unknown)))
	}
	return true, nil
}

// loneValue returns the one column named like a price among a few whose names say nothing, and those.
func (l *layout) loneValue(columns []*column) (value *column, others []*column) {
	for _, c := range columns {
		switch {
		case c.field.role == valueField && c.field.rank <= priceRank && value == nil:
			value = c
		case c.field.role >= valueField && c.field != field{valueField, vagueRank}:
			return nil, nil
		case c.field.role < valueField && !c.isEmpty() && !l.wanted.excludes(c.name):
			others = append(others, c)
		}
	}
	amongTickers := !slices.ContainsFunc(columns, func(c *column) bool { return c.name != strings.ToUpper(c.name) })
	if value == nil || len(others) == 0 || len(columns) >= 8 || value.field.rank == priceRank && amongTickers {
		return nil, nil
	}
	return value, others
}

// nameInitials knows the fields o, h, l and c, which are tickers too unless all four are there.
func (l *layout) nameInitials(columns []*column) {
	var found []*column
	for _, initial := range []string{"o", "h", "l", "c"} {
		if i := slices.IndexFunc(columns, func(c *column) bool { return c.name == initial }); i >= 0 {
			found = append(found, columns[i])
		}
	}
	if len(found) == 4 && len(columns) < 12 {
		for _, c := range found {
			c.field = field{role: otherField}
		}
		found[3].field = field{valueField, closeRank}
	}
}
