// Package table turns a file's records into a row per date and a column per asset, and joins such tables.
package table

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/limits"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/pages"
)

// A Table is one file's values, with a column per asset and its rows in order of time.
type Table struct {
	Grid
	// Kind is what the options or the file say that its values are, if they do.
	Kind        layout.Kind
	KindIsGiven bool
	// Instants dates or numbers the rows, or is nil.
	Instants         []dates.Instant
	Dated, intraday  bool
	ShiftedMidnights bool // see restoreMidnights
	Order            dates.Order
	// Codes holds another name for each asset, or is nil.
	Codes []string
	// identifiers holds the ISIN or the like of some assets, by name.
	identifiers map[string]string
	events      []Event

	Path, Hash            string
	Layout, Column        string
	Header                string
	Adjusted              bool
	hintsAtReturns        bool
	HasPercents           bool
	isFrench, isCompustat bool
	InCRSPUnits           bool // of volume
	// isNamed means that the file, and not its name or a heading of values, names the assets.
	isNamed bool
	window  dates.Window
	Notes   []string
	// Place names the cell that a value came from.
	Place func(row, asset int) string
}

// Read reads one file on so many goroutines.
func Read(ctx context.Context, path string, o *layout.Options, workers int) (*Table, error) {
	var l *layout.Layout
	r, err := records.Read(ctx, path, o, workers, func(p *layout.Plan) (err error) {
		l, err = layout.Find(p, path)
		return err
	})
	if err != nil {
		return nil, err
	}
	t := &Table{Path: path, Hash: r.Hash, Layout: l.Title(), window: o.Window, Notes: append(l.Notes, r.Notes...)}
	if len(l.Series) == 0 {
		return t, nil
	}
	if l.HeaderRow >= 0 {
		t.Header = l.Above[l.HeaderRow].String()
	}
	t.Dated = r.Date != nil && r.Numeric != dates.PeriodNumbers
	t.isFrench, t.isCompustat = l.IsFrench, l.IsCompustatReturn()
	blankMissing(l, r)
	if t.Kind, err = settlePercents(l, r); err != nil {
		return nil, err
	}
	t.Kind, t.KindIsGiven = cmp.Or(o.Kind, t.Kind), o.Kind != layout.Auto
	t.HasPercents = r.Percent.Column != nil
	t.hintsAtReturns = t.Kind == layout.Auto && l.HintsAtReturns()
	if err := t.priceVolumes(l, r); err != nil {
		return nil, err
	}
	t.takeIdentifiers(l, r)
	t.isNamed = l.Name == layout.Long || l.Name == layout.Grouped
	key, names := r.Asset, r.Names
	if err := cmp.Or(t.findOneAsset(l, r), checkCurrency(l, r, key, names)); err != nil {
		return t, err
	}
	if r.Asset != nil {
		err = t.pivot(r, l)
	} else {
		err = t.arrange(r, l)
	}
	r.Cells, r.Stamps, r.Above, r.Sample = nil, nil, nil, nil // place keeps the rest alive
	return t, err
}

// blankMissing empties the values that the user says mean no value, where those are numbers.
func blankMissing(l *layout.Layout, r *records.Records) {
	for _, code := range layout.NumbersAmong(l.Options.Missing) {
		for position, value := range r.Cells {
			if value == code && r.Values[position%len(r.Values)].IsOwnValue() {
				r.Cells[position] = math.NaN()
			}
		}
	}
}

// settlePercents returns what the file says that its values are, once percent signs are accounted for.
func settlePercents(l *layout.Layout, r *records.Records) (layout.Kind, error) {
	given := l.Options.Kind
	switch {
	case r.Percent.Column == nil || given == layout.Percent:
		return l.Kind, nil
	case given == layout.Prices && !mixesPercents(r): // as bonds are quoted
		return l.Kind, nil
	case cmp.Or(given, l.Kind) == layout.Prices:
		return layout.Auto, r.Percent.Errorf("is a percentage, not a price; correct the cell or {Kind}")
	case given != layout.Auto || l.Kind != layout.Auto && l.Kind != layout.Percent:
		r.DividePercents()
		return l.Kind, nil
	}
	least := math.Inf(1)
	for position, value := range r.Cells {
		if value < least {
			least = value
		}
		if math.Abs(value) > 0 && (position >= len(r.Percents) || !r.Percents[position]) {
			return layout.Auto, r.Percent.Errorf("is a percentage among plain numbers; correct the cell or give {Kind}")
		}
	}
	if least > 50 {
		return layout.Auto, r.Percent.Errorf("can be a return, a price relative or a price; give {Kind} percent, relatives or prices")
	}
	return layout.Percent, nil
}

