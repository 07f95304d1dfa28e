package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/pages"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// A SignalFile is what [ReadSignals] found.
type SignalFile struct {
	// Signals has one for a wide table, which is named after the file, or one for each column of values in a long table.
	Signals []Signal
	// Dates has the close and the date of each of the file's dates, in order, if each takes effect at that close as a whole.
	// It is nil with the options lag and max-age.
	Dates []WeightsRow
	// Absent names the file's assets that the market lacks.
	Absent []string
	// Notes point out rows with few scores.
	Notes  []string
	Inputs []Input
}

// ReadSignals reads a file or a folder of scores, wide or long. Its dates are placed as by [ReadWeights]. The path may
// also carry ":lag=N", which makes each value known N closes later, and ":max-age=N", which holds each value by itself for
// N closes after its own.
func ReadSignals(ctx context.Context, path string, m *Market, o Options) (*SignalFile, error) {
	own := o.forSideFile()
	own.DateOrder, own.NeedsLatest, own.Missing = o.DateOrder, o.NeedsLatest, withoutZero(own.Missing)
	own.IsFirstPart = o.IsFirstPart
	keys := slices.Concat(textKeys, []string{"column", "date-column", "asset-column", "dated", "lag", "max-age"})
	return readSideFile(path, keys, own, func(path string, own Options) (*SignalFile, error) {
		if own.dated == datedAsHeld {
			return nil, fmt.Errorf("dated=%s is for weights; a score cannot be known before its date", datedAsHeld)
		}
		tables, err := readScoreTables(ctx, path, m, &own)
		if err != nil {
			return nil, err
		}
		calendar, err := newScoreCalendar(tables, m, &own)
		if err != nil {
			return nil, err
		}
		file, err := joinScoreTables(tables, source.AssetOfFile(path), len(calendar.rows))
		if err != nil {
			return nil, err
		}
		return file, file.placeInTime(calendar)
	})
}

func readScoreTables(ctx context.Context, path string, m *Market, o *Options) (tables []*scoreTable, err error) {
	stages, err := o.forStages()
	if err != nil {
		return nil, err
	}
	stages.IsTyped = true
	paths := []string{path}
	info, statErr := os.Stat(path)
	isFolder := statErr == nil && info.IsDir()
	if isFolder {
		paths, _, err = listFolder(path)
		if err == nil && paths == nil {
			err = errors.New("the folder has no file of scores")
		}
	}
	for i := 0; err == nil && i < len(paths); i++ {
		t := &scoreTable{market: m, path: paths[i]}
		if isFolder && !source.IsPart(t.path) {
			t.ownAsset = source.AssetOfFile(t.path)
		}
		t.Records, err = records.Read(ctx, paths[i:i+1], stages, parallel.Workers(), t.prepare)
		if err != nil {
			return nil, source.InFile(t.path, err)
		}
		t.findAssets()
		tables = append(tables, t)
	}
	return tables, err
}

// joinScoreTables lays out the tables' values by signal, asset and row.
func joinScoreTables(tables []*scoreTable, fileName string, rows int) (*SignalFile, error) {
	file, m := new(SignalFile), tables[0].market
	var names, absent lists.Interner[string]
	for _, t := range tables {
		file.Inputs = append(file.Inputs, t.Inputs...)
		for _, c := range t.columns {
			names.Number(c.signal)
		}
		for _, name := range t.absent {
			absent.Number(name)
		}
	}
	file.Absent = absent.Keys
	hasScores := false
	for _, name := range names.Keys {
		signal, err := collectSignal(tables, name)
		if err != nil {
			return nil, err
		}
		if name == "" {
			signal.Name = fileName
		}
		hasScores = hasScores || hasAny(signal.Scores)
		file.Signals = append(file.Signals, signal)
	}
	switch {
	case hasScores:
		return file, nil
	case file.Absent != nil:
		return nil, sharesNoAsset(file.Absent, m)
	}
	return nil, fmt.Errorf("has no score in any of its %d dates", rows)
}

// A scoreCell is a value with its place.
type scoreCell struct {
	table              *scoreTable
	column             *scoreColumn
	record, row, asset int
	value              float64
}

func (c *scoreCell) errorf(format string, args ...any) error {
	return source.InFile(c.table.path, fmt.Errorf("%s: %w", c.column.Place(c.table.Line(c.record)), option.Errorf(format, args...)))
}

