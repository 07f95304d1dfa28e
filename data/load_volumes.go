package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
)

// LoadVolumes reads the money traded, in any layout that [Load] reads, and lines it up with the market
// by date and name. Volumes finer than the market are summed over its periods. The options are the
// market's own, as for [LoadReference].
func LoadVolumes(ctx context.Context, path string, m *Market, o Options) ([]Series, *Reading, error) {
	own := o.forSideFile()
	own.volumes, own.KeepPrices, own.Missing = layout.VolumesGiven, true, withoutZero(own.Missing)
	l, err := readSideFile(path, tableKeys, own, &o, func(path string, own Options) (*loader, error) {
		l, err := newLoader([]string{path}, own)
		if err != nil {
			return nil, err
		}
		return l, l.readFiles(ctx, []string{path})
	})
	path, _ = SplitPath(path)
	if err != nil {
		return nil, nil, err
	}
	r := &l.reading
	r.Source, r.Layout, r.Column, r.ofVolumes = source.Show(path), l.tables[0].Layout, l.tables[0].Column, true
	volumes, err := l.lineUpVolumes(m)
	if err != nil {
		return nil, nil, source.InFile(path, err)
	} else if volumes == nil {
		return nil, nil, source.InFile(path, fmt.Errorf("has no money traded in any of the data's assets (%s) at its closes; check the names and dates", text.List(m.Assets)))
	}
	var lacking []string
	for i, s := range volumes {
		if s.Values == nil && (!m.hasCash || i < len(volumes)-1) {
			lacking = append(lacking, m.Assets[i])
		}
	}
	if r.Extent = "volumes of every asset"; lacking != nil {
		r.Extent = "no volumes of " + text.List(lacking)
	}
	return volumes, r, nil
}

// ownVolumes reads the input again, for the volumes beside its prices.
func (l *loader) ownVolumes(ctx context.Context, paths []string, m *Market) ([]Series, error) {
	again := &loader{Options: l.Options, stages: new(*l.stages), wanted: l.wanted}
	again.stages.Volumes, again.stages.Source.SkipHash, again.stages.KeepPrices = layout.VolumesBeside, true, true
	if err := again.readFiles(ctx, paths); err != nil {
		return nil, err
	}
	return again.lineUpVolumes(m)
}

// lineUpVolumes returns a series for each of the market's assets, or nil if none has a volume.
func (l *loader) lineUpVolumes(m *Market) (volumes []Series, err error) {
	table.Identify(l.tables, l.wanted)
	tables := slices.DeleteFunc(l.tables, func(t *table.Table) bool { return len(t.Assets) == 0 })
	for _, t := range tables {
		if t.InCRSPUnits && len(m.Times) > 1 && dates.MedianGap(m.closeTimes()) > 0.8*dates.MonthCadence.Days {
			vec.Scale(t.Cells, t.Cells, 100)
		}
	}
	if len(tables) == 0 {
		return nil, nil
	}
	t, err := table.Join(tables)
	if err != nil {
		return nil, err
	}
	closes, err := m.volumeCloses(t, l.volumes == layout.VolumesGiven)
	if err != nil {
		return nil, err
	}
	columns := make([]int, len(t.Assets))
	for i, name := range t.Assets {
		if column, ok := m.Find(name); ok {
			columns[i] = column
		} else {
			columns[i] = -1
		}
	}
	volumes = make([]Series, len(m.Assets))
	for row, at := range closes {
		for place, money := range t.Stored(row) {
			switch i := t.AssetAt(row, place); {
			case at < 0 || columns[i] < 0 || math.IsNaN(money):
			case money >= 0 && money <= math.MaxFloat64:
				volumes[columns[i]].add(at, money)
			case l.volumes == layout.VolumesGiven:
				return nil, fmt.Errorf("%s at %s: %v is not an amount of money traded; correct or empty the cell", text.Quote(t.Assets[i]), m.CloseName(at), money)
			}
		}
	}
	if !slices.ContainsFunc(volumes, func(s Series) bool { return s.Values != nil }) {
		return nil, nil
	}
	return volumes, nil
}

// add adds an amount at a close that is not before the last one.
func (s *Series) add(at int, amount float64) {
	if s.Values == nil {
		s.First = at
	}
	for s.First+len(s.Values) <= at {
		s.Values = append(s.Values, math.NaN())
	}
	if sum := &s.Values[at-s.First]; math.IsNaN(*sum) {
		*sum = amount
	} else {
		*sum += amount
	}
}

// volumeCloses returns the close that each row of a table counts for, or -1.
func (m *Market) volumeCloses(t *table.Table, isSideFile bool) ([]int, error) {
	closes, last := make([]int, t.Rows()), m.Periods()
	if m.Times == nil || !t.Dated {
		periods := cmp.Or(m.filePeriods, last)
		if len(closes) != periods && len(closes) != periods+1 {
			return nil, fmt.Errorf("has %s of volumes and the data %s, and only dates could line them up; date both, or give both the same rows",
				text.PlainCount(len(closes), "row"), text.PlainCount(periods, "period"))
		}
		for row := range closes {
			closes[row] = row + periods + 1 - len(closes) - m.FirstClose
			if closes[row] < 0 || closes[row] > last {
				closes[row] = -1
			}
		}
		return closes, nil
	}
	times, own := m.closeTimes(), dates.TimesOf(t.Instants)
	gap, ownGap := dates.MedianGap(times), 0.0
	if len(own) > 2 {
		ownGap = dates.MedianGap(own)
	}
	if isSideFile && ownGap > 1.5*gap && (gap < 0.8 || ownGap > longWeekend) {
		return nil, errors.New("has longer periods than the data; give the volume of each close")
	}
	isFiner := isSideFile && ownGap > 0 && gap > 1.5*ownGap && (ownGap < 0.8 || gap > longWeekend)
	intraday := m.TimeLayout() != time.DateOnly
	start := times[0].Add(-time.Duration(gap * float64(24*time.Hour)))
	for row, at := range own {
		if !isFiner && gap > longWeekend {
			at = dates.Redated([]time.Time{at}, times)[0]
		}
		compare := time.Time.Compare
		if !intraday {
			compare = func(a, b time.Time) int { return cmp.Compare(dates.DayNumber(a), dates.DayNumber(b)) }
		}
		next, exact := slices.BinarySearchFunc(times, at, compare)
		if closes[row] = -1; exact || isFiner && next <= last && compare(at, start) > 0 {
			closes[row] = next
		}
	}
	return closes, nil
}
