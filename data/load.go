package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/net/html/charset"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// Options say how to read files. The zero value infers everything and keeps all the data.
type Options struct {
	Kind Kind
	// Column names the value where a file has several fields per asset, or numbers it from 1.
	Column string
	// DateColumn and AssetColumn do the same for the dates and for the assets' names. Either may be "none",
	// and Column may be "all" to make every column of numbers an asset.
	DateColumn, AssetColumn string
	// Where keeps the rows that meet conditions of the form COLUMN=VALUE: one for each column named.
	Where []string
	// Missing lists further texts or numbers that mean no value.
	Missing []string
	// Encoding names the text's encoding, such as gbk. Without it, text that is not UTF-8 is read as Windows-1252.
	Encoding string
	// Sheet names a workbook's sheet or a MATLAB file's variable, or numbers it from 1.
	Sheet string
	// DateOrder settles dates such as 01/02/2020. Errors call it DateFormat, as the flag does.
	DateOrder DateOrder
	Decimal   Decimal
	// Dividends says whether a column of dividends is to be added to the close beside it, or is included already.
	Dividends Dividends
	// DelistingReturn, unless it is nil, is the return assumed for a delisting for cause where CRSP gives no return.
	DelistingReturn *float64
	// Traded gives the money traded as a product of columns and numbers, such as "vol*close*100".
	Traded string
	// Assets, if not empty, names the assets to keep, and Exclude those to drop.
	Assets, Exclude []string
	// ExcludeAbsent lets Exclude name assets that the input lacks.
	ExcludeAbsent bool
	// SignedWeights makes [ReadWeights] take each row as it stands, for the caller to check.
	SignedWeights bool
	// IsNeverListed, unless it is nil, reports the assets that the input has and the market lacks, as they have no price or
	// are no members in its time. [ReadWeights] admits their columns, if those give them no weight.
	IsNeverListed func(name string) bool
	// NeedsLatest makes [ReadSignals] refuse a file whose next row is due at the last close.
	NeedsLatest bool
	// IsFirstPart says that the same files have already been read in full. A side file may then name assets that list
	// after To, and a signal may begin after it.
	IsFirstPart bool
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
	// KeepVolumes asks for [Market.Volumes].
	KeepVolumes bool
	// VolumesOptional turns a doubt or a fault in the volumes into a note, and leaves the market without them.
	VolumesOptional bool
	// SkipHash leaves [Input.SHA256] empty.
	SkipHash bool
	// Stdin is read for the path "-". Nil means standard input.
	Stdin io.Reader
	// Progress, if not nil, is given a count that grows toward the files' size as they are read. The
	// function that it returns is called when loading ends.
	Progress func(read *atomic.Int64, size int) (stop func())
	// Formats are the binary formats to accept.
	Formats []format.Format

	// These are options of one side file.
	unit, others, dated       string
	skipsAbsent, holdsFactors bool
	lag, maxAge               *int
	// indexColumns counts the first columns of one file that name its rows, and hold no values.
	indexColumns int
	// readsPartsAlone is slower, but lets an error name the part and its line.
	readsPartsAlone bool
	// These serve [Inspect], and are otherwise nil.
	observeColumns func(paths []string, layout string, columns []ColumnUse)
	observeValues  func(*table.Table, dates.Window)
}

// forStages returns the options for one file.
func (o *Options) forStages() (*layout.Options, error) {
	stages := &layout.Options{
		Source: source.Options{Stdin: o.Stdin, Formats: o.Formats, Sheet: format.Choice(o.Sheet), SkipHash: o.SkipHash},
		Column: o.Column, DateColumn: o.DateColumn, AssetColumn: o.AssetColumn, Where: o.Where, Missing: o.Missing,
		Kind: o.Kind, DateOrder: o.DateOrder, Decimal: o.Decimal, IndexColumns: o.indexColumns,
		KeepPrices: o.KeepPrices, KeepVolumes: o.KeepVolumes, Dividends: o.Dividends, DelistingReturn: o.DelistingReturn, Traded: o.Traded,
		Wanted: layout.NewSelection(o.Assets, o.Exclude, o.SetAside), Observe: o.observeColumns,
	}
	var err error
	if o.Encoding != "" {
		stages.Source.Encoding, _ = charset.Lookup(o.Encoding)
		if stages.Source.Encoding == nil {
			return nil, option.Invalid("Encoding",
				"{Encoding}: %s is unknown; give a name such as gbk, shift_jis, euc-kr, big5 or windows-1251", text.Quote(o.Encoding))
		}
	}
	stages.Window, err = dates.ParseWindow(o.From, o.To, stages.DateOrder)
	return stages, err
}

