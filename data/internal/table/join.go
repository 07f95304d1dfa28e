package table

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
)

// Join lines tables up on their dates. An asset may go on in another file, as long as they agree on any date that both have.
func Join(tables []*Table) (*Table, error) {
	if len(tables) == 1 && lists.FirstRepeat(tables[0].Assets) == 0 {
		return tables[0], nil
	}
	var names lists.Interner[string]
	var times lists.Interner[int64]
	var instants []dates.Instant
	for _, t := range tables {
		if t.Instants == nil || t.Dated != tables[0].Dated {
			return nil, source.InFile(t.Path, errors.New(
				"has no dates like those of the other files to join on; add a column of dates, or put the assets side by side in one file"))
		}
		if t.intraday != tables[0].intraday && len(t.Instants) > 1 && len(tables[0].Instants) > 1 {
			return nil, fmt.Errorf("%s and %s cannot be joined, since only one has times of day; give bars of one length",
				source.Show(tables[0].Path), source.Show(t.Path))
		}
		for _, name := range t.Assets {
			names.Number(name)
		}
		for _, at := range t.Instants {
			if int(times.Number(at.Millis())) == len(instants) {
				instants = append(instants, at)
			}
		}
		if err := capacity.CheckSize(len(instants)-1, len(names.Keys)); err != nil {
			return nil, err
		}
	}
	joined := &Table{Grid: Grid{Assets: names.Keys}, Dated: tables[0].Dated}
	var rowOfTime []int32
	joined.Instants, rowOfTime = dates.MergeInstants(instants)
	rowOf := func(at dates.Instant) int { return int(rowOfTime[times.Number(at.Millis())]) }
	spans := make([]sparse.Span, len(names.Keys))
	for _, t := range tables {
		for asset, s := range t.Spans() {
			spans[names.Number(t.Assets[asset])].Include(rowOf(t.Instants[s.First]), rowOf(t.Instants[s.End-1])+1)
		}
	}
	if err := joined.makeRoom(len(instants), spans); err != nil {
		return nil, err
	}
	vec.Fill(joined.Cells, math.NaN())
	for _, t := range tables {
		columns := make([]int32, len(t.Assets))
		for i, name := range t.Assets {
			columns[i] = names.Number(name)
		}
		rows := make([]int32, len(t.Instants))
		for i, at := range t.Instants {
			row := rowOf(at)
			rows[i] = int32(row)
			for place, value := range t.Stored(i) {
				asset := t.AssetAt(i, place)
				if cell := joined.Cell(row, int(columns[asset])); math.IsNaN(*cell) {
					*cell = value
				} else if !t.merge(cell, value, at) {
					return nil, source.InFile(t.Path,
						fmt.Errorf("%s: duplicate of %s for %s in an earlier file, with another value; remove or rename one",
							t.Place(i, asset), t.when(at), text.Quote(t.Assets[asset])))
				}
			}
		}
		if t.Beside != nil && joined.Beside == nil {
			joined.Beside = make([]Beside, len(joined.Assets))
		}
		for asset, beside := range t.Beside {
			joined.Beside[columns[asset]].absorb(beside, rows)
		}
		t.Cells, t.Sparse, t.Beside = nil, nil, nil
	}
	return joined, nil
}

// Locate names the file and cell of a value, given its instant, or its row if the tables have none.
func Locate(tables []*Table, at dates.Instant, row int, asset string) string {
	for _, t := range tables {
		column, found := slices.Index(t.Assets, asset), true
		if t.Instants != nil {
			row, found = slices.BinarySearchFunc(t.Instants, at, dates.CompareInstants)
		}
		if column < 0 || !found {
			continue
		}
		place := source.Show(t.Path) + ": " + t.Place(row, column)
		if t.Dated {
			place += ", " + at.String()
		}
		return place
	}
	return text.Quote(asset)
}
