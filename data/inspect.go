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

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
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
	l, err := newLoader(paths, o)
	if err != nil {
		return nil, err
	}
	var guard sync.Mutex
	files := map[string]FileColumns{}
	l.stages.Observe = func(paths []string, name string, uses []ColumnUse) {
		guard.Lock()
		defer guard.Unlock()
		files[paths[0]] = FileColumns{paths, name, uses}
	}
	in := &Inspection{}
	in.Refusal = l.read(ctx, paths)
	if in.Refusal == nil {
		in.Assets = l.summarise()
		var m *Market
		m, in.Refusal = l.finish()
		if in.Refusal == nil {
			in.Reading = &l.reading
			in.addMoves(m)
		}
	}
	l.endProgress()
	if in.Refusal != nil && l.hasBatches {
		o.readsPartsAlone = true
		return Inspect(ctx, paths, o)
	}
	if len(files) == 0 &&
		(option.IsInvalid(in.Refusal) || errors.Is(in.Refusal, fs.ErrNotExist) || errors.Is(in.Refusal, fs.ErrPermission)) {
		return nil, in.Refusal
	}
	in.Files = groupAlike(files)
	if in.Refusal != nil {
		in.Refusal = adviseForData(in.Refusal, paths)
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

// summarise describes the tables' values within the window, which the builder is about to overwrite.
func (l *loader) summarise() (assets []AssetSummary) {
	var names lists.Interner[string]
	var spans [][2]int64
	for _, t := range l.tables {
		for column, span := range t.Spans() {
			number := int(names.Number(t.Assets[column]))
			if number == len(assets) {
				assets = append(assets, AssetSummary{Name: t.Assets[column], Least: math.Inf(1), Most: math.Inf(-1)})
				spans = append(spans, [2]int64{math.MaxInt64, math.MinInt64})
			}
			a, first, last := &assets[number], span.End, -1
			for row := span.First; row < span.End; row++ {
				value := t.At(row, column)
				if !math.IsNaN(value) && (!t.Dated || l.stages.Window.Holds(t.Instants[row])) {
					a.Values++
					a.Least = min(a.Least, value)
					a.Most = max(a.Most, value)
					first, last = min(first, row), row
				}
			}
			if last < 0 {
				continue
			}
			if at, shown := t.When(first); at < spans[number][0] {
				spans[number][0], a.First = at, shown
			}
			if at, shown := t.When(last); at > spans[number][1] {
				spans[number][1], a.Last = at, shown
			}
		}
	}
	return assets
}

func (in *Inspection) addMoves(m *Market) {
	falls, rises := make([]int, len(m.Assets)), make([]int, len(m.Assets)) // periods
	least, most := slices.Repeat([]float64{1}, len(m.Assets)), slices.Repeat([]float64{1}, len(m.Assets))
	period := 0
	for row := range m.Rows() {
		period++
		for asset, relative := range row {
			if relative < least[asset] {
				least[asset], falls[asset] = relative, period
			} else if relative > most[asset] {
				most[asset], rises[asset] = relative, period
			}
		}
	}
	byName := map[string]*AssetSummary{}
	for i := range in.Assets {
		byName[in.Assets[i].Name] = &in.Assets[i]
	}
	n := narrator{Market: m, layout: m.TimeLayout()}
	for asset, name := range m.Assets {
		if falls[asset] > 0 {
			byName[name].Fall = Move{least[asset] - 1, n.when(falls[asset])}
		}
		if rises[asset] > 0 {
			byName[name].Rise = Move{most[asset] - 1, n.when(rises[asset])}
		}
	}
	for _, a := range m.Absences {
		if a.From > 0 && a.Until <= m.Periods() {
			byName[m.Assets[a.Asset]].Gaps++
		}
	}
}
