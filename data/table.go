package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// A table is one file's values, with a column per asset and its rows in order of time.
type table struct {
	Values // without Times
	// instants dates or numbers the rows, or is nil.
	instants        []instant
	dated, intraday bool
	fromEves        bool // see restoreMidnights
	order           DateOrder
	// codes holds another name for each asset, or is nil.
	codes  []string
	events []event

	input          Input
	layout, column string
	header         string
	adjusted       bool
	hintsAtReturns bool
	hasPercents    bool
	notes          []string
	// place names the cell that a value came from.
	place func(row, asset int) string
}

func readTable(ctx context.Context, path string, o *Options, wanted *selection, jobs int) (*table, error) {
	var l *layout
	r, err := readRecords(ctx, path, o, jobs, func(p *plan) (err error) {
		l, err = findLayout(p, o, wanted, assetOfFile(path))
		return err
	})
	if err != nil {
		return nil, err
	}
	t := &table{input: Input{path, r.hash}, layout: l.name, notes: append(l.notes, r.notes...)}
	if len(l.series) == 0 {
		return t, nil
	}
	if l.headerRow >= 0 {
		t.header = l.above[l.headerRow].String()
	}
	t.dated = r.date != nil && r.numeric != periodNumbers
	if t.Kind, err = l.settlePercents(r); err != nil {
		return nil, err
	}
	t.hasPercents = r.percent.column != nil
	t.hintsAtReturns = t.Kind == Auto && l.hintsAtReturns()
	if r.asset != nil {
		err = t.pivot(r, l)
	} else {
		err = t.arrange(r, l)
	}
	r.cells, r.stamps, r.above, r.sample = nil, nil, nil, nil // place keeps the rest alive
	return t, err
}

