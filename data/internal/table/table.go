// Package table turns a file's records into a row per date and a column per asset, and joins such tables.
package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/source"
)

// A Table is one file's values, with a column per asset and its rows in order of time.
type Table struct {
	Grid
	// Kind is the kind of the values, if the options or the file give it. NamesValue means that the file gives it.
	Kind                    layout.Kind
	KindIsGiven, NamesValue bool
	// Instants dates or numbers the rows, or is nil.
	Instants         []dates.Instant
	Dated, intraday  bool
	ShiftedMidnights bool // see [dates.RestoreMidnights]
	// LatestClock is that of the instants before their times of day were dropped, or nil if they had none.
	LatestClock *int64
	// Codes holds another name for each asset, or is nil.
	Codes []string
	// identifiers holds the ISIN or the like of some assets, by name.
	identifiers map[string]string

	Path           string
	Inputs         []source.Input
	Layout, Column string
	Vendor         *layout.Vendor
	// Adjusted means that the values are adjusted for splits.
	Adjusted, HasDividends, HasPercents bool
	namesReturns, hasNoCodes            bool
	// isNamed means that the file, and not its name or a heading of values, names the assets.
	isNamed bool
	window  dates.Window
	Notes   []string
	// Place names the cell that a value came from.
	Place func(row, asset int) string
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
	t.Place = func(row, asset int) string { return place(row, columns[asset]) }
}

// SplitOff takes one asset out into a table of its own.
func (t *Table) SplitOff(column int) *Table {
	one := *t
	place := t.Place
	name := t.Assets[column]
	one.Grid, one.Instants = Grid{Assets: []string{name}, Cells: make([]float64, t.Rows())}, slices.Clone(t.Instants)
	for row := range one.Cells {
		one.Cells[row] = t.At(row, column)
	}
	if t.Beside != nil {
		one.Beside = []Beside{t.Beside[column]}
	}
	one.Codes = nil
	one.Place = func(row, _ int) string { return place(row, column) }
	t.keep(slices.Delete(lists.Sequence(len(t.Assets)), column, column+1))
	return &one
}

// RowName returns a row's date or number for people.
func (t *Table) RowName(row int) string {
	if t.Instants == nil {
		return "row " + strconv.Itoa(row+1)
	}
	return strings.TrimPrefix(t.when(t.Instants[row]), "date ")
}
