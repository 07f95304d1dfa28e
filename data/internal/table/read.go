package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/text"
)

// A file is a table that is being made from records.
type file struct {
	*Table
	l *layout.Layout
	r *records.Records
	// rows holds each record's row, and rowCount is the number of rows.
	rows     []int32
	rowCount int
	// columnOf holds the column of each asset of a long table, or -1. For any other table it holds a single 0.
	columnOf []int
	// spans holds the rows of each column of a long table, and runs its records if they stand together.
	spans, runs []sparse.Span
}

// Read reads a file on so many goroutines. Of several parts, the first stands for all in what the table says.
func Read(ctx context.Context, paths []string, o *layout.Options, workers int) (*Table, error) {
	var l *layout.Layout
	r, err := records.Read(ctx, paths, o, workers, func(p *layout.Plan) (err error) {
		l, err = layout.Find(p, paths)
		return err
	})
	if err != nil {
		return nil, err
	}
	t := &Table{Path: paths[0], Inputs: r.Inputs, Layout: l.Title(), Vendor: l.Vendor,
		window: o.Window, Notes: append(l.Notes, r.Notes...)}
	if len(l.Series) == 0 {
		return t, nil
	}
	t.Dated, t.isNamed = r.Date != nil && r.Numeric != dates.PeriodNumbers, l.Name == layout.Long || l.Name == layout.Grouped
	if len(paths) > 1 && !t.Dated {
		return nil, errors.New("has no dates to order its parts by")
	}
	f := &file{Table: t, l: l, r: r}
	f.blankMissing()
	f.takeIdentifiers()
	for _, step := range []func() error{f.settleKind, f.findOneAsset, f.placeInTime, f.chooseAssets, f.readBeside, f.readValues} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	// The closure Place keeps r alive, so the large fields of r are freed here.
	r.Cells, r.Stamps, r.Above, r.Sample = nil, nil, nil, nil
	return t, nil
}

func (f *file) seriesOf(column int) *layout.Series {
	return &f.l.Series[min(column, len(f.l.Series)-1)]
}

// columnAt returns the column that a record gives a series' numbers to, or -1.
func (f *file) columnAt(s *layout.Series, record int) int {
	if f.r.Asset == nil {
		return s.Number
	}
	return f.columnOf[f.r.Assets[record]]
}

// counts reports a record of a chosen asset within the window.
func (f *file) counts(record int) bool {
	return f.columnOf[f.r.AssetOf(record)] >= 0 && (!f.Dated || f.window.Holds(f.Instants[f.rows[record]]))
}

// blankMissing empties the values that the user or the vendor says mean no value, where those are numbers.
func (f *file) blankMissing() {
	codes := layout.NumbersAmong(f.l.Options.Missing)
	if !f.Vendor.HasStatusCodes {
		codes = append(codes, f.Vendor.Missing...)
	}
	for _, code := range codes {
		for position, value := range f.r.Cells {
			if value != code {
				continue
			}
			purpose := f.r.Values[position%len(f.r.Values)].Purpose
			if purpose == layout.ForValue || purpose == layout.ForQuotes {
				f.r.Cells[position] = math.NaN()
			}
		}
	}
}

// placeInTime finds the table's instants, in order, and each record's row.
func (f *file) placeInTime() error {
	r := f.r
	if r.Date == nil {
		f.rows, f.rowCount = lists.Count[int32](r.Len()), r.Len()
		return nil
	}
	if r.Asset != nil {
		if err := capacity.CheckSize(len(r.Stamps)-1, 1); err != nil {
			return err
		}
	}
	instants, err := r.ReadDates(f.l.Options.DateOrder)
	if err != nil {
		return err
	}
	f.dropClocks(instants)
	var rowOfStamp []int32
	f.Instants, rowOfStamp = dates.MergeInstants(instants)
	f.rows, f.rowCount = rowOfStamp, len(f.Instants)
	if r.Asset != nil {
		f.rows = r.Dates
		parallel.Parts(len(f.rows), func(_, from, to int) { lists.Renumber(f.rows[from:to], rowOfStamp) })
	}
	return nil
}

// readValues applies codes and factors to the records, and lays their values out.
func (f *file) readValues() error {
	if len(f.Assets) == 0 {
		return nil
	}
	for i := range f.l.Series {
		s := &f.l.Series[i]
		if err := cmp.Or(f.checkCurrency(s), f.readEvents(s)); err != nil {
			return err
		}
		f.applyFactors(s)
	}
	used := f.valueColumns()
	f.describe(used)
	r, rows, columnOf := f.r, f.rows, f.columnOf
	record := func(row, column int) int {
		for i := range rows {
			if int(rows[i]) == row && (r.Asset == nil || columnOf[r.Assets[i]] == column) {
				return i
			}
		}
		return 0
	}
	f.Place = func(row, column int) string { return used[column].Place(r.Line(record(row, column))) }
	lay := f.arrange
	if r.Asset != nil {
		lay = f.pivot
	}
	duplicate, column, err := lay(used)
	if err != nil || duplicate < 0 {
		return err
	}
	what := f.when(f.Instants[rows[duplicate]])
	if r.Asset != nil {
		what += " for " + text.Quote(f.Assets[column])
	}
	return f.l.Conflict(fmt.Sprintf("%s: duplicate of %s on line %d, with another value",
		r.Date.Place(r.Line(duplicate)), what, f.l.FileLine(r.Line(record(int(rows[duplicate]), column)))))
}

// valueColumns returns the column of the file that each asset's values come from.
func (f *file) valueColumns() []*layout.Column {
	used := make([]*layout.Column, len(f.Assets))
	for column := range used {
		used[column] = f.seriesOf(column).Value
	}
	for i := range f.l.Series {
		s := &f.l.Series[i]
		if s.Fallback == nil {
			continue
		}
		values, fallbacks := countValues(f.r, s.Value), countValues(f.r, s.Fallback)
		for asset, column := range f.columnOf {
			if column >= 0 && 2*values[asset] < fallbacks[asset] {
				used[max(i, column)] = s.Fallback
			}
		}
	}
	return used
}

// describe records which columns the values came from.
func (f *file) describe(used []*layout.Column) {
	if f.l.Name == layout.Wide {
		return
	}
	names := layout.Labels(used)
	slices.Sort(names)
	f.Column = strings.Join(slices.Compact(names), " or ")
	s := &f.l.Series[0]
	someAreRaw := slices.ContainsFunc(used, func(c *layout.Column) bool { return c.Field != layout.AdjustedCloseField })
	f.Adjusted = s.Splits != nil || f.Vendor.AdjustsForSplits || !someAreRaw
	if f.l.Options.Dividends != layout.AddDividends {
		s.Dividends = nil
	}
	for _, c := range []*layout.Column{s.Delisting, s.Splits, s.TotalReturn, s.Unit, s.Dividends} {
		if c != nil {
			f.Column += " and " + c.Name
		}
	}
}
