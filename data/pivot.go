package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// pivot makes a table of records that have a row per date and asset.
func (t *table) pivot(r *records, l *layout) error {
	var stamps interner[stamp]
	rows := make([]int32, len(r.stamps)) // of each record
	for i, s := range r.stamps {
		if rows[i] = stamps.number(s); len(stamps.keys) > MaxPeriods+1 {
			return checkSize(len(stamps.keys), 1)
		}
	}
	if l.guessedAsset && len(stamps.keys) == len(rows) && (len(r.names) > 1 || l.asset.field.role != assetField) {
		// No date has two rows, so the column holds remarks on one asset.
		t.notes = append(t.notes, "left out the column "+showName(l.asset.label()))
		t.layout, l.name, r.asset = singleLayout, singleLayout, nil
		return t.arrange(r, l)
	}
	instants, order, err := r.readDates(stamps.keys, l.options.DateOrder, func(i int) int { return slices.Index(rows, int32(i)) })
	if err != nil {
		return err
	}
	t.order = order
	t.dropClocks(instants)
	var rowOfStamp []int32
	t.instants, rowOfStamp = mergeInstants(instants)
	for i, number := range rows {
		rows[i] = rowOfStamp[number]
	}
	when := func(record int) int64 { return int64(rows[record]) }
	events := l.applyCRSPCodes(r, when)
	l.applyFactors(r, when)
	columnOf, used, err := t.chooseAssets(r, l)
	if err != nil || len(used) == 0 {
		return err
	}
	if err := checkTable(len(t.instants), len(used)); err != nil {
		return fmt.Errorf("%w; choose fewer assets with --assets", err)
	}
	t.describe(l, used)
	for _, e := range events {
		if e.asset, e.at = columnOf[r.assets[e.record]], t.instants[rows[e.record]]; e.asset >= 0 {
			t.events = append(t.events, e.event)
		}
	}
	record := func(row, column int) int {
		for i := range rows {
			if int(rows[i]) == row && columnOf[r.assets[i]] == column {
				return i
			}
		}
		return 0
	}
	t.place = func(row, asset int) string { return used[asset].place(int(r.lines[record(row, asset)])) }
	t.Cells = newCells(len(t.instants) * len(used))
	vec.Fill(t.Cells, math.NaN())
	seen := make([]uint64, len(t.Cells)/64+1)
	for i, row := range rows {
		column := columnOf[r.assets[i]]
		if column < 0 {
			continue
		}
		at, value := int(row)*len(used)+column, r.cells[i*len(r.values)+used[column].slot]
		// CRSP repeats a row for each distribution on its date.
		if seen[at/64]&(1<<(at%64)) != 0 && !(l.isCRSP && cmp.Compare(value, t.Cells[at]) == 0) {
			return fmt.Errorf("%s: duplicate of %s for %s on line %d; remove one of the rows", r.date.place(int(r.lines[i])),
				t.when(t.instants[row]), quote(t.Assets[column]), r.lines[record(int(row), column)])
		}
		t.Cells[at] = value
		seen[at/64] |= 1 << (at % 64)
	}
	return nil
}

// chooseAssets names the wanted assets, in alphabetical order so that the order of rows is of no
// account. It returns each asset's column in the table, or -1, and each column's source.
func (t *table) chooseAssets(r *records, l *layout) (columnOf []int, used []*column, err error) {
	s := l.series[0]
	records, values, fallbacks := make([]int, len(r.names)), make([]int, len(r.names)), make([]int, len(r.names))
	for i, asset := range r.assets {
		records[asset]++
		row := r.cells[i*len(r.values):]
		if !math.IsNaN(row[s.value.slot]) {
			values[asset]++
		}
		if s.fallback != nil && !math.IsNaN(row[s.fallback.slot]) {
			fallbacks[asset]++
		}
	}
	shown := shownNames(r.names, r.labels)
	var chosen []int
	for asset, name := range shown {
		if name == "" && values[asset] > 0 {
			line := r.lines[slices.Index(r.assets, int32(asset))]
			return nil, nil, fmt.Errorf("%s: the asset has no name; fill in the cell", r.asset.place(int(line)))
		}
		if name != "" && records[asset] > 0 && l.wanted.admits(name, r.names[asset]) {
			chosen = append(chosen, asset)
		}
	}
	slices.SortFunc(chosen, func(a, b int) int { return cmp.Compare(shown[a], shown[b]) })
	columnOf = slices.Repeat([]int{-1}, len(r.names))
	for column, asset := range chosen {
		columnOf[asset], used = column, append(used, s.prefer(values[asset], fallbacks[asset]))
	}
	if t.Assets = pick(shown, chosen); l.label != nil {
		t.codes = pick(r.names, chosen)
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
