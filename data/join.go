package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// nameByFiles names assets after their files where files of one asset each would share a name over
// the same dates, as when all have the header "date,rate".
func nameByFiles(tables []*table) {
	namesakes := map[string][]*table{}
	for _, t := range tables {
		if len(t.Assets) == 1 && len(t.instants) > 0 {
			namesakes[t.Assets[0]] = append(namesakes[t.Assets[0]], t)
		}
	}
	for _, group := range namesakes {
		slices.SortFunc(group, func(a, b *table) int { return compareInstants(a.instants[0], b.instants[0]) })
		overlap := false
		for i, t := range group[1:] {
			earlier := group[i].instants
			overlap = overlap || t.instants[0].millis() < earlier[len(earlier)-1].millis()
		}
		for _, t := range group {
			if overlap && t.layout != longLayout && t.layout != groupedLayout {
				t.Assets[0] = assetOfFile(t.input.Name)
			}
		}
	}
}

// join lines tables up on their dates. An asset may go on in another file, as long as no date has it twice.
func join(tables []*table) (*table, error) {
	if len(tables) == 1 {
		return tables[0], nil
	}
	var names interner[string]
	var times interner[int64]
	var instants []instant
	for _, t := range tables {
		if t.instants == nil || t.dated != tables[0].dated {
			return nil, inFile(t.input.Name, errors.New("has no dates like those of the other files to join on; put the assets in one file"))
		}
		if t.intraday != tables[0].intraday && len(t.instants) > 1 && len(tables[0].instants) > 1 {
			return nil, fmt.Errorf("%s and %s cannot be joined, since only one has times of day; give bars of one length",
				showInput(tables[0].input.Name), showInput(t.input.Name))
		}
		for _, name := range t.Assets {
			names.number(name)
		}
		for _, at := range t.instants {
			if int(times.number(at.millis())) == len(instants) {
				instants = append(instants, at)
			}
		}
		if err := checkSize(len(instants)-1, len(names.keys)); err != nil {
			return nil, err
		}
	}
	if err := checkTable(len(instants), len(names.keys)); err != nil {
		return nil, err
	}
	joined := &table{dated: tables[0].dated}
	var rowOf []int32
	joined.instants, rowOf = mergeInstants(instants)
	joined.Assets, joined.Cells = names.keys, newCells(len(instants)*len(names.keys))
	vec.Fill(joined.Cells, math.NaN())
	for _, t := range tables {
		columns := make([]int32, len(t.Assets))
		for i, name := range t.Assets {
			columns[i] = names.number(name)
		}
		for i, at := range t.instants {
			row := joined.row(int(rowOf[times.number(at.millis())]))
			for asset, value := range t.row(i) {
				if cell := &row[columns[asset]]; math.IsNaN(*cell) {
					*cell = value
				} else if !math.IsNaN(value) {
					return nil, inFile(t.input.Name, fmt.Errorf("%s: duplicate of %s for %s in an earlier file; remove or rename one",
						t.place(i, asset), t.when(at), quote(t.Assets[asset])))
				}
			}
		}
		t.Cells = nil
	}
	return joined, nil
}

// locate names the file and cell of a value, given its instant, or its row if the tables have none.
func locate(tables []*table, at instant, row int, asset string) string {
	for _, t := range tables {
		column, found := slices.Index(t.Assets, asset), true
		if t.instants != nil {
			row, found = slices.BinarySearchFunc(t.instants, at, compareInstants)
		}
		if column < 0 || !found {
			continue
		}
		place := showInput(t.input.Name) + ": " + t.place(row, column)
		if t.dated {
			place += ", " + at.String()
		}
		return place
	}
	return quote(asset)
}
