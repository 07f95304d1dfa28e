package table

import (
	"fmt"
	"math"
	"slices"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/text"
)

// ownCadence returns the shortest step that the assets take, each on its own dates, if it is a usual one.
func (t *Table) ownCadence() (dates.Cadence, bool) {
	const sampledAssets, sampledRows = 24, 16
	hasClocks := t.intraday || slices.ContainsFunc(t.Instants, dates.HasClock)
	gap := math.Inf(1)
	for k := range min(len(t.Assets), sampledAssets) {
		var own []dates.Instant
		for row, asset := 0, lists.Spread(k, len(t.Assets), sampledAssets); row < len(t.Instants) && len(own) < sampledRows; row++ {
			if !math.IsNaN(t.At(row, asset)) {
				own = append(own, t.Instants[row])
			}
		}
		if len(own) > 2 {
			gap = min(gap, dates.MedianGap(dates.TimesOf(own)))
		}
		if gap < 0.8 || gap < 5 && !hasClocks {
			return dates.Cadence{}, false
		}
	}
	return dates.CadenceOf(gap)
}

// Align gives each period one row where assets date its close differently, as by the last business
// day and the last day. It returns how many rows went into later ones.
func (t *Table) Align() (merged int, err error) {
	if !t.Dated || len(t.Assets) < 2 {
		return 0, nil
	}
	s, ok := t.ownCadence()
	if !ok {
		return 0, nil
	}
	periods := make([]int64, len(t.Instants))
	for i, at := range t.Instants {
		periods[i], _ = s.Period(at.Time())
	}
	if len(slices.Compact(periods)) == len(t.Instants) {
		return 0, nil
	}
	if err := t.makeDense(); err != nil {
		return 0, err
	}
	kept := 0
	lastAtEnd := false
	moved := make([]int32, len(t.Instants))
	for i, at := range t.Instants {
		period, atEnd := s.Period(at.Time())
		if atEnd && lastAtEnd && period == periods[kept-1] && absorb(t.Row(i), t.Row(kept-1)) {
			kept, merged = kept-1, merged+1
		}
		if kept < i {
			copy(t.Row(kept), t.Row(i))
		}
		t.Instants[kept] = at
		periods = append(periods[:kept], period)
		lastAtEnd = atEnd
		moved[i] = int32(kept)
		kept++
	}
	t.MoveBeside(moved)
	t.Instants, t.Cells = t.Instants[:kept], t.Cells[:kept*len(t.Assets)]
	return merged, t.checkAligned(s, periods)
}

// absorb fills the gaps of a row from another, unless some asset has a value in both.
func absorb(row, other []float64) bool {
	for asset, value := range other {
		if !math.IsNaN(value) && !math.IsNaN(row[asset]) {
			return false
		}
	}
	for asset, value := range other {
		if !math.IsNaN(value) {
			row[asset] = value
		}
	}
	return true
}

// checkAligned refuses an asset that often has its value in another row of the period than most do.
func (t *Table) checkAligned(s dates.Cadence, periods []int64) error {
	if len(slices.Compact(slices.Clone(periods))) == len(periods) {
		return nil
	}
	values, strays := make([]int, len(t.Assets)), make([]int, len(t.Assets))
	examples := make([][2]int, len(t.Assets)) // an asset's stray row, and the usual one
	for first, end := 0, 0; first < len(periods); first = end {
		usual, most := first, 0
		for ; end < len(periods) && periods[end] == periods[first]; end++ {
			if count := lists.CountPresent(t.Row(end)); count >= most {
				usual, most = end, count
			}
		}
		for row := first; row < end; row++ {
			for asset, value := range t.Row(row) {
				if math.IsNaN(value) {
					continue
				}
				values[asset]++
				if math.IsNaN(t.Row(usual)[asset]) {
					strays[asset], examples[asset] = strays[asset]+1, [2]int{row, usual}
				}
			}
		}
	}
	for asset, count := range strays {
		if count > 1 && 4*count > values[asset] {
			row, usual := examples[asset][0], examples[asset][1]
			other := slices.IndexFunc(t.Row(usual), func(v float64) bool { return !math.IsNaN(v) })
			return fmt.Errorf("%s and %s have a value a %s but date it differently, "+
				"as %s and %s, which may not be the same close; date both by the day of the close",
				text.Quote(t.Assets[asset]), text.Quote(t.Assets[other]), s.Name, t.Instants[row], t.Instants[usual])
		}
	}
	return nil
}
