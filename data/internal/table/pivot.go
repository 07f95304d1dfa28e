package table

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/limits"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/text"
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
	events := applyCRSPCodes(l, r, rows)
	applyFactors(l, r, rows)
	runs := runsOf(r)
	spans := rowsOf(r, runs)
	chosen, err := t.chooseAssets(r, l, spans)
	if err != nil || len(chosen) == 0 {
		return err
	}
	columnOf, used := slices.Repeat([]int{-1}, len(r.Names)), lists.Pick(valueColumns(r, l), chosen)
	for column, asset := range chosen {
		columnOf[asset] = column
	}
	if t.Grid, err = newGrid(t.Assets, len(t.Instants), lists.Pick(spans, chosen)); err != nil {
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
	if runs != nil {
		t.transpose(r, used, lists.Pick(runs, chosen))
	} else if i := t.spread(r, columnOf, used); i < len(rows) {
		row, column := int(rows[i]), columnOf[r.Assets[i]]
		return l.Conflict(fmt.Sprintf("%s: duplicate of %s for %s on line %d, with another value", r.Date.Place(r.Line(i)),
			t.when(t.Instants[row]), text.Quote(t.Assets[column]), l.FileLine(r.Line(record(row, column)))))
	}
	return nil
}

// valueColumns returns the column that each asset's values come from.
func valueColumns(r *records.Records, l *layout.Layout) []*layout.Column {
	s := l.Series[0]
	columns := slices.Repeat([]*layout.Column{s.Value}, len(r.Names))
	if s.Fallback != nil {
		fallbacks := countValues(r, s.Fallback)
		for asset, values := range countValues(r, s.Value) {
			columns[asset] = s.Prefer(values, fallbacks[asset])
		}
	}
	return columns
}

// chooseAssets names the wanted assets, in alphabetical order so that the order of rows is of no
// account, and returns their numbers in the records.
func (t *Table) chooseAssets(r *records.Records, l *layout.Layout, spans []sparse.Span) (chosen []int, err error) {
	shown := shownNames(r.Names, r.Labels)
	for asset, name := range shown {
		if name == "" && countValues(r, l.Series[0].Value)[asset] > 0 {
			line := r.Line(slices.Index(r.Assets, int32(asset)))
			return nil, fmt.Errorf("%s: the asset has no name; fill in the cell", r.Asset.Place(line))
		}
		if name != "" && spans[asset].End > 0 && l.Wanted.Admits(name, r.Names[asset]) {
			chosen = append(chosen, asset)
		}
	}
	if !l.InFileOrder() {
		slices.SortFunc(chosen, func(a, b int) int { return cmp.Compare(shown[a], shown[b]) })
	}
	if t.Assets = lists.Pick(shown, chosen); l.Label != nil {
		t.Codes = lists.Pick(r.Names, chosen)
	}
	return chosen, nil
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
