package data

import (
	"cmp"
	"fmt"

	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/layout"
)

// A LimitRow bounds the weight of an asset or a group. Min and Max are spelled as [AssetValue.Text] is,
// or are empty for no limit. Place names the file, line and column, for errors.
type LimitRow struct {
	Name, Min, Max, Place string
}

// ReadLimits reads a file of name,min,max rows. Of the options it uses Stdin and Formats, and Decimal
// if the file leaves that open.
func ReadLimits(path string, o Options) ([]LimitRow, error) {
	return readSideFile(path, textKeys, o.forSideFile(), &o, func(path string, own Options) ([]LimitRow, error) { return readLimits(path, &own) })
}

func readLimits(path string, o *Options) ([]LimitRow, error) {
	l, err := readList(path, o, listField{"name", []string{"asset", "group", "sector", "industry"}},
		listField{"min", []string{"minimum", "lower", "low", "floor", "lb"}},
		listField{"max", []string{"maximum", "upper", "high", "cap", "ub"}})
	if err != nil {
		return nil, err
	}
	least, most := l.columns[1], l.columns[2]
	numbers := cells.NumberParser{Mark: cmp.Or(provenMark(l.rows, l.separator, least.Index, most.Index), o.Decimal)}
	rows := make([]LimitRow, len(l.rows))
	for i, row := range l.rows {
		if len(row.Cells) <= max(least.Index, most.Index) && row.Filled() > 1 && least.Index >= 0 && most.Index >= 0 {
			return nil, fmt.Errorf("line %d has one limit, which could be the min or the max; give %s, with an empty cell for no limit", row.Line, l.spelled)
		}
		var bounds [2]string
		for k, c := range l.columns[1:] {
			if class := row.Cell(c.Index).Class; class == layout.EmptyCell || class == layout.MissingCell {
				continue
			}
			if bounds[k], err = plainNumber(&numbers, l.cell(&row, c), unitInName(l.header.Cell(c.Index).Text)); err != nil {
				return nil, err
			}
		}
		rows[i] = LimitRow{l.name(&row), bounds[0], bounds[1], l.place(&row)}
	}
	return rows, nil
}