// assetOfFile returns a file's name without its extensions, as in BRK.B of BRK.B.csv.gz.
func assetOfFile(path string) string {
	if path == "-" {
		return "asset1"
	}
	name := filepath.Base(path)
	for isDataFile(name) && filepath.Ext(name) != name {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

// settlePercents returns what the file says that its values are, once percent signs are accounted for.
func (l *layout) settlePercents(r *records) (Kind, error) {
	given := l.options.Kind
	switch {
	case r.percent.column == nil || given == Percent:
		return l.kind, nil
	case cmp.Or(given, l.kind) == Prices:
		return Auto, r.percent.errorf("is a percentage, not a price; correct the cell or --kind")
	case given != Auto || l.kind != Auto && l.kind != Percent:
		r.dividePercents()
		return l.kind, nil
	}
	least := math.Inf(1)
	for position, value := range r.cells {
		if value < least {
			least = value
		}
		if math.Abs(value) > 0 && (position >= len(r.percents) || !r.percents[position]) {
			return Auto, r.percent.errorf("is a percentage among plain numbers; correct the cell or give --kind")
		}
	}
	if least > 50 {
		return Auto, r.percent.errorf("can be a return or a price relative; give --kind percent or --kind relatives")
	}
	return Percent, nil
}

// prefer returns the adjusted close, unless it has under half the values of the close.
func (s series) prefer(values, fallbacks int) *column {
	if 2*values < fallbacks {
		return s.fallback
	}
	return s.value
}

// describe records which columns the values came from.
func (t *table) describe(l *layout, used []*column) {
	if l.name == wideLayout {
		return
	}
	names := labels(used)
	slices.Sort(names)
	t.column = strings.Join(slices.Compact(names), " or ")
	t.adjusted = !slices.ContainsFunc(used, func(c *column) bool { return c.field != field{valueField, adjustedRank} })
	t.adjusted = t.adjusted || l.splits != nil
	for _, c := range []*column{l.delisting, l.splits, l.dividends} {
		if c != nil {
			t.column += " and " + c.name
		}
	}
}

// arrange makes a table of records that have a row per date.
func (t *table) arrange(r *records, l *layout) error {
	when := func(record int) int64 { return int64(record) }
	if r.date != nil {
		var err error
		if t.instants, t.order, err = r.readDates(r.stamps, l.options.DateOrder, func(i int) int { return i }); err != nil {
			return err
		}
		when = func(record int) int64 { return t.instants[record].millis() }
	}
	events := l.applyCRSPCodes(r, when)
	l.applyFactors(r, when)
	used := make([]*column, len(l.series))
	var present []int
	if len(r.values) > len(l.series) {
		present = make([]int, len(r.values))
		for row := range slices.Chunk(r.cells, len(r.values)) {
			for slot, value := range row {
				if !math.IsNaN(value) {
					present[slot]++
				}
			}
		}
	}
	for i, s := range l.series {
		if used[i] = s.value; s.fallback != nil {
			used[i] = s.prefer(present[s.value.slot], present[s.fallback.slot])
		}
		t.Assets = append(t.Assets, s.asset)
	}
	t.describe(l, used)
	t.Cells = r.cells
	if !slices.Equal(used, r.values) {
		if err := checkTable(len(r.lines), len(used)); err != nil {
			return err
		}
		t.Cells = newCells(len(r.lines) * len(used))[:0]
		for row := range slices.Chunk(r.cells, len(r.values)) {
			for _, c := range used {
				t.Cells = append(t.Cells, row[c.slot])
			}
		}
	}
	t.place = func(row, asset int) string { return used[asset].place(int(r.lines[row])) }
	if r.date == nil {
		return nil
	}
	t.dropClocks(t.instants)
	for _, e := range events {
		e.at = t.instants[e.record]
		t.events = append(t.events, e.event)
	}
	t.sortRows(r.lines)
	return t.dropRepeats(r)
}

// dropRepeats refuses a date that has two rows, unless one has no values, as where it notes a dividend.
func (t *table) dropRepeats(r *records) error {
	kept := 1
	for i := 1; i < len(t.instants); i++ {
		if t.instants[i].millis() == t.instants[kept-1].millis() {
			if countPresent(t.row(i)) == 0 {
				continue
			}
			if kept--; countPresent(t.row(kept)) > 0 {
				first, second := min(r.lines[kept], r.lines[i]), max(r.lines[kept], r.lines[i])
				return fmt.Errorf("%s: duplicate of %s on line %d; remove one of the rows", r.date.place(int(second)), t.when(t.instants[i]), first)
			}
		}
		if kept < i {
			t.instants[kept], r.lines[kept] = t.instants[i], r.lines[i]
			copy(t.row(kept), t.row(i))
		}
		kept++
	}
	t.instants, t.Cells = t.instants[:kept], t.Cells[:kept*len(t.Assets)]
	return nil
}

func (t *table) when(at instant) string {
	if !t.dated {
		return fmt.Sprint("period ", at.millis())
	}
	return "date " + at.String()
}

// sortRows puts the oldest row first, in place.
func (t *table) sortRows(lines []int32) {
	if slices.IsSortedFunc(t.instants, compareInstants) {
		return
	}
	from := sequence(len(t.instants))
	slices.Reverse(from)
	byTime := func(a, b int) int { return compareInstants(t.instants[a], t.instants[b]) }
	if !slices.IsSortedFunc(from, byTime) {
		slices.SortFunc(from, byTime)
		t.notes = append(t.notes, "the rows were out of order, and were sorted by date")
	}
	for start := range from {
		for i := start; from[i] != i; {
			j := from[i]
			if from[i] = i; j == start {
				break
			}
			a, b := t.row(i), t.row(j)
			for k := range a {
				a[k], b[k] = b[k], a[k]
			}
			t.instants[i], t.instants[j], lines[i], lines[j] = t.instants[j], t.instants[i], lines[j], lines[i]
			i = j
		}
	}
}

// inFile puts the file's name before an error about its content.
func inFile(path string, err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fmt.Errorf("%s: %w", showInput(path), err)
}

func showInput(path string) string {
	if path == "-" {
		return "standard input"
	}
	return showPath(path)
}
