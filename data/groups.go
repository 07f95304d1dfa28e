package data

import (
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
)

// A GroupRow puts an asset in a group. Place names the file, line and column, for errors.
type GroupRow struct {
	Asset, Group, Place string
}

// ReadGroups reads a file of asset,group rows. Of the options it uses Stdin and Formats.
func ReadGroups(path string, o Options) ([]GroupRow, error) {
	return readSideFile(path, textKeys, o.forSideFile(), &o, readGroups)
}

func readGroups(path string, o Options) ([]GroupRow, error) {
	l, err := readList(path, &o, listField{name: "asset"},
		listField{"group", []string{"groups", "sector", "industry", "class", "category", "country", "region"}})
	if err != nil {
		return nil, source.InFile(path, err)
	}
	groups := make([]GroupRow, len(l.rows))
	for i, row := range l.rows {
		group := row.Cell(l.columns[1].Index)
		if group.Class == layout.EmptyCell {
			return nil, source.InFile(path, emptyCellError(&row, l.columns[1]))
		}
		groups[i] = GroupRow{l.name(&row), unguarded(group.Text), l.place(&row)}
	}
	return groups, nil
}
