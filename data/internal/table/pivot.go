package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/limits"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// pivot makes a table of records that have a row per date and asset.
func (t *Table) pivot(r *records.Records, l *layout.Layout) error {
	var stamps lists.Interner[dates.Stamp]
	rows := make([]int32, len(r.Stamps)) // of each record
	for i, s := range r.Stamps {
		if rows[i] = stamps.Number(s); len(stamps.Keys) > limits.MaxPeriods+1 {
			return limits.CheckSize(len(stamps.Keys), 1)
		}
	}
	if l.GuessedAsset && len(stamps.Keys) == len(rows) && (len(r.Names) > 1 || l.Asset.Field.Role != layout.AssetField) {
		// No date has two rows, so the column holds remarks on one asset.
		t.Notes = append(t.Notes, "left out the column "+text.Name(l.Asset.Label()))
		t.Layout, l.Name, r.Asset = layout.Single, layout.Single, nil
		return t.arrange(r, l)
	}
	instants, order, err := r.ReadDates(stamps.Keys, l.Options.DateOrder, func(i int) int { return slices.Index(rows, int32(i)) })
	if err != nil {
		return err
	}
	t.Order = order
	t.dropClocks(instants)
	var rowOfStamp []int32
	t.Instants, rowOfStamp = dates.MergeInstants(instants)
	for i, number := range rows {
		rows[i] = rowOfStamp[number]
	}
	when := func(record int) int64 { return int64(rows[record]) }
	events := applyCRSPCodes(l, r, when)
	applyFactors(l, r, when)
	columnOf, used, err := t.chooseAssets(r, l)
	if err != nil || len(used) == 0 {
		return err
	}
	if err := limits.CheckTable(len(t.Instants), len(used)); err != nil {
		return option.Errorf("%w; choose fewer assets with {Assets}", err)
	}
	t.describe(l, used)
	for _, e := range events {
		if e.Asset, e.at = columnOf[r.Assets[e.record]], t.Instants[rows[e.record]]; e.Asset >= 0 {
			t.events = append(t.events, e.Event)
		}
	}
	record := func(row, column int) int {
		for i := range rows {
			if int(rows[i]) == row && columnOf[r.Assets[i]] == column {
				return i
			}
		}
		return 0
	}
	t.Place = func(row, asset int) string { return used[asset].Place(int(r.Lines[record(row, asset)])) }
	t.Cells = limits.NewCells(len(t.Instants) * len(used))
	vec.Fill(t.Cells, math.NaN())
	seen := make([]uint64, len(t.Cells)/64+1)
	for i, row := range rows {
		column := columnOf[r.Assets[i]]
		if column < 0 {
			continue
		}
		at, value := int(row)*len(used)+column, r.Cells[i*len(r.Values)+used[column].Slot]
		// CRSP repeats a row for each distribution on its date.
		if seen[at/64]&(1<<(at%64)) != 0 && !(l.IsCRSP && cmp.Compare(value, t.Cells[at]) == 0) {
			return fmt.Errorf("%s: duplicate of %s for %s on line %d; remove one of the rows", r.Date.Place(int(r.Lines[i])),
				t.when(t.Instants[row]), text.Quote(t.Assets[column]), r.Lines[record(int(row), column)])
		}
		t.Cells[at] = value
		seen[at/64] |= 1 << (at % 64)
	}
	return nil
}

// chooseAssets names the wanted assets, in alphabetical order so that the order of rows is of no
// account. It returns each asset's column in the table, or -1, and each column's source.
func (t *Table) chooseAssets(r *records.Records, l *layout.Layout) (columnOf []int, used []*layout.Column, err error) {
	s := l.Series[0]
	records, values, fallbacks := make([]int, len(r.Names)), make([]int, len(r.Names)), make([]int, len(r.Names))
	for i, asset := range r.Assets {
		records[asset]++
		row := r.Cells[i*len(r.Values):]
		if !math.IsNaN(row[s.Value.Slot]) {
			values[asset]++
		}
		if s.Fallback != nil && !math.IsNaN(row[s.Fallback.Slot]) {
			fallbacks[asset]++
		}
	}
	shown := shownNames(r.Names, r.Labels)
	var chosen []int
	for asset, name := range shown {
		if name == "" && values[asset] > 0 {
			line := r.Lines[slices.Index(r.Assets, int32(asset))]
			return nil, nil, fmt.Errorf("%s: the asset has no name; fill in the cell", r.Asset.Place(int(line)))
		}
		if name != "" && records[asset] > 0 && l.Wanted.Admits(name, r.Names[asset]) {
			chosen = append(chosen, asset)
		}
	}
	slices.SortFunc(chosen, func(a, b int) int { return cmp.Compare(shown[a], shown[b]) })
	columnOf = slices.Repeat([]int{-1}, len(r.Names))
	for column, asset := range chosen {
		columnOf[asset], used = column, append(used, s.Prefer(values[asset], fallbacks[asset]))
	}
	if t.Assets = lists.Pick(shown, chosen); l.Label != nil {
		t.Codes = lists.Pick(r.Names, chosen)
	}
	return columnOf, used, nil
}

// shownNames names each asset by its label, and by its code too where labels were reused.
func shownNames(codes, labels []string) []string {
	uses := map[string]int{}
	for i, label := range labels {
		uses[cmp.Or(label, codes[i])]++
	}
	names := slices.Clone(codes)
	for i, label := range labels {
		if label != "" && uses[label] == 1 {
			names[i] = label
		} else if label != "" {
			names[i] = label + "-" + codes[i]
		}
	}
	return names
}
