package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
)

// Options say how to read files. The zero value infers everything and keeps all the data.
type Options struct {
	Kind Kind
	// Column names the value where a file has several fields per asset, or numbers it from 1.
	Column    string
	DateOrder DateOrder
	Decimal   Decimal
	// Assets, if not empty, names the assets to keep, and Exclude those to drop.
	Assets, Exclude []string
	// SetAside names an asset to keep for [Reading.SetAside] if Assets or Exclude leave it out.
	SetAside string
	// Opening is the first close at which [LoadReference] needs a value.
	Opening int
	// From and To are the first and last dates to keep. A year, month or day includes all of itself.
	From, To string
	// DelistAfter is as for [NewMarket].
	DelistAfter int
	// PeriodsPerYear overrides what the dates suggest.
	PeriodsPerYear float64
	// KeepPrices asks for [Market.Prices].
	KeepPrices bool
	// SkipHash leaves [Input.SHA256] empty.
	SkipHash bool
	// Jobs limits the cores to use. Zero means all.
	Jobs int
	// Stdin is read for the path "-". Nil means standard input.
	Stdin io.Reader
	// Formats are the binary formats to accept.
	Formats []Format

	// decimalIsHint lets a side file have another decimal mark than the data.
	decimalIsHint bool
}

func (o *Options) jobs() int {
	if cores := runtime.GOMAXPROCS(0); o.Jobs < 1 || o.Jobs > cores {
		return cores
	}
	return o.Jobs
}

// Load reads files, folders of files, or "-" for standard input, and joins them on their dates.
// A wrong option gives an [*OptionError].
func Load(ctx context.Context, paths []string, o Options) (*Market, *Reading, error) {
	if len(paths) == 0 {
		return nil, nil, optionErrorf("--data", "give a file or a folder of prices")
	}
	if !(o.PeriodsPerYear >= 0) || math.IsInf(o.PeriodsPerYear, 0) {
		return nil, nil, optionErrorf("--periods-per-year", "%v is not a positive number", o.PeriodsPerYear)
	}
	l := &loader{Options: o, wanted: newSelection(o.Assets, o.Exclude, o.SetAside)}
	m, err := l.load(ctx, paths)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, err
	}
	return m, &l.reading, nil
}

// A loader is one call of Load.
type loader struct {
	Options
	wanted  *selection
	tables  []*table
	reading Reading
}

func (l *loader) load(ctx context.Context, paths []string) (*Market, error) {
	window, err := parseWindow(l.From, l.To, l.DateOrder)
	if err != nil {
		return nil, err
	}
	l.reading.Source = describePaths(paths)
	for _, step := range []func() error{func() error { return l.readFiles(ctx, paths) }, l.selectAssets, l.settleKind} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return l.build(window)
}

// build makes a market of the tables.
func (l *loader) build(window window) (*Market, error) {
	t, err := join(l.tables)
	if err != nil {
		return nil, err
	}
	merged, err := t.align()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.reading.Source, err)
	} else if merged > 0 {
		l.reading.note("moved " + counted(merged, "row") + " to the later date that other assets give the same period's end")
	}
	b := builder{Values: t.Values, delistAfter: l.DelistAfter, keepPrices: l.KeepPrices, source: l.reading.Source}
	if b.Kind = l.reading.Kind; t.dated {
		b.Times = timesOf(t.instants)
	}
	first, err := window.cut(&b.Values)
	if err != nil {
		return nil, err
	}
	b.events = eventsWithin(placeEvents(l.tables, t.Assets, t.instants), first, b.rows())
	b.place = func(row int, asset string) string {
		var at instant
		if t.instants != nil {
			at = t.instants[first+row]
		}
		if merged > 0 { // the rows no longer match the lines
			return fmt.Sprintf("%s: %s, %s", l.reading.Source, quote(asset), at)
		}
		return locate(l.tables, at, row, asset)
	}
	m, err := b.build()
	if err != nil {
		return nil, err
	}
	if l.PeriodsPerYear > 0 {
		m.PeriodsPerYear, m.ByCalendar = l.PeriodsPerYear, false
	}
	m.fromEves = slices.ContainsFunc(l.tables, func(t *table) bool { return t.fromEves })
	l.reading.describe(m, &b, l.tables)
	return m, nil
}