// eachScore visits the values that a signal has for the market's assets, until visit fails.
func eachScore(tables []*scoreTable, signal string, visit func(*scoreCell) error) error {
	for _, t := range tables {
		columns := slices.DeleteFunc(slices.Clone(t.columns), func(c scoreColumn) bool { return c.signal != signal })
		cell := scoreCell{table: t}
		for record := range t.Len() {
			for i := range columns {
				cell.record, cell.column, cell.value = record, &columns[i], *t.Cell(record, columns[i].Column)
				cell.row, cell.asset = t.locate(record, cell.column)
				if cell.asset < 0 || math.IsNaN(cell.value) {
					continue
				}
				if err := visit(&cell); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// collectSignal first finds each asset's span of rows, so that memory follows the assets that have scores.
func collectSignal(tables []*scoreTable, name string) (Signal, error) {
	assets := len(tables[0].market.Assets)
	s, spans := Signal{Name: name, Scores: make([]Series, assets)}, make([]sparse.Span, assets)
	err := eachScore(tables, name, func(c *scoreCell) error {
		if math.IsInf(c.value, 0) {
			return c.errorf("the score %v is not a number; correct or empty the cell", c.value)
		}
		spans[c.asset].Include(c.row, c.row+1)
		s.MarketWide = c.column.asset == everyAsset
		return nil
	})
	if err != nil {
		return s, err
	}
	size := 0
	for _, span := range spans {
		size += span.End - span.First
	}
	if err := capacity.CheckMemory(8 * size); err != nil {
		return s, err
	}
	free := pages.Make[float64](size)
	vec.Fill(free, math.NaN())
	for asset, span := range spans {
		if length := span.End - span.First; length > 0 {
			s.Scores[asset], free = Series{First: span.First, Values: free[:length:length]}, free[length:]
		}
	}
	return s, eachScore(tables, name, func(c *scoreCell) error {
		series := &s.Scores[c.asset]
		stored := &series.Values[c.row-series.First]
		if !math.IsNaN(*stored) && *stored != c.value {
			return c.errorf("an earlier row has another score for this date and asset; remove one, or choose rows with {Where}")
		}
		*stored = c.value
		return nil
	})
}

// placeInTime says at which closes the signals' rows hold.
func (f *SignalFile) placeInTime(c *scoreCalendar) error {
	if err := c.checkFresh(); err != nil {
		return err
	}
	known, periods := c.known(), c.market.Periods()
	for i := range f.Signals {
		s := &f.Signals[i]
		if c.maxAge != nil {
			s.holdValues(known, c.expiries(), periods)
		} else if err := f.holdCrossSections(s, known, c.market); err != nil {
			return err
		}
		for asset := 1; s.MarketWide && asset < len(s.Scores) && !c.market.IsCash(asset); asset++ {
			s.Scores[asset] = s.Scores[0]
		}
	}
	if c.lag == 0 && c.maxAge == nil {
		f.Dates = c.rows
	}
	return nil
}

// holdCrossSections holds each row as a whole, unless the values seem to arrive asset by asset.
func (f *SignalFile) holdCrossSections(s *Signal, known []int, m *Market) error {
	shares := s.shares(len(known))
	sorted := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(shares), math.IsNaN)))
	if len(sorted) > 0 && sorted[len(sorted)/2] < 0.5 {
		return option.Errorf("on a typical date only %.0f%% of the assets have a value of %s, so the values seem to arrive asset by asset; "+
			"say for how many closes each one holds, as with {MaxAge} 63, or 0 if it holds for its own close only",
			100*sorted[len(sorted)/2], text.Name(s.Name))
	}
	s.holdRows(known, m.Periods())
	used := shares[:s.Rows[m.Periods()]+1]
	if row := slices.IndexFunc(used, func(share float64) bool { return share < 0.5 }); row >= 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("on some dates, first at %s, under half of the assets have a value of %s, and the others "+
			"then have no score; the file's option max-age would keep their earlier ones", m.CloseName(known[row]), text.Name(s.Name)))
	}
	end := len(used)
	for end > 0 && math.IsNaN(used[end-1]) {
		end--
	}
	if end < len(used) {
		f.Notes = append(f.Notes, fmt.Sprintf("%s has no scores from %s on, so a rule on it makes no more trades",
			text.Name(s.Name), m.CloseName(known[end])))
	}
	return nil
}
