package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A scoreTable is one file of scores.
type scoreTable struct {
	*records.Records
	market *Market
	path   string
	// ownAsset is the asset that a folder's file is named after. It is empty for a file by itself.
	ownAsset string
	columns  []scoreColumn
	// absent names the file's assets that the market lacks.
	absent []string
	// assets holds the market's column for each of a long table's names, or -1. rows holds the signal's row for each stamp.
	assets []int
	rows   []int32
}

// A scoreColumn is a column of values.
type scoreColumn struct {
	*layout.Column
	// signal is empty for the signal that is named after the file.
	signal string
	// asset is the market's column, or one of the constants below.
	asset int
}

const (
	assetOfRow = -1 - iota
	everyAsset
)

// prepare gives the columns their roles. The table is long if a column names the assets, and wide if the headings do.
func (t *scoreTable) prepare(p *layout.Plan) error {
	if p.HeaderRow < 0 {
		return errors.New("has no header; name the date column and the assets on its first line")
	}
	if err := t.findDates(p); err != nil {
		return err
	}
	var free []*layout.Column
	for i := range p.Columns {
		c := &p.Columns[i]
		if c.Role == layout.SkipRole || c.Role == layout.IndexRole && t.isAsset(c.Name) {
			free = append(free, c)
		}
	}
	if err := t.checkOtherDates(p, free); err != nil {
		return err
	}
	key, err := t.findKey(p, free)
	if err != nil {
		return err
	}
	if key != nil {
		key.Role, p.Asset = layout.AssetRole, key
	}
	values := slices.DeleteFunc(free, func(c *layout.Column) bool {
		return c == key || c.Name == "" || isFromClose(c) || holdsDates(p, c)
	})
	if err := t.chooseValues(p, values); err != nil {
		return err
	}
	for _, c := range t.columns {
		p.Take(c.Column, layout.ForValue)
	}
	p.DividesPercents = true
	p.Seal()
	return nil
}

// find also takes a code that was saved as a float, such as 10001.0.
func (t *scoreTable) find(name string) (asset int, found bool) {
	asset, found = t.market.Find(name)
	if !found {
		return t.market.Find(strings.TrimSuffix(name, ".0"))
	}
	return asset, true
}

func (t *scoreTable) isAsset(name string) bool {
	_, found := t.find(name)
	return found
}

// holdsDates reports a column of dates, which may be written as numbers such as 20200131.
func holdsDates(p *layout.Plan, c *layout.Column) bool {
	found := false
	for _, row := range p.Sample {
		cell := row.Cell(c.Index)
		day, err := time.Parse("20060102", strings.TrimSuffix(cell.Text, ".0"))
		switch {
		case cell.Class == layout.DateCell, err == nil && day.Year() >= 1900 && day.Year() < 2200:
			found = true
		case cell.Class == layout.NumberCell:
			return false
		}
	}
	return found
}

// checkOtherDates refuses to choose between two dates, such as a quarter's end and the day that its accounts came out.
func (t *scoreTable) checkOtherDates(p *layout.Plan, free []*layout.Column) error {
	if p.Options.DateColumn != "" || p.Numeric == dates.PeriodNumbers {
		return nil
	}
	for _, c := range free {
		differs := func(row layout.Row) bool { return row.Cell(c.Index).Text != row.Cell(p.Date.Index).Text }
		if holdsDates(p, c) && slices.ContainsFunc(p.Sample, differs) {
			return option.Errorf("has dates in both %s and %s; choose the one on which the values became known, as with {DateColumn} %[2]s",
				text.Quote(p.Date.Label()), text.Quote(c.Label()))
		}
	}
	return nil
}

func isFromClose(c *layout.Column) bool { return strings.EqualFold(c.Name, "from_close") }

// findDates falls back on the numbers in a column from_close, unless both the file and the market have dates.
func (t *scoreTable) findDates(p *layout.Plan) error {
	hasDates := p.Date != nil && p.Numeric != dates.PeriodNumbers
	i := slices.IndexFunc(p.Columns, func(c layout.Column) bool { return isFromClose(&c) })
	switch {
	case i >= 0 && (!hasDates || t.market.Times == nil || p.Date == &p.Columns[i]):
		if p.Date != nil {
			p.Date.Role = layout.SkipRole
			p.Date.Name = ""
		}
		p.Date, p.Numeric = &p.Columns[i], dates.PeriodNumbers
		p.Date.Role, p.Date.Name = layout.DateRole, "from_close"
	case p.Date == nil:
		return errors.New("has no column of dates; add date or, for data without dates, from_close")
	case hasDates && t.market.Times == nil:
		return errors.New("has dates, but the data have none; give a from_close column instead")
	}
	return nil
}

