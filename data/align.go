package data

import (
	"fmt"
	"math"
	"slices"
)

// ownCadence returns the shortest step that the assets take, each on its own dates, if it is a usual one.
func (t *table) ownCadence() (cadence, bool) {
	const sampledAssets, sampledRows = 24, 16
	hasClocks := t.intraday || slices.ContainsFunc(t.instants, hasClock)
	gap := math.Inf(1)
	for k := range min(len(t.Assets), sampledAssets) {
		var own []instant
		for row, asset := 0, spread(k, len(t.Assets), sampledAssets); row < len(t.instants) && len(own) < sampledRows; row++ {
			if !math.IsNaN(t.row(row)[asset]) {
				own = append(own, t.instants[row])
			}
		}
		if len(own) > 2 {
			gap = min(gap, medianGap(timesOf(own)))
		}
		if gap < 0.8 || gap < 5 && !hasClocks {
			return cadence{}, false
		}
	}
	return cadenceOf(gap)
}

// align gives each period one row where assets date its close differently, as by the last business
// day and the last day. It returns how many rows went into later ones.
func (t *table) align() (merged int, err error) {
	if !t.dated || len(t.Assets) < 2 {
		return 0, nil
	}
	s, ok := t.ownCadence()
	if !ok {
		return 0, nil
	}
	var periods []int64
	kept, lastAtEnd := 0, false
	for i, at := range t.instants {
		period, atEnd := s.period(at.time())
		if atEnd && lastAtEnd && period == periods[kept-1] && absorb(t.row(i), t.row(kept-1)) {
			kept, merged = kept-1, merged+1
		}
		if kept < i {
			copy(t.row(kept), t.row(i))
		}
		t.instants[kept], periods, lastAtEnd = at, append(periods[:kept], period), atEnd
		kept++
	}
	t.instants, t.Cells = t.instants[:kept], t.Cells[:kept*len(t.Assets)]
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
func (t *table) checkAligned(s cadence, periods []int64) error {
	if len(slices.Compact(slices.Clone(periods))) == len(periods) {
		return nil
	}
	values, strays := make([]int, len(t.Assets)), make([]int, len(t.Assets))
	examples := make([][2]int, len(t.Assets)) // an asset's stray row, and the usual one
	for first, end := 0, 0; first < len(periods); first = end {
		usual, most := first, 0
		for ; end < len(periods) && periods[end] == periods[first]; end++ {
			if count := countPresent(t.row(end)); count >= most {
				usual, most = end, count
			}
		}
		for row := first; row < end; row++ {
			for asset, value := range t.row(row) {
				if math.IsNaN(value) {
					continue
				}
				if values[asset]++; math.IsNaN(t.row(usual)[asset]) {
					strays[asset], examples[asset] = strays[asset]+1, [2]int{row, usual}
				}
			}
		}
	}
	for asset, count := range strays {
		if count > 1 && 4*count > values[asset] {
			row, usual := examples[asset][0], examples[asset][1]
			other := slices.IndexFunc(t.row(usual), func(v float64) bool { return !math.IsNaN(v) })
			return fmt.Errorf("%s and %s have a value a %s but date it differently, as %s and %s, which may not be the same close; date both by the day of the close",
				quote(t.Assets[asset]), quote(t.Assets[other]), s.name, t.instants[row], t.instants[usual])
		}
	}
	return nil
}
