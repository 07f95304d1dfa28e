package layout

import (
	"cmp"
	"slices"
	"strings"

	"example.com/backtest/data/internal/lists"
)

// grouped recognises several fields for each of several assets, as yfinance writes them.
func (l *Layout) grouped() (bool, error) {
	columns := slices.DeleteFunc(l.free(), func(c *Column) bool { return c.IsText() && len(l.Sample) > 2 })
	assets, fields := l.twoHeaders(columns)
	if assets == nil {
		assets, fields = joinedHeaders(columns)
	}
	if assets == nil {
		return false, nil
	}
	var names lists.Interner[string]
	var groups [][]*Column
	for i, c := range columns {
		if assets[i] == "" {
			continue
		}
		c.Name, c.Field = fields[i], FieldOf(fields[i])
		group := int(names.Number(assets[i]))
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], c)
	}
	l.Name = Grouped
	for i, group := range groups {
		if !l.Wanted.Admits(names.Keys[i]) {
			continue
		}
		chosen, err := l.chooseValue(group)
		if err == nil && chosen.Value == nil {
			if chosen.Value = group[0]; len(group) > 1 {
				err = whichColumn(group)
			}
		}
		if err != nil {
			return false, err
		}
		chosen.Asset, chosen.Fields = names.Keys[i], group
		l.use(l.Name, chosen)
	}
	return true, nil
}

// twoHeaders returns each column's asset and field from two adjacent rows, in either order.
// A spreadsheet writes a name only over the first column that it spans.
func (l *Layout) twoHeaders(columns []*Column) (assets, fields []string) {
	spanned := func(row *Row) (names []string, known int) {
		name := ""
		for _, c := range columns {
			name = cmp.Or(row.Cell(c.Index).Text, name)
			if names = append(names, name); FieldOf(name).Role >= ValueField || strings.EqualFold(name, cmp.Or(l.Options.Column, "close")) {
				known++
			}
		}
		return names, known
	}
	for i := len(l.Above) - 1; i > 0 && i > len(l.Above)-5 && len(columns) > 0; i-- {
		assetRow, fieldRow := &l.Above[i], &l.Above[i-1]
		if len(assetRow.Cells) != len(fieldRow.Cells) || assetRow.Line > fieldRow.Line+2 {
			continue
		}
		assets, lowerKnown := spanned(assetRow)
		fields, known := spanned(fieldRow)
		if lowerKnown > known {
			assetRow, assets, fields, known = fieldRow, fields, assets, lowerKnown
		}
		repeat := lists.FirstRepeat(fields)
		labelled := FieldOf(assetRow.Cell(0).Text).Role == AssetField
		if 3*known >= len(columns) && assets[0] != "" && (labelled || repeat > 0 && len(slices.Compact(slices.Clone(assets))) > 1) {
			return assets, fields
		}
	}
	return nil, nil
}

// joinedHeaders returns each column's asset and field, if the names join the two.
func joinedHeaders(columns []*Column) (assets, fields []string) {
	prices, loose := 0, 0
	for _, c := range columns {
		asset, name, ok := splitName(c.Name)
		if !ok || c.Field.Role >= ValueField {
			asset = ""
			if loose++; 4*loose > len(columns) {
				return nil, nil
			}
		} else if f := FieldOf(name); f.Role == ValueField && f.Rank <= priceRank {
			prices++
		}
		assets, fields = append(assets, asset), append(fields, name)
	}
	repeat := lists.FirstRepeat(assets)
	if prices == 0 || repeat == 0 || prices == len(columns)-loose && loose > 0 {
		return nil, nil // a field each is just a wide table
	}
	return assets, fields
}
