package data

import (
	"cmp"
	"slices"
	"strings"
)

// grouped recognises several fields for each of several assets, as yfinance writes them.
func (l *layout) grouped() (bool, error) {
	columns := slices.DeleteFunc(l.free(), func(c *column) bool { return c.isText() && len(l.sample) > 2 })
	assets, fields := l.twoHeaders(columns)
	if assets == nil {
		assets, fields = joinedHeaders(columns)
	}
	if assets == nil {
		return false, nil
	}
	var names interner[string]
	var groups [][]*column
	for i, c := range columns {
		if assets[i] == "" {
			continue
		}
		c.name, c.field = fields[i], fieldOf(fields[i])
		group := int(names.number(assets[i]))
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], c)
	}
	l.name = groupedLayout
	for i, group := range groups {
		if !l.wanted.admits(names.keys[i]) {
			continue
		}
		chosen, err := l.chooseValue(group)
		if err == nil && chosen.value == nil {
			if chosen.value = group[0]; len(group) > 1 {
				err = whichColumn(group)
			}
		}
		if err != nil {
			return false, err
		}
		chosen.asset = names.keys[i]
		l.use(l.name, chosen)
	}
	return true, nil
}

// twoHeaders returns each column's asset and field from two adjacent rows, in either order.
// A spreadsheet writes a name only over the first column that it spans.
func (l *layout) twoHeaders(columns []*column) (assets, fields []string) {
	spanned := func(row *headRow) (names []string, known int) {
		name := ""
		for _, c := range columns {
			name = cmp.Or(row.cell(c.index).text, name)
			if names = append(names, name); fieldOf(name).role >= valueField || strings.EqualFold(name, cmp.Or(l.options.Column, "close")) {
				known++
			}
		}
		return names, known
	}
	for i := len(l.above) - 1; i > 0 && i > len(l.above)-5 && len(columns) > 0; i-- {
		assetRow, fieldRow := &l.above[i], &l.above[i-1]
		if len(assetRow.cells) != len(fieldRow.cells) || assetRow.line > fieldRow.line+2 {
			continue
		}
		assets, lowerKnown := spanned(assetRow)
		fields, known := spanned(fieldRow)
		if lowerKnown > known {
			assetRow, assets, fields, known = fieldRow, fields, assets, lowerKnown
		}
		repeat := firstRepeat(fields)
		labelled := fieldOf(assetRow.cell(0).text).role == assetField
		if 3*known >= len(columns) && assets[0] != "" && (labelled || repeat > 0 && len(slices.Compact(slices.Clone(assets))) > 1) {
			return assets, fields
		}
	}
	return nil, nil
}

// joinedHeaders returns each column's asset and field, if the names join the two.
func joinedHeaders(columns []*column) (assets, fields []string) {
	prices, loose := 0, 0
	for _, c := range columns {
		asset, name, ok := splitName(c.name)
		if !ok || c.field.role >= valueField {
			asset = ""
			if loose++; 4*loose > len(columns) {
				return nil, nil
			}
		} else if f := fieldOf(name); f.role == valueField && f.rank <= priceRank {
			prices++
		}
		assets, fields = append(assets, asset), append(fields, name)
	}
	repeat := firstRepeat(assets)
	if prices == 0 || repeat == 0 || prices == len(columns)-loose && loose > 0 {
		return nil, nil // a field each is just a wide table
	}
	return assets, fields
}
