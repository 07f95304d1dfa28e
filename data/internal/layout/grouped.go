package layout

import (
	"cmp"
	"slices"

	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// grouped recognises several fields for each of several assets, as yfinance and Bloomberg write them.
func (l *Layout) grouped() (bool, error) {
	columns := slices.DeleteFunc(l.free(), func(c *Column) bool { return c.IsText() && len(l.Sample) > 2 || c.Name == "" && c.IsEmpty() })
	assets, fields := l.twoHeaders(columns)
	if assets == nil {
		assets, fields = l.joinedHeaders(columns)
	}
	if assets == nil {
		return false, nil
	}
	l.Name = Grouped
	var names lists.Interner[string]
	var groups [][]*Column
	for i, c := range columns {
		c.asset = cmp.Or(assets[i], c.Name)
		if assets[i] != "" {
			c.Name, c.Field = fields[i], FieldOf(fields[i])
		}
		group := int(names.Number(c.asset))
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], c)
	}
	l.Vendor = l.vendorOf(groups[0])
	if slices.ContainsFunc(l.Above, func(r Row) bool { return r.Cell(0).Text == "Ticker" }) { // as yfinance heads the row of symbols
		l.Vendor = yahoo
	}
	for _, group := range groups {
		if err := l.useGroup(group); err != nil {
			return false, err
		}
	}
	return true, nil
}

// useGroup chooses among one asset's fields. A column that is no asset's field is a group of its own.
func (l *Layout) useGroup(group []*Column) error {
	first := group[0]
	isLoose := first.asset == first.Name
	switch {
	case !l.Wanted.Admits(first.asset):
		for _, c := range group {
			c.leftOut = notChosen
		}
		return nil
	case isLoose && l.Wanted.Lists(first.Name):
		first.Field = UnknownField
		l.use(Series{Asset: first.Name, Value: first})
		return nil
	case isLoose && (namesNoPrice(first.Name) || first.Field > VagueValueField && !looksLikeTicker(first.Name)):
		first.leftOut = isFigure
		return nil
	case isLoose:
		return option.Errorf("cannot tell whether %s is an asset; give {Exclude} %[1]s, or name it in {Assets}", text.Quote(first.Name))
	}
	chosen, err := l.chooseValue(group)
	switch {
	case err != nil:
		return err
	case len(group) == 1:
		chosen.Value = first
	case chosen.Value == nil, l.Options.Column == "" && chosen.Value.Field == VagueValueField &&
		slices.ContainsFunc(group, func(c *Column) bool { return c.Field == UnknownField }):
		return whichColumnOrAll(group)
	}
	chosen.Asset = first.asset
	l.use(chosen)
	return nil
}

// isField reports a name that the vocabulary or the user gives to a field.
func (l *Layout) isField(name string) bool {
	return FieldOf(name).isMeasure() || l.isChosen(name)
}

func (l *Layout) isChosen(name string) bool {
	return name != "" && Fold(name) == Fold(l.Options.Column)
}

// A headerRow is what one row of the header says about each column.
type headerRow struct {
	*Row
	names []string
	// known counts the names of fields, and far more if the user chose one of them.
	known int
}

// spanned reads a row of the header. A spreadsheet writes a name only over the first column that it spans,
// and pandas numbers the repeats of a name.
func (l *Layout) spanned(row *Row, columns []*Column) headerRow {
	h := headerRow{Row: row}
	name := ""
	seen := map[string]bool{}
	for _, c := range columns {
		name = cmp.Or(row.Cell(c.Index).Text, name)
		if seen[stem(name)] {
			name = stem(name)
		}
		seen[name] = true
		h.names = append(h.names, name)
		if l.isChosen(name) {
			h.known += len(columns)
		} else if l.isField(name) {
			h.known++
		}
	}
	return h
}

// twoHeaders returns each column's asset and field, if two of the last rows of the header, in either
// order, tell every column from the others.
func (l *Layout) twoHeaders(columns []*Column) (assets, fields []string) {
	if len(l.Above) < 2 || len(columns) == 0 {
		return nil, nil
	}
	var rows []headerRow
	for i := max(len(l.Above)-5, 0); i < len(l.Above); i++ {
		rows = append(rows, l.spanned(&l.Above[i], columns))
	}
	best := -1
	for i, lower := range slices.Backward(rows) {
		for _, upper := range slices.Backward(rows[:i]) {
			asset, field := upper, lower
			if upper.known > lower.known || upper.known == lower.known && FieldOf(lower.Cell(0).Text).IsAsset() {
				asset, field = lower, upper
			}
			if field.known > best && len(upper.Cells) == len(lower.Cells) && lower.Line <= upper.Line+3 && cross(asset, field) {
				assets, fields, best = asset.names, field.names, field.known
			}
		}
	}
	return assets, fields
}

// cross reports a row of assets and a row of fields that repeat as such rows do, with no pair twice.
func cross(asset, field headerRow) bool {
	pairs := make([]string, len(asset.names))
	for i := range pairs {
		pairs[i] = asset.names[i] + "\n" + field.names[i]
	}
	if asset.names[0] == "" || field.names[0] == "" || lists.FirstRepeat(pairs) > 0 {
		return false
	}
	areKnown, fieldsRepeat := 3*field.known >= len(pairs), lists.FirstRepeat(field.names) > 0
	return areKnown && (fieldsRepeat || FieldOf(asset.Cell(0).Text).IsAsset()) ||
		fieldsRepeat && lists.FirstRepeat(asset.names) > 0 && max(asset.Filled(), field.Filled()) >= len(pairs)
}
