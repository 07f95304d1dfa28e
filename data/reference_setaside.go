package data

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/table"
)

// SetAside returns the asset of [Options.SetAside], lined up with the market's closes from opening on. It is nil if
// the input has no such asset, or if the asset is part of the market.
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
	var own []*table.Table
	for _, t := range l.tables {
		for column := len(t.Assets) - 1; column >= 0; column-- { // a renamed asset has several
			if l.wanted.SetsAside(t.Names(column)...) {
				own = append(own, t.SplitOff(column))
			}
		}
	}
	l.tables = slices.DeleteFunc(l.tables, func(t *table.Table) bool { return len(t.Assets) == 0 })
	if own == nil {
		return
	}
	l.reading.setAside = sync.OnceValues(func() (*Market, error) {
		for _, t := range own {
			t.Kind = cmp.Or(t.Kind, l.reading.Kind)
		}
		side := &loader{tables: own, reading: Reading{Source: l.reading.Source}}
		return side.build(dates.Window{})
	})
}
