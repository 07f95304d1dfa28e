package engine

import "slices"

// An epoch is a run of closes with the same assets listed.
type epoch struct {
	start, end int       // its closes are start..end-1
	rows       []float64 // the relatives of the periods that start at them
	impact     []float64 // the rates of impact at them, or nil
	columns    []int32   // the listed assets' market columns, ascending
	next       *epoch

	// How it differs from the epoch before.
	size, previousSize int
	kept               []span
	listed             []newListing
	delisted           []int // by their old index
	delistedColumns    []int32
}

// A span is a run of assets that stay together from one epoch to the next.
type span struct{ from, to, length int }

type newListing struct{ index, column int }

// firstEpoch lists the chosen columns.
func firstEpoch(chosen []bool) *epoch {
	all := make([]int, len(chosen))
	for column := range all {
		all[column] = column
	}
	return new(epoch).following(0, all, chosen)
}

// following returns the epoch that starts at a close, given ascending columns among which are all that differ.
func (e *epoch) following(start int, changed []int, listed []bool) *epoch {
	next, from := &epoch{start: start, previousSize: e.size, columns: make([]int32, 0, e.size+min(len(changed), 16))}, 0
	keepUntil := func(end int) {
		if end > from {
			next.kept = append(next.kept, span{from, len(next.columns), end - from})
			next.columns, from = append(next.columns, e.columns[from:end]...), end
		}
	}
	for _, column := range changed {
		at, was := slices.BinarySearch(e.columns, int32(column))
		if was == listed[column] {
			continue
		}
		if keepUntil(at); was {
			next.delisted, next.delistedColumns, from = append(next.delisted, at), append(next.delistedColumns, int32(column)), at+1
		} else {
			next.listed, next.columns = append(next.listed, newListing{len(next.columns), column}), append(next.columns, int32(column))
		}
	}
	keepUntil(e.size)
	next.size = len(next.columns)
	return next
}

// row returns the relatives of the period that starts at a close. Its capacity ends with it.
func (e *epoch) row(now int) []float64 {
	at := (now - e.start) * e.size
	return e.rows[at : at+e.size : at+e.size]
}

// impactAt returns the rates of impact at a close, or nil.
func (e *epoch) impactAt(now int) []float64 {
	if e.impact == nil {
		return nil
	}
	return e.impact[(now-e.start)*e.size:][:e.size]
}

// carry rearranges, in place, rows of width items an asset from the previous epoch's order to this one's.
// The new assets' items are left to be set.
func carry[T any](e *epoch, items []T, rows, width int) []T {
	size := rows * width * e.size
	items = slices.Grow(items, max(size-len(items), 0))[:max(size, len(items))]
	shift := func(row int, s span, down bool) {
		if from, to := (row*e.previousSize+s.from)*width, (row*e.size+s.to)*width; to != from && to < from == down {
			copy(items[to:], items[from:][:s.length*width])
		}
	}
	// The order is kept, so nothing that is still to move is overwritten.
	for row := range rows {
		for _, s := range e.kept {
			shift(row, s, true)
		}
	}
	for row := rows - 1; row >= 0; row-- {
		for _, s := range slices.Backward(e.kept) {
			shift(row, s, false)
		}
	}
	return items[:size]
}

// fillListed sets the newly listed assets' values.
func (e *epoch) fillListed(values []float64, value float64) {
	for _, j := range e.listed {
		values[j.index] = value
	}
}

// gather picks some columns out of a row of the market.
func gather(dst, row []float64, columns []int32) {
	for i, column := range columns {
		dst[i] = row[column]
	}
}
