package data

import (
	"cmp"
	"slices"
	"sync"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/sidelist"
	"example.com/backtest/data/internal/table"
)

// A nameIndex finds a market's assets by name. Its maps are made when they are first needed.
type nameIndex struct {
	codes         map[string]string // the vendor's code for each asset that is shown by its ticker
	once          sync.Once
	exact, folded map[string]int
}

// renewed returns an index for other assets from the same input.
func (x *nameIndex) renewed() *nameIndex {
	return &nameIndex{codes: cmp.Or(x, new(nameIndex)).codes}
}

func codesOf(tables []*table.Table) map[string]string {
	codes := map[string]string{}
	for _, t := range tables {
		for i, code := range t.Codes {
			codes[t.Assets[i]] = code
		}
	}
	return codes
}

// Find returns the column of the asset that a name means: in any letter case or Unicode form, or as
// CRSP's or Compustat's code.
func (m *Market) Find(name string) (column int, ok bool) {
	x := cmp.Or(m.names, new(nameIndex))
	x.once.Do(func() {
		x.exact, x.folded = map[string]int{}, map[string]int{}
		for i, asset := range m.Assets {
			if code, has := x.codes[asset]; has {
				x.folded[layout.Fold(code)] = i
			}
		}
		for i, asset := range m.Assets {
			x.exact[asset], x.folded[layout.Fold(asset)] = i, i
		}
	})
	column, ok = x.exact[name]
	if !ok {
		column, ok = x.folded[layout.Fold(sidelist.Unguarded(name))]
	}
	return column, ok
}

// Keep returns the market of only some columns, which are distinct and at least one, in the order
// given. It has the same closes, even those at which none of these assets has a price.
func (m *Market) Keep(columns []int) *Market {
	kept := *m
	kept.Assets, kept.names = lists.Pick(m.Assets, columns), m.names.renewed()
	kept.hasCash = m.hasCash && columns[len(columns)-1] == len(m.Assets)-1
	kept.keepColumns(len(m.Assets), columns)
	if m.Volumes != nil {
		kept.Volumes = lists.Pick(m.Volumes, columns)
	}
	if m.Groups != nil {
		kept.Groups = lists.Pick(m.Groups, columns)
	}
	kept.Signals = slices.Clone(m.Signals)
	for i, signal := range m.Signals {
		kept.Signals[i].Scores = lists.Pick(signal.Scores, columns)
	}
	if m.quotes != nil {
		kept.quotes = lists.Pick(m.quotes, columns)
	}
	moved := slices.Repeat([]int{-1}, len(m.Assets))
	for to, from := range columns {
		moved[from] = to
	}
	kept.Absences = nil
	for _, a := range m.Absences {
		a.Asset = moved[a.Asset]
		if a.Asset >= 0 {
			kept.Absences = append(kept.Absences, a)
		}
	}
	slices.SortFunc(kept.Absences, func(x, y Absence) int { return cmp.Or(x.From-y.From, x.Asset-y.Asset) })
	return &kept
}
