package table

import (
	"cmp"
	"slices"

	"example.com/backtest/data/format"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/pages"
	"example.com/backtest/option"
)

// pivot lays out records that have a row per date and asset. It returns the first that gives a cell a second
// value, and its column, or else -1.
func (f *file) pivot(used []*layout.Column) (duplicate, column int, err error) {
	if err := f.makeRoom(f.rowCount, f.spans); err != nil {
		return -1, 0, option.Errorf("%w; choose fewer assets with {Assets}", err)
	}
	if f.runs != nil {
		f.transpose(f.r, used, f.runs)
	} else if i := f.spread(f.r, f.columnOf, used); i < len(f.rows) {
		return i, f.columnOf[f.r.Assets[i]], nil
	}
	return -1, 0, nil
}

// arrange is pivot for records that have a row per date.
func (f *file) arrange(used []*layout.Column) (duplicate, column int, err error) {
	r := f.r
	isOldestFirst := slices.IsSorted(f.rows)
	if isOldestFirst && f.rowCount == r.Len() && slices.Equal(used, r.Values) {
		f.Cells = r.Cells
		return -1, 0, nil
	}
	if !isOldestFirst && !slices.IsSortedFunc(f.rows, func(a, b int32) int { return int(b - a) }) {
		f.Notes = append(f.Notes, "the rows were out of order, and were sorted by date")
	}
	if err := capacity.CheckTable(f.rowCount, len(used)); err != nil {
		return -1, 0, err
	}
	f.Cells = pages.Make[float64](f.rowCount * len(used))
	isFilled := make([]bool, f.rowCount)
	for i, row := range f.rows {
		stored, values := f.Stored(int(row)), r.Cells[i*len(r.Values):]
		for column, c := range used {
			if !isFilled[row] {
				stored[column] = values[c.Slot]
			} else if !f.merge(&stored[column], values[c.Slot], f.Instants[row]) {
				return i, column, nil
			}
		}
		isFilled[row] = true
	}
	return -1, 0, nil
}

// chooseAssets gives each wanted asset a column. The assets of a long table are put in alphabetical order, so that the
// order of its rows does not matter.
func (f *file) chooseAssets() error {
	r, l := f.r, f.l
	if r.Asset == nil {
		for _, s := range l.Series {
			f.Assets = append(f.Assets, s.Asset)
		}
		f.columnOf = []int{0}
		return nil
	}
	runs, shown := runsOf(r), shownNames(r.Names, r.Labels)
	spans := rowsOf(r, runs)
	var chosen []int
	for asset, name := range shown {
		if (name == "" || name == format.Uncalculated) && countValues(r, l.Series[0].Value)[asset] > 0 {
			cell := layout.CellPlace{Line: r.Line(slices.Index(r.Assets, int32(asset))), Column: r.Asset, Text: name}
			return cell.Errorf("leaves the asset without a name; fill in the cell")
		}
		if name != "" && spans[asset].End > 0 && l.Wanted.Admits(name, r.Names[asset]) {
			chosen = append(chosen, asset)
		}
	}
	if !l.InFileOrder() {
		slices.SortFunc(chosen, func(a, b int) int { return cmp.Compare(shown[a], shown[b]) })
	}
	f.Assets = lists.Pick(shown, chosen)
	f.spans = lists.Pick(spans, chosen)
	f.columnOf = slices.Repeat([]int{-1}, len(r.Names))
	for column, asset := range chosen {
		f.columnOf[asset] = column
	}
	if runs != nil {
		f.runs = lists.Pick(runs, chosen)
	}
	if l.Label != nil {
		f.Codes = lists.Pick(r.Names, chosen)
	}
	return nil
}

// shownNames names each asset by its label, and by its code too where labels were reused.
func shownNames(codes, labels []string) []string {
	if !slices.ContainsFunc(labels, func(label string) bool { return label != "" }) {
		return codes
	}
	uses := map[string]int{}
	for i, label := range labels {
		uses[cmp.Or(label, codes[i])]++
	}
	names := slices.Clone(codes)
	for i, label := range labels {
		if label != "" && uses[label] == 1 {
			names[i] = label
		} else if label != "" {
			names[i] = label + "-" + codes[i]
		}
	}
	return names
}
