package data

import (
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/sidelist"
	"example.com/backtest/internal/text"
)

// The options of a list of assets, and of one with a single field for each.
var (
	listKeys  = slices.Concat(textKeys, []string{"asset-column"})
	fieldKeys = slices.Concat(listKeys, []string{"column"})
)

var assetField = sidelist.Field{Name: "asset", Words: []string{"member", "members", "constituent", "constituents", "components"}}

// readList reads a side file as a list with the given fields, and converts the list with a function.
func readList[T any](
	path string, keys []string, o *Options, fields []sidelist.Field, use func(*sidelist.List, *Options) (T, error),
) (T, error) {
	own := o.forSideFile()
	own.DateOrder, own.SkipHash = o.DateOrder, true
	return readSideFile(path, keys, own, func(path string, own Options) (none T, _ error) {
		stages, err := own.forStages()
		if err != nil {
			return none, err
		}
		l, err := sidelist.Read(path, stages, fields[0], fields[1:]...)
		if err != nil {
			return none, err
		}
		return use(l, &own)
	})
}

// An AssetValue is one row of a file such as asset,fee.
type AssetValue struct {
	Asset string
	// Text is the number with a decimal point and no grouping, then any unit: "bp" or "%".
	Text string
	// Place names the file, line and column, for errors.
	Place string
}

// A Measure is what a file gives for each asset.
type Measure int

// The measures.
const (
	Fees       Measure = iota // as a share of the value traded
	Shares                    // held
	BorrowFees                // yearly
)

var measureFields = []sidelist.Field{
	Fees: {
		Name: "fee", Words: []string{"fees", "cost", "costs", "commission", "bp", "bps"}, Class: layout.NumberCell,
		Unlike: []string{"price", "weight", "weights", "allocation", "usd", "eur", "gbp", "dollars", "shares", "quantity", "qty", "units"},
	},
	BorrowFees: {
		Name: "rate", Words: []string{"fee", "fees", "borrow", "cost", "bp", "bps"}, Class: layout.NumberCell,
		Unlike: []string{"price", "weight", "weights", "shares", "quantity", "rebate"},
	},
	Shares: {
		Name: "shares", Words: []string{"quantity", "qty", "units", "position", "holding", "holdings"}, Class: layout.NumberCell,
		Rather: "position", // beside it, as in the orders of next, the shares are those traded
		Unlike: []string{"price", "weight", "weights", "allocation", "usd", "eur",
			"gbp", "dollars", "value", "amount", "cost", "fee", "%", "pct", "percent"},
	},
}

// ReadAssetValues reads a file of two columns, asset and value, or of more under a header that names
// the measure. The options are as for [ReadWeights].
func ReadAssetValues(path string, want Measure, o Options) ([]AssetValue, error) {
	field := measureFields[want]
	convert := func(l *sidelist.List, _ *Options) (values []AssetValue, _ error) {
		columns, err := l.Find(field)
		if err != nil {
			return nil, err
		}
		numbers, err := l.Numbers(columns...)
		lines := map[string]int{}
		for i := range numbers {
			row, name := &l.Rows[i], l.Name(&l.Rows[i])
			if numbers[i][0] == "" {
				return nil, sidelist.EmptyCell(row, columns[0])
			} else if lines[name] > 0 {
				return nil, fmt.Errorf("line %d: duplicate of asset %s on line %d; remove one of the rows",
					row.Line, text.Quote(name), lines[name])
			}
			place := l.Place(row, &layout.Column{Index: columns[0].Index, Name: name})
			number := numbers[i][0]
			if want == Shares && saysShort(l, row) {
				number = "-" + strings.TrimLeft(number, "+-")
			}
			values = append(values, AssetValue{name, number, place})
			lines[name] = row.Line
		}
		return values, err
	}
	return readList(path, fieldKeys, &o, []sidelist.Field{assetField, field}, convert)
}