// mixesPercents reports a column in which only some of the values have a percent sign.
func mixesPercents(r *records.Records) bool {
	plain, marked := make([]bool, len(r.Values)), make([]bool, len(r.Values))
	for position, value := range r.Cells {
		slot, isMarked := position%len(r.Values), position < len(r.Percents) && r.Percents[position]
		plain[slot], marked[slot] = plain[slot] || !isMarked && !math.IsNaN(value), marked[slot] || isMarked
		if plain[slot] && marked[slot] {
			return true
		}
	}
	return false
}

// describe records which columns the values came from.
func (t *Table) describe(l *layout.Layout, used []*layout.Column) {
	if l.Name == layout.Wide {
		return
	}
	names := layout.Labels(used)
	slices.Sort(names)
	t.Column = strings.Join(slices.Compact(names), " or ")
	t.Adjusted = !slices.ContainsFunc(used, func(c *layout.Column) bool {
		return c.Field != layout.Field{Role: layout.ValueField, Rank: layout.AdjustedRank}
	})
	t.Adjusted = t.Adjusted || l.Splits != nil
	for _, c := range []*layout.Column{l.Delisting, l.Splits, l.Dividends, l.Unit} {
		if c != nil {
			t.Column += " and " + c.Name
		}
	}
}

// arrange makes a table of records that have a row per date.
func (t *Table) arrange(r *records.Records, l *layout.Layout) error {
	if r.Date != nil {
		var err error
		if t.Instants, t.Order, err = r.ReadDates(r.Stamps, l.Options.DateOrder, func(i int) int { return i }); err != nil {
			return err
		}
	}
	var events []recordEvent
	if l.IsCRSP || cmp.Or(l.Delisting, l.Splits, l.Dividends, l.Unit) != nil {
		_, rows := dates.MergeInstants(t.Instants)
		for len(rows) < r.Len() { // without dates
			rows = append(rows, int32(len(rows)))
		}
		events = applyCRSPCodes(l, r, rows)
		applyFactors(l, r, rows)
	}
	used := make([]*layout.Column, len(l.Series))
	var present []int
	if len(r.Values) > len(l.Series) {
		present = make([]int, len(r.Values))
		for row := range slices.Chunk(r.Cells, len(r.Values)) {
			for slot, value := range row {
				if !math.IsNaN(value) {
					present[slot]++
				}
			}
		}
	}
	for i, s := range l.Series {
		if used[i] = s.Value; s.Fallback != nil {
			used[i] = s.Prefer(present[s.Value.Slot], present[s.Fallback.Slot])
		}
		t.Assets = append(t.Assets, s.Asset)
	}
	t.describe(l, used)
	t.Cells = r.Cells
	if !slices.Equal(used, r.Values) {
		if err := limits.CheckTable(r.Len(), len(used)); err != nil {
			return err
		}
		t.Cells = pages.Make[float64](r.Len() * len(used))[:0]
		for row := range slices.Chunk(r.Cells, len(r.Values)) {
			for _, c := range used {
				t.Cells = append(t.Cells, row[c.Slot])
			}
		}
	}
	lines := r.AllLines()
	t.Place = func(row, asset int) string { return used[asset].Place(int(lines[row])) }
	if r.Date == nil {
		return nil
	}
	t.dropClocks(t.Instants)
	for _, e := range events {
		e.at = t.Instants[e.record]
		t.events = append(t.events, e.Event)
	}
	t.sortRows(lines)
	return t.mergeRepeats(l, lines)
}

