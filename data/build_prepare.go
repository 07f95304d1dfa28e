package data

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/parallel"
)

// keepWithin drops the rows outside a window, and returns the former position of the first row that is kept.
func (b *builder) keepWithin(w dates.Window) (first int, err error) {
	if w == (dates.Window{}) {
		return 0, nil
	}
	least := 1
	if b.Kind == Prices {
		least = 2
	}
	if b.Times == nil {
		b.filePeriods = b.Rows() + 1 - least
		first, last, err := w.CutPeriods(b.filePeriods)
		if err == nil {
			b.firstClose = first
			b.KeepRows(first, last+least-1)
		}
		return first, err
	}
	first, end, err := w.Cut(b.Times, least)
	if err == nil {
		b.Times = b.Times[first:end]
		b.KeepRows(first, end)
	}
	return first, err
}

func (b *builder) returnsToRelatives() error {
	if b.Kind == Prices || b.Kind == Relatives || len(b.Cells) == 0 {
		return nil
	}
	rows := b.Rows()
	failures := make([]error, parallel.Workers())
	parallel.Parts(len(b.Cells), func(part, from, to int) {
		for i := from * rows / len(b.Cells); i < to*rows/len(b.Cells) && failures[part] == nil; i++ {
			failures[part] = b.rowToRelatives(i)
		}
	})
	return cmp.Or(failures...)
}

func (b *builder) rowToRelatives(i int) error {
	row, kind := b.Stored(i), b.Kind
	for place, value := range row {
		relative := 1 + value
		switch kind {
		case Percent:
			relative = 1 + value/100
		case LogReturns:
			relative = math.Exp(value)
		}
		if relative < 0 {
			return b.cellError(i, b.AssetAt(i, place), "with {Kind} %s, %v is a loss of more than everything; "+
				"correct the cell or {Kind}, or give {Missing} %[2]v if it means no value", b.Kind, value)
		} else if relative > math.MaxFloat64 || value < -math.MaxFloat64 {
			return b.cellError(i, b.AssetAt(i, place), "with {Kind} %s, %v is out of range; correct the cell or {Kind}", b.Kind, value)
		}
		row[place] = relative
	}
	return nil
}

// dropEmptyAssets drops the assets that have no value at all. A price of 0 counts as no value.
func (b *builder) dropEmptyAssets() error {
	var unseen []int
	for asset, span := range b.Spans() {
		row := span.First
		for row < span.End && (math.IsNaN(b.At(row, asset)) || b.At(row, asset) == 0 && b.Kind == Prices) {
			row++
		}
		if row == span.End {
			unseen = append(unseen, asset)
		}
	}
	if len(unseen) == len(b.Assets) {
		return b.marketError(errNoValues)
	}
	b.empty = lists.Pick(b.Assets, unseen)
	kept := slices.DeleteFunc(lists.Sequence(len(b.Assets)), func(asset int) bool {
		_, found := slices.BinarySearch(unseen, asset)
		return found
	})
	b.KeepAssets(kept)
	return nil
}