// saysShort reports a row of holdings whose side is given in a column of its own.
func saysShort(l *sidelist.List, row *layout.Row) bool {
	return slices.ContainsFunc(l.Columns, func(c *layout.Column) bool {
		side := layout.Fold(row.Cell(c.Index).Text)
		return side == "short" && layout.HasWord(c.Name, "side", "direction", "position", "type", "short") ||
			(side == "s" || side == "short") && slices.Contains([]string{"ls", "side", "longshort"}, layout.Letters(c.Name))
	})
}

// A GroupRow puts an asset in a group, which is empty if the file gives it none. Place names the file, line and column.
type GroupRow struct {
	Asset, Group, Place string
}

var groupField = sidelist.Field{
	Name: "group", Words: []string{"groups", "sector", "industry", "class", "category", "country", "region"}, Class: layout.WordCell,
}

// ReadGroups reads a file of asset,group rows, such as a map of sectors. It refuses two groups whose names differ
// only by letter case or a final stop. The options are as for [ReadWeights].
func ReadGroups(path string, o Options) ([]GroupRow, error) {
	convert := func(l *sidelist.List, _ *Options) (groups []GroupRow, _ error) {
		// A fund's holdings list cash and the like without a symbol.
		l.Rows = slices.DeleteFunc(l.Rows, func(row layout.Row) bool {
			return len(l.Columns) > 2 && l.Key != nil && l.Name(&row) == ""
		})
		columns, err := l.Find(groupField)
		if err != nil {
			return nil, err
		}
		spellings := map[string]layout.CellPlace{}
		for _, row := range l.Rows {
			cell := l.Cell(&row, columns[0])
			key := strings.Join(strings.Fields(strings.Trim(layout.Fold(cell.Text), ".,; ")), " ")
			first, isKnown := spellings[key]
			if !isKnown {
				spellings[key] = cell
			} else if first.Text != cell.Text && key != "" {
				return nil, cell.Errorf("is nearly the group %s of line %d; spell the two alike, or tell them apart",
					text.Quote(first.Text), first.Line)
			}
			groups = append(groups, GroupRow{l.Name(&row), sidelist.Unguarded(cell.Text), l.Place(&row, l.Key)})
		}
		return groups, nil
	}
	return readList(path, fieldKeys, &o, []sidelist.Field{assetField, groupField}, convert)
}

// A LimitRow bounds the weight of an asset or a group. Min and Max are spelled as [AssetValue.Text] is,
// or are empty for no limit. Place names the file, line and column, for errors.
type LimitRow struct {
	Name, Min, Max, Place string
}

var limitFields = []sidelist.Field{
	{Name: "name", Words: []string{"asset", "group", "sector", "industry"}},
	{Name: "min", Words: []string{"minimum", "lower", "low", "floor", "lb"}, Class: layout.NumberCell},
	{Name: "max", Words: []string{"maximum", "upper", "high", "cap", "ub"}, Class: layout.NumberCell},
}

// ReadLimits reads a file of name,min,max rows. The options are as for [ReadWeights].
func ReadLimits(path string, o Options) ([]LimitRow, error) {
	return readList(path, listKeys, &o, limitFields, func(l *sidelist.List, _ *Options) (limits []LimitRow, _ error) {
		columns, err := l.Find(limitFields[1:]...)
		if err != nil {
			return nil, err
		}
		numbers, err := l.Numbers(columns...)
		for i, bounds := range numbers {
			row, least, most := &l.Rows[i], columns[0].Index, columns[1].Index
			if len(row.Cells) <= max(least, most) && row.Filled() > 1 && min(least, most) >= 0 {
				return nil, fmt.Errorf(
					"line %d has one limit, which could be the min or the max; give name,min,max, with an empty cell for no limit",
					row.Line)
			}
			limits = append(limits, LimitRow{l.Name(row), bounds[0], bounds[1], l.Place(row, l.Key)})
		}
		return limits, err
	})
}