// Load reads files, folders of files, or "-" for standard input, and joins them on their dates. Like
// every path that this package takes, each may carry options of its own: see [SplitPath].
// [option.IsInvalid] tells a wrong option from a wrong file.
func Load(ctx context.Context, paths []string, o Options) (*Market, *Reading, error) {
	l, err := newLoader(paths, o)
	if err != nil {
		return nil, nil, err
	}
	var m *Market
	if err = l.read(ctx, paths); err == nil {
		m, err = l.build(l.stages.Window)
	}
	if l.stopProgress != nil {
		l.stopProgress()
	}
	if err != nil && l.hasBatches {
		o.readsPartsAlone = true
		return Load(ctx, paths, o)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, adviseForData(err, paths)
	}
	if m.compact != nil {
		l.tables = nil
		// The records are larger than the market, so freeing them now lowers the peak of memory.
		runtime.GC()
	}
	return m, &l.reading, nil
}

// A loader is one call of Load.
type loader struct {
	Options
	stages  *layout.Options
	wanted  *layout.Selection
	tables  []*table.Table
	reading Reading
	// hasBatches means that some table was read from several files at once.
	hasBatches bool
	// stopProgress is nil unless progress is being shown.
	stopProgress func()
}

func newLoader(paths []string, o Options) (*loader, error) {
	if len(paths) == 0 {
		return nil, option.Invalid("Data", "{Data}: give a file or a folder of prices")
	}
	if !(o.PeriodsPerYear >= 0) || math.IsInf(o.PeriodsPerYear, 0) {
		return nil, option.Invalid("PeriodsPerYear", "{PeriodsPerYear}: %v is not a positive number", o.PeriodsPerYear)
	}
	// The options of a lone file apply to the whole market.
	if len(paths) == 1 {
		path, options := SplitPath(paths[0])
		if err := o.setAll(path, options, tableKeys); err != nil {
			return nil, err
		}
	}
	// A pipe cannot be read a second time to find which part an error is in.
	o.readsPartsAlone = o.readsPartsAlone || slices.ContainsFunc(paths, isPipe)
	stages, err := o.forStages()
	if err != nil {
		return nil, err
	}
	return &loader{Options: o, stages: stages, wanted: stages.Wanted, reading: Reading{Source: describePaths(paths)}}, nil
}

// read makes tables of the wanted assets.
func (l *loader) read(ctx context.Context, paths []string) error {
	if err := l.readFiles(ctx, paths); err != nil {
		return err
	}
	if others := table.LinkNames(l.tables, l.wanted); others != nil {
		for _, t := range l.tables {
			if isPipe(t.Path) {
				return source.InFile(t.Path, fmt.Errorf(
					"can be read only once, and the rows of %s may belong to a chosen asset; save it as a file", text.List(others)))
			}
		}
		l.tables, l.reading = nil, Reading{Source: l.reading.Source}
		if err := l.readFiles(ctx, paths); err != nil {
			return err
		}
	}
	if l.Dividends == AddDividends && !slices.ContainsFunc(l.tables, func(t *table.Table) bool { return t.HasDividends }) {
		return option.Invalid("Dividends", "{Dividends} add: %s has no column of dividends beside an unadjusted price",
			l.reading.Source)
	}
	return l.selectAssets()
}