// readFiles reads one file on all cores, or many files side by side.
func (l *loader) readFiles(ctx context.Context, paths []string) error {
	files, skipped, err := listFiles(paths, l.wanted)
	if err != nil {
		return err
	}
	tables, failures := make([]*table, len(files)), make([]error, len(files))
	isFatal := func(i int) bool {
		_, open := errors.AsType[openOrderError](failures[i])
		return failures[i] != nil && !open && (!files[i].found || !holdsNothing(failures[i]))
	}
	var next atomic.Int64
	together(min(l.jobs(), len(files)), func() {
		for i := int(next.Add(1)) - 1; i < len(files) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			tables[i], failures[i] = readTable(ctx, files[i].path, &l.Options, l.wanted, max(l.jobs()/len(files), 1))
			if isFatal(i) {
				next.Add(int64(len(files))) // earlier files still finish, so the same error is reported each time
			}
		}
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for i, f := range files {
		if isFatal(i) {
			return inFile(f.path, failures[i])
		}
	}
	for i, f := range files {
		if holdsNothing(failures[i]) {
			skipped, l.reading.Inputs = append(skipped, f.path), append(l.reading.Inputs, Input{Name: f.path})
			continue
		}
		if failures[i] != nil {
			o := l.Options
			if o.DateOrder = orderOfLike(tables[i], tables); o.DateOrder != AutoOrder && f.path != "-" {
				tables[i], failures[i] = readTable(ctx, f.path, &o, l.wanted, l.jobs())
			}
		}
		if failures[i] != nil {
			return inFile(f.path, failures[i])
		}
		l.tables, l.reading.Inputs = append(l.tables, tables[i]), append(l.reading.Inputs, tables[i].input)
	}
	if len(l.tables) == 0 && len(files) > 0 {
		return inFile(files[0].path, errNoRows)
	}
	if len(skipped) > 0 {
		l.reading.note("skipped what holds no table of data: " + listed(skipped))
	}
	return nil
}

func holdsNothing(err error) bool { return errors.Is(err, errNoRows) || errors.Is(err, errEmpty) }

// orderOfLike returns the date order on which the files with the same header as t agree, if any.
func orderOfLike(t *table, tables []*table) (order DateOrder) {
	for _, other := range tables {
		if other == nil || other.order == AutoOrder || other.header != t.header {
			continue
		}
		if order != AutoOrder && order != other.order {
			return AutoOrder
		}
		order = other.order
	}
	return order
}

// selectAssets drops unwanted files of one asset. Larger tables chose their assets as they were read.
func (l *loader) selectAssets() error {
	nameByFiles(l.tables)
	l.tables = slices.DeleteFunc(l.tables, func(t *table) bool {
		return len(t.Assets) == 0 || len(t.Assets) == 1 && t.codes == nil && !l.wanted.admits(t.Assets[0])
	})
	if err := l.wanted.check(); err != nil {
		return err
	}
	l.setAside()
	if len(l.tables) == 0 && len(l.Exclude) > 0 {
		return optionErrorf("--exclude", "no asset is left")
	} else if len(l.tables) == 0 {
		return fmt.Errorf("%s: %w", l.reading.Source, errNoValues)
	}
	return nil
}

// settleKind finds the one kind that all the files hold. A file too short to tell goes with the rest.
func (l *loader) settleKind() error {
	r := &l.reading
	r.Kind, r.Inferred = l.Kind, l.Kind == Auto
	var witness *table
	var unsure error
	for _, t := range l.tables {
		if !r.Inferred {
			break
		}
		var err error
		if t.Kind == Auto {
			t.Kind, err = t.inferKind()
		}
		switch {
		case errors.Is(err, errWhichReturns):
			return openKindError{inFile(t.input.Name, err)}
		case err != nil:
			unsure = cmp.Or(unsure, inFile(t.input.Name, err))
		case witness == nil:
			witness, r.Kind = t, t.Kind
		case t.Kind != r.Kind:
			return fmt.Errorf("%s seems to hold %s and %s %s; give files of one kind, and --kind if they are",
				showInput(witness.input.Name), r.Kind, showInput(t.input.Name), t.Kind)
		}
	}
	if r.Kind == Auto {
		return openKindError{unsure}
	}
	l.blankCodes()
	return nil
}

func (l *loader) blankCodes() {
	if l.reading.Kind == Percent {
		for _, t := range l.tables {
			blankFrenchCodes(t.Cells)
		}
	}
}

// blankFrenchCodes empties the cells that hold Kenneth French's codes for a missing return.
func blankFrenchCodes(cells []float64) {
	for i, value := range cells {
		if isFrenchCode(value) {
			cells[i] = math.NaN()
		}
	}
}

func isFrenchCode(value float64) bool { return value == -99.99 || value == -999 }