// findKey returns the column that names the assets, or nil.
func (t *scoreTable) findKey(p *layout.Plan, free []*layout.Column) (*layout.Column, error) {
	switch given := p.Options.AssetColumn; given {
	case "":
	case "none":
		return nil, nil
	default:
		return layout.NamedColumn("AssetColumn", free, given)
	}
	namesAsset := func(c *layout.Column) bool {
		return slices.ContainsFunc(p.Sample, func(row layout.Row) bool { return t.isAsset(row.Cell(c.Index).Text) })
	}
	isHeadedAsKey := func(c *layout.Column) bool { return c.Field.IsAsset() && (c.IsText() || !t.isAsset(c.Name)) }
	isWide := slices.ContainsFunc(free, func(c *layout.Column) bool { return !c.IsText() && t.isAsset(c.Name) })
	for _, isKey := range []func(c *layout.Column) bool{
		func(c *layout.Column) bool { return (c.IsText() || isHeadedAsKey(c)) && namesAsset(c) },
		func(c *layout.Column) bool { return isHeadedAsKey(c) && (c.IsText() || !isWide) },
		func(c *layout.Column) bool { return !isWide && (c.IsText() || namesAsset(c)) },
	} {
		if i := slices.IndexFunc(free, isKey); i >= 0 && len(free) > 1 {
			return free[i], nil
		}
	}
	return nil, nil
}

func (t *scoreTable) chooseValues(p *layout.Plan, values []*layout.Column) error {
	isWide := p.Asset == nil && slices.ContainsFunc(values, func(c *layout.Column) bool { return t.isAsset(c.Name) })
	if given := p.Options.Column; given != "" {
		chosen, err := layout.NamedColumn("Column", values, given)
		if err != nil {
			return err
		}
		values = []*layout.Column{chosen}
	} else if isWide {
		return t.takeWide(p, values)
	} else {
		values = slices.DeleteFunc(values, func(c *layout.Column) bool { return c.IsText() || p.Asset != nil && c.Field.IsAsset() })
	}
	asset := assetOfRow
	switch {
	case len(values) == 0:
		return errors.New("has no column of numbers; write scores such as True and False as 1 and 0, and separate the cells")
	case p.Asset != nil:
	case t.ownAsset != "":
		var found bool
		asset, found = t.market.Find(t.ownAsset)
		if !found {
			t.absent = []string{t.ownAsset}
			return nil
		}
	case len(values) == 1:
		t.columns = []scoreColumn{{values[0], "", everyAsset}}
		return nil
	default:
		return option.Errorf("%w, or choose a series for the whole market with {Column}", sharesNoAsset(layout.Labels(values), t.market))
	}
	for _, c := range values {
		if slices.ContainsFunc(t.columns, func(other scoreColumn) bool { return strings.EqualFold(other.signal, c.Name) }) {
			return fmt.Errorf("%s: an earlier column has this name too; rename or remove one", c.Place(p.Above[p.HeaderRow].Line))
		}
		t.columns = append(t.columns, scoreColumn{c, c.Name, asset})
	}
	return nil
}

func (t *scoreTable) takeWide(p *layout.Plan, values []*layout.Column) error {
	taken := make([]bool, len(t.market.Assets))
	for _, c := range values {
		asset, found := t.find(c.Name)
		switch {
		case !found:
			t.absent = append(t.absent, c.Name)
		case taken[asset]:
			return fmt.Errorf("%s: an earlier column has this asset too; keep one signal in a wide table, or save a long one",
				c.Place(p.Above[p.HeaderRow].Line))
		default:
			taken[asset] = true
			t.columns = append(t.columns, scoreColumn{c, "", asset})
		}
	}
	return nil
}

func sharesNoAsset(names []string, m *Market) error {
	return fmt.Errorf("shares no asset with the data: it has %s, and the data have %s; check the names",
		text.List(names), text.List(m.Assets))
}

// findAssets looks up the names of a long table.
func (t *scoreTable) findAssets() {
	for _, name := range t.Names {
		asset, found := t.find(name)
		if !found {
			asset = -1
			t.absent = append(t.absent, name)
		}
		t.assets = append(t.assets, asset)
	}
}

// locate returns the row and the asset that a record's value in a column belongs to. The asset is -1 if the market lacks
// it. A series for the whole market is kept as asset 0.
func (t *scoreTable) locate(record int, c *scoreColumn) (row, asset int) {
	switch c.asset {
	case assetOfRow:
		return int(t.rows[t.Dates[record]]), t.assets[t.Assets[record]]
	case everyAsset:
		return int(t.rows[record]), 0
	}
	return int(t.rows[record]), c.asset
}