// mergeRepeats makes one row of those that have one date, as long as they agree.
func (t *Table) mergeRepeats(l *layout.Layout, lines []int32) error {
	kept := 1
	for i := 1; i < len(t.Instants); i++ {
		if at := t.Instants[i]; at.Millis() == t.Instants[kept-1].Millis() {
			for asset, value := range t.Row(i) {
				if !t.merge(&t.Row(kept - 1)[asset], value, at) {
					first, second := min(lines[kept-1], lines[i]), max(lines[kept-1], lines[i])
					return l.Conflict(fmt.Sprintf("%s: duplicate of %s on line %d, with another value", l.Date.Place(int(second)), t.when(at), first))
				}
			}
			continue
		}
		if kept < i {
			t.Instants[kept], lines[kept] = t.Instants[i], lines[i]
			copy(t.Row(kept), t.Row(i))
		}
		kept++
	}
	t.Instants, t.Cells = t.Instants[:kept], t.Cells[:kept*len(t.Assets)]
	return nil
}

// merge puts a value in an empty cell, and reports whether the two agree or lie outside the window.
func (t *Table) merge(cell *float64, value float64, at dates.Instant) bool {
	if math.IsNaN(*cell) {
		*cell = value
	}
	return *cell == value || math.IsNaN(value) || t.Dated && !t.window.Holds(at)
}

func (t *Table) when(at dates.Instant) string {
	if !t.Dated {
		return fmt.Sprint("period ", at.Millis())
	}
	return "date " + at.String()
}

// sortRows puts the oldest row first, in place.
func (t *Table) sortRows(lines []int32) {
	if slices.IsSortedFunc(t.Instants, dates.CompareInstants) {
		return
	}
	from := lists.Sequence(len(t.Instants))
	slices.Reverse(from)
	byTime := func(a, b int) int { return dates.CompareInstants(t.Instants[a], t.Instants[b]) }
	if !slices.IsSortedFunc(from, byTime) {
		slices.SortFunc(from, byTime)
		t.Notes = append(t.Notes, "the rows were out of order, and were sorted by date")
	}
	for start := range from {
		for i := start; from[i] != i; {
			j := from[i]
			if from[i] = i; j == start {
				break
			}
			a, b := t.Row(i), t.Row(j)
			for k := range a {
				a[k], b[k] = b[k], a[k]
			}
			t.Instants[i], t.Instants[j], lines[i], lines[j] = t.Instants[j], t.Instants[i], lines[j], lines[i]
			i = j
		}
	}
}

// KeepWanted drops the other assets.
func (t *Table) KeepWanted(wanted *layout.Selection) {
	columns := slices.DeleteFunc(lists.Sequence(len(t.Assets)), func(column int) bool { return !wanted.Wants(t.Names(column)...) })
	if len(columns) < len(t.Assets) {
		t.keep(columns)
	}
}

// Names returns an asset's name, and its code if it has one.
func (t *Table) Names(column int) []string {
	if t.Codes == nil {
		return t.Assets[column : column+1]
	}
	return []string{t.Assets[column], t.Codes[column]}
}

func (t *Table) keep(columns []int) {
	if t.Codes != nil {
		t.Codes = lists.Pick(t.Codes, columns)
	}
	place := t.Place
	t.KeepAssets(columns)
	t.events = KeepEvents(t.events, columns)
	t.Place = func(row, asset int) string { return place(row, columns[asset]) }
}

// SplitOff takes one asset out into a table of its own.
func (t *Table) SplitOff(column int) *Table {
	one, place, name := *t, t.Place, t.Assets[column]
	one.Grid, one.Instants = Grid{Assets: []string{name}, Cells: make([]float64, t.Rows())}, slices.Clone(t.Instants)
	for row := range one.Cells {
		one.Cells[row] = t.At(row, column)
	}
	one.Codes, one.events = nil, KeepEvents(t.events, []int{column})
	one.Place = func(row, _ int) string { return place(row, column) }
	t.keep(slices.Delete(lists.Sequence(len(t.Assets)), column, column+1))
	return &one
}