// build makes a market of the tables.
func (l *loader) build(dated dates.Window) (*Market, error) {
	doubt := l.settleKind()
	t, err := table.Join(l.tables)
	if err == nil && l.observeValues != nil {
		l.observeValues(t, dated)
	}
	if err := cmp.Or(doubt, err); err != nil {
		return nil, err
	}
	merged, err := t.Align()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.reading.Source, err)
	} else if merged > 0 {
		l.reading.note("moved " + text.PlainCount(merged, "row") + " to the later date that other assets give the same period's end")
	}
	t.Adjust()
	t.SettleTraded()
	b := builder{Grid: t.Grid, delistAfter: l.DelistAfter, keepPrices: l.KeepPrices, source: l.reading.Source}
	b.Kind = l.reading.Kind
	if t.Dated {
		b.Times = dates.TimesOf(t.Instants)
	}
	first, err := b.keepWithin(dated)
	if err != nil {
		return nil, err
	}
	b.place = func(row int, asset string) string {
		var at dates.Instant
		if t.Instants != nil {
			at = t.Instants[first+row]
		}
		if merged > 0 { // the rows no longer match the lines
			return fmt.Sprintf("%s: %s, %s", l.reading.Source, text.Quote(asset), at)
		}
		return table.Locate(l.tables, at, b.firstClose+row, asset)
	}
	m, err := b.build()
	if err != nil {
		return nil, err
	}
	if l.PeriodsPerYear > 0 {
		m.PeriodsPerYear, m.ByCalendar = l.PeriodsPerYear, false
	}
	m.FirstClose, m.filePeriods = b.firstClose, b.filePeriods
	m.latestClock = l.tables[0].LatestClock
	m.shiftedMidnights = slices.ContainsFunc(l.tables, func(t *table.Table) bool { return t.ShiftedMidnights })
	m.names.codes = codesOf(l.tables)
	l.reading.describe(m, &b, l.tables, l.PeriodsPerYear > 0)
	for _, beside := range b.Beside {
		m.quotes = append(m.quotes, beside.Quotes)
	}
	if l.KeepVolumes {
		err = l.takeVolumes(m, b.Beside)
	}
	return m, err
}

// selectAssets drops the unwanted assets that had to be read anyway, because they were alone in a file or might have
// been another name for a wanted asset.
func (l *loader) selectAssets() error {
	if joined := table.Identify(l.tables, l.wanted); len(joined) > 0 {
		more := ""
		if len(joined) > 3 {
			joined, more = joined[:3], "; and others"
		}
		l.reading.note("made one asset " + strings.Join(joined, "; ") + more)
	}
	for _, t := range l.tables {
		t.KeepWanted(l.wanted)
	}
	if err := l.wanted.Check(l.ExcludeAbsent); err != nil {
		return err
	}
	l.reading.names, l.reading.listsAssets = l.wanted.Seen(), len(l.Assets) > 0
	l.setAside()
	if len(l.tables) == 0 && len(l.Exclude) > 0 {
		return option.Invalid("Exclude", "{Exclude}: no asset is left")
	} else if len(l.tables) == 0 {
		return fmt.Errorf("%s: %w", l.reading.Source, errNoValues)
	}
	return nil
}

// settleKind finds the one kind that all the files hold. A file too short to tell goes with the rest.
func (l *loader) settleKind() error {
	r := &l.reading
	r.Kind, r.Inferred = l.Kind, slices.ContainsFunc(l.tables, func(t *table.Table) bool { return !t.KindIsGiven })
	var witness *table.Table
	var unsure error
	for _, t := range l.tables {
		var err error
		if t.Kind == Auto {
			t.Kind, err = t.InferKind()
		}
		if errors.Is(err, table.ErrWhichReturns) && l.holdsFactors && kindOfFactors(t) != Auto {
			t.Kind, err = kindOfFactors(t), nil
		}
		switch {
		case errors.Is(err, table.ErrWhichReturns):
			return source.InFile(t.Path, err)
		case err != nil:
			unsure = cmp.Or(unsure, source.InFile(t.Path, err))
		case witness == nil:
			witness, r.Kind = t, t.Kind
		case t.Kind != r.Kind:
			return option.Errorf("%s seems to hold %s and %s %s; give files of one kind, and {Kind} if they are",
				source.Show(witness.Path), r.Kind, source.Show(t.Path), t.Kind)
		}
	}
	if r.Kind == Auto {
		return unsure
	}
	for i := 0; l.reading.Kind == Percent && i < len(l.tables); i++ {
		if err := l.tables[i].CheckLosses(); err != nil {
			return source.InFile(l.tables[i].Path, err)
		}
	}
	return nil
}

// adviseForData is adviseForFile for a data file whose path already carries options. Advising a flag would not help
// there, since a file's own options override the flags.
func adviseForData(err error, paths []string) error {
	for _, typed := range paths {
		path, options := SplitPath(typed)
		if options != "" && strings.HasPrefix(err.Error(), source.Show(path)) {
			return adviseForFile(err, typed, tableKeys)
		}
	}
	return err
}

func isPipe(typed string) bool {
	path, _ := SplitPath(typed)
	info, err := os.Stat(path)
	return path == "-" || err != nil || !info.IsDir() && !info.Mode().IsRegular()
}
