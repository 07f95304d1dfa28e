package data

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/option"
)

// An Inspection is what [Load] makes of its input, as far as it gets.
type Inspection struct {
	Files  []FileColumns
	Assets []AssetSummary
	// Reading is nil if Load would refuse the input. Refusal then says why.
	Reading *Reading
	Refusal error
}

// FileColumns says what became of each column of some files that are alike.
type FileColumns struct {
	Paths []string
	// Layout is empty if it could not be told.
	Layout  string
	Columns []ColumnUse
}

// A ColumnUse says what became of a column. It has the column's Number from 1, its Name, an Example of its cells, and
// its Role: "date", "key", "value", "left out" or "undecided". Detail is a value's asset, or the reason to leave it out.
type ColumnUse = layout.Use

// An AssetSummary describes one asset's values, as the files hold them after any adjustment.
type AssetSummary struct {
	Name   string
	Values int
	// First and Last are dates, or numbers of rows.
	First, Last string
	Least, Most float64
	// The remaining fields are known only if the input loads. Gaps counts the runs of closes without a price that have
	// a price before and after them.
	Gaps       int
	Fall, Rise Move
}

// A Move is a return, and the date or number of its period. The zero value is no move.
type Move struct {
	Return float64
	At     string
}

// Inspect reads like [Load], and reports on every column and asset. A fault in the content of a file
// is part of the report, and no error.
func Inspect(ctx context.Context, paths []string, o Options) (*Inspection, error) {
	var guard sync.Mutex
	in, files := &Inspection{}, map[string]FileColumns{}
	o.observeColumns = func(paths []string, name string, uses []ColumnUse) {
		guard.Lock()
		defer guard.Unlock()
		files[paths[0]] = FileColumns{paths, name, uses}
	}
	o.observeValues = in.summarise
	m, reading, err := Load(ctx, paths, o)
	if len(files) == 0 && (option.IsInvalid(err) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)) {
		return nil, err
	}
	in.Files, in.Reading, in.Refusal = groupAlike(files), reading, err
	if err == nil {
		in.addMoves(m)
	}
	return in, ctx.Err()
}

func groupAlike(files map[string]FileColumns) (groups []FileColumns) {
	var kinds lists.Interner[string]
	for _, path := range slices.Sorted(maps.Keys(files)) {
		file := files[path]
		var key strings.Builder
		for _, c := range file.Columns {
			fmt.Fprintf(&key, "%q %q %q\n", c.Name, c.Role, c.Detail)
		}
		if kind := int(kinds.Number(file.Layout + key.String())); kind < len(groups) {
			groups[kind].Paths = append(groups[kind].Paths, file.Paths...)
		} else {
			groups = append(groups, file)
		}
	}
	return groups
}

// summarise describes a table's values within the window, which the builder is about to overwrite.
func (in *Inspection) summarise(t *table.Table, window dates.Window) {
	in.Assets = make([]AssetSummary, len(t.Assets))
	for column, span := range t.Spans() {
		a, first, last := AssetSummary{Name: t.Assets[column], Least: math.Inf(1), Most: math.Inf(-1)}, span.End, 0
		for row := span.First; row < span.End; row++ {
			if value := t.At(row, column); !math.IsNaN(value) && (!t.Dated || window.Holds(t.Instants[row])) {
				a.Values++
				a.Least, a.Most = min(a.Least, value), max(a.Most, value)
				first, last = min(first, row), row
			}
		}
		if a.Values > 0 {
			a.First, a.Last = t.RowName(first), t.RowName(last)
		}
		in.Assets[column] = a
	}
}

func (in *Inspection) addMoves(m *Market) {
	var summaries []*AssetSummary // by the market's column, which lacks the assets without values
	for i, a := range in.Assets {
		if next := len(summaries); next < len(m.Assets) && m.Assets[next] == a.Name {
			summaries = append(summaries, &in.Assets[i])
		}
	}
	n, period := narrator{Market: m, layout: m.TimeLayout()}, 0
	for row := range m.Rows() {
		period++
		for asset, relative := range row {
			if a := summaries[asset]; relative-1 < a.Fall.Return {
				a.Fall = Move{relative - 1, n.when(period)}
			} else if relative-1 > a.Rise.Return {
				a.Rise = Move{relative - 1, n.when(period)}
			}
		}
	}
	for _, a := range m.Absences {
		if a.From > 0 && a.Until <= m.Periods() {
			summaries[a.Asset].Gaps++
		}
	}
}
