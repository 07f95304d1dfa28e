package data

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// SetAside returns the asset of [Options.SetAside], lined up with the market's closes from opening on.
// It is nil if the input has no such asset, or the market has.
func (r *Reading) SetAside(m *Market, opening int) (*Reference, error) {
	if r.setAside == nil {
		return nil, nil
	}
	series, err := r.setAside()
	if err != nil {
		return nil, err
	}
	reference, err := lineUp(series, m, opening)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Source, err)
	}
	return reference, nil
}

// setAside moves the asset that was read only as a reference out of the tables, so that it has no
// say in the market's dates or kind.
func (l *loader) setAside() {
	var own []*table
	for _, t := range l.tables {
		for column, name := range t.Assets {
			code := name
			if t.codes != nil {
				code = t.codes[column]
			}
			if l.wanted.setsAside(name, code) {
				own = append(own, t.splitOff(column))
				break
			}
		}
	}
	l.tables = slices.DeleteFunc(l.tables, func(t *table) bool { return len(t.Assets) == 0 })
	if own == nil {
		return
	}
	l.reading.setAside = sync.OnceValues(func() (*Market, error) {
		side := &loader{tables: own, reading: Reading{Source: l.reading.Source, Kind: cmp.Or(l.Kind, own[0].Kind, l.reading.Kind)}}
		side.blankCodes()
		return side.build(window{})
	})
}

// splitOff takes one asset out into a table of its own.
func (t *table) splitOff(column int) *table {
	one, place, name := *t, t.place, t.Assets[column]
	one.Assets, one.Cells, one.instants = []string{name}, make([]float64, t.rows()), slices.Clone(t.instants)
	for row := range one.Cells {
		one.Cells[row] = t.row(row)[column]
	}
	others := slices.Delete(sequence(len(t.Assets)), column, column+1)
	t.keepAssets(others)
	one.events, t.events = keepEvents(t.events, []int{column}), keepEvents(t.events, others)
	one.place = func(row, _ int) string { return place(row, column) }
	t.place = func(row, asset int) string { return place(row, others[asset]) }
	return &one
}
