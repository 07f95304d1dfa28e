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
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// pivot makes a table of records that have a row per date and asset.
func (t *Table) pivot(r *records.Records, l *layout.Layout) error {
	if err := limits.CheckSize(len(r.Stamps)-1, 1); err != nil {
		return err
	}
	rows := r.Dates // of each record, once the dates are in order
	instants, order, err := r.ReadDates(r.Stamps, l.Options.DateOrder, func(i int) int { return slices.Index(rows, int32(i)) })
	if err != nil {
		return err
	}
	t.Order = order
	t.dropClocks(instants)
	var rowOfStamp []int32
	t.Instants, rowOfStamp = dates.MergeInstants(instants)
	parallel.Parts(len(rows), func(_, from, to int) { lists.Renumber(rows[from:to], rowOfStamp) })
	when := func(record int) int64 { return int64(rows[record]) }
	events := applyCRSPCodes(l, r, when)
	applyFactors(l, r, when)
	columnOf, used, spans, err := t.chooseAssets(r, l)
	if err != nil || len(used) == 0 {
		return err
	}
	if t.Grid, err = newGrid(t.Assets, len(t.Instants), spans); err != nil {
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
	t.Place = func(row, asset int) string { return used[asset].Place(r.Line(record(row, asset))) }
	if i := t.spread(r, columnOf, used); i < len(rows) {
		row, column := int(rows[i]), columnOf[r.Assets[i]]
		return l.Conflict(fmt.Sprintf("%s: duplicate of %s for %s on line %d, with another value", r.Date.Place(r.Line(i)),
			t.when(t.Instants[row]), text.Quote(t.Assets[column]), l.FileLine(r.Line(record(row, column)))))
	}
	return nil
}

// spread writes each record's value to its cell. It returns the first record whose cell holds another
// value, or else their count. Each goroutine takes some of the rows.
func (t *Table) spread(r *records.Records, columnOf []int, used []*layout.Column) (duplicate int) {
	targets := make([]struct{ column, slot int32 }, len(columnOf))
	for asset, column := range columnOf {
		if targets[asset].column = int32(column); column >= 0 {
			targets[asset].slot = int32(used[column].Slot)
		}
	}
	duplicates := slices.Repeat([]int{len(r.Dates)}, parallel.Workers())
	parallel.Parts(len(r.Dates), func(part, from, to int) {
		first, end := from*t.Rows()/len(r.Dates), to*t.Rows()/len(r.Dates)
		for row := first; row < end; row++ {
			vec.Fill(t.Stored(row), math.NaN())
		}
		grid, assets, values, width := t.Grid, r.Assets[:len(r.Dates)], r.Cells, len(r.Values)
		for i, row := range r.Dates {
			if uint(int(row)-first) >= uint(end-first) {
				continue
			}
			target := targets[assets[i]]
			if target.column < 0 {
				continue
			}
			cell, value := grid.Cell(int(row), int(target.column)), values[i*width+int(target.slot)]
			if math.IsNaN(*cell) {
				*cell = value
			} else if !t.merge(cell, value, t.Instants[row]) {
				duplicates[part] = i
				return
			}
		}
	})
	return slices.Min(duplicates)
}

// An extent is what the records hold of one asset.
type extent struct {
	sparse.Span
	values, fallbacks int
}

func extentsOf(r *records.Records, value, fallback *layout.Column) []extent {
	parts := make([][]extent, parallel.Workers())
	parallel.Parts(len(r.Assets), func(part, from, to int) {
		extents := make([]extent, len(r.Names))
		for i := from; i < to; i++ {
			e, row := &extents[r.Assets[i]], int(r.Dates[i])
			e.Include(row, row+1)
			if !math.IsNaN(*r.Cell(i, value)) {
				e.values++
			}
			if fallback != nil && !math.IsNaN(*r.Cell(i, fallback)) {
				e.fallbacks++
			}
		}
		parts[part] = extents
	})
	for _, extents := range parts[1:] {
		for asset, e := range extents {
			if all := &parts[0][asset]; e.End > 0 {
				all.Include(e.First, e.End)
				all.values, all.fallbacks = all.values+e.values, all.fallbacks+e.fallbacks
			}
		}
	}
	return parts[0]
}

// chooseAssets names the wanted assets, in alphabetical order so that the order of rows is of no
// account. It returns each asset's column in the table, or -1, and each column's source and rows.
func (t *Table) chooseAssets(r *records.Records, l *layout.Layout) (columnOf []int, used []*layout.Column, spans []sparse.Span, err error) {
	s := l.Series[0]
	extents := extentsOf(r, s.Value, s.Fallback)
	shown := shownNames(r.Names, r.Labels)
	var chosen []int
	for asset, name := range shown {
		if name == "" && extents[asset].values > 0 {
			line := r.Line(slices.Index(r.Assets, int32(asset)))
			return nil, nil, nil, fmt.Errorf("%s: the asset has no name; fill in the cell", r.Asset.Place(line))
		}
		if name != "" && extents[asset].End > 0 && l.Wanted.Admits(name, r.Names[asset]) {
			chosen = append(chosen, asset)
		}
	}
	if !l.InFileOrder() {
		slices.SortFunc(chosen, func(a, b int) int { return cmp.Compare(shown[a], shown[b]) })
	}
	columnOf = slices.Repeat([]int{-1}, len(r.Names))
	for column, asset := range chosen {
		e := extents[asset]
		columnOf[asset], used, spans = column, append(used, s.Prefer(e.values, e.fallbacks)), append(spans, e.Span)
	}
	if t.Assets = lists.Pick(shown, chosen); l.Label != nil {
		t.Codes = lists.Pick(r.Names, chosen)
	}
	return columnOf, used, spans, nil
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
