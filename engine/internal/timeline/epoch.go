package timeline

import "slices"

// An Epoch is a run of closes with the same assets listed.
type Epoch struct {
	Start, End int       // its closes are Start..End-1
	Size       int       // the number of listed assets
	Columns    []int32   // their market columns, ascending
	Rows       []float64 // the relatives of the periods that start at its closes
	Impact     []float64 // the rates of market impact at its closes, or nil
	Next       *Epoch

	// How it differs from the epoch before.
	Listed          []Listing
	Delisted        []int // by their index in that epoch
	DelistedColumns []int32
	previousSize    int
	kept            []span
}

// A Listing is a new asset's index in an epoch, and its market column.
type Listing struct{ Index, Column int }

// A span is a run of assets that stay together from one epoch to the next.
type span struct{ from, to, length int }

// firstEpoch lists the chosen columns.
func firstEpoch(chosen []bool) *Epoch {
	all := make([]int, len(chosen))
	for column := range all {
		all[column] = column
	}
	return new(Epoch).following(0, all, chosen)
}

// following returns the epoch that starts at a close. changed holds, in order, at least the columns that list or delist.
func (e *Epoch) following(start int, changed []int, listed []bool) *Epoch {
	next := &Epoch{Start: start, previousSize: e.Size, Columns: make([]int32, 0, e.Size+min(len(changed), 16))}
	from := 0
	keepUntil := func(end int) {
		if end > from {
			next.kept = append(next.kept, span{from, len(next.Columns), end - from})
			next.Columns = append(next.Columns, e.Columns[from:end]...)
			from = end
		}
	}
	for _, column := range changed {
		at, was := slices.BinarySearch(e.Columns, int32(column))
		if was == listed[column] {
			continue
		}
		keepUntil(at)
		if was {
			next.Delisted = append(next.Delisted, at)
			next.DelistedColumns = append(next.DelistedColumns, int32(column))
			from = at + 1
		} else {
			next.Listed = append(next.Listed, Listing{len(next.Columns), column})
			next.Columns = append(next.Columns, int32(column))
		}
	}
	keepUntil(e.Size)
	next.Size = len(next.Columns)
	return next
}

// asFirst returns a copy in which every asset has just listed.
func (e Epoch) asFirst() *Epoch {
	e.kept, e.Delisted, e.Listed = nil, nil, make([]Listing, e.Size)
	for i, column := range e.Columns {
		e.Listed[i] = Listing{i, int(column)}
	}
	return &e
}

// Row returns the relatives of the period that starts at a close. Its capacity ends with it.
func (e *Epoch) Row(now int) []float64 {
	at := (now - e.Start) * e.Size
	return e.Rows[at : at+e.Size : at+e.Size]
}

// ImpactAt returns the rates of impact at a close, or nil.
func (e *Epoch) ImpactAt(now int) []float64 {
	if e.Impact == nil {
		return nil
	}
	return e.Impact[(now-e.Start)*e.Size:][:e.Size]
}

// Carry rearranges items, in place, from the previous epoch's order of assets to this one's. The items are some rows,
// each with width items for each asset. Those of the new assets are left to be set.
func Carry[T any](e *Epoch, items []T, rows, width int) []T {
	size := rows * width * e.Size
	items = slices.Grow(items, max(size-len(items), 0))[:max(size, len(items))]
	shift := func(row int, s span, down bool) {
		from, to := (row*e.previousSize+s.from)*width, (row*e.Size+s.to)*width
		if to != from && (to < from) == down {
			copy(items[to:], items[from:][:s.length*width])
		}
	}
	// Spans that move down go first to last, and those that move up last to first, so that none is overwritten.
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

// FillListed sets the newly listed assets' values.
func (e *Epoch) FillListed(values []float64, value float64) {
	for _, j := range e.Listed {
		values[j.Index] = value
	}
}

// Gather picks the listed assets' values out of a row of the market.
func (e *Epoch) Gather(dst, byColumn []float64) {
	for i, column := range e.Columns {
		dst[i] = byColumn[column]
	}
}

// Scatter writes the listed assets' values to a row of the market, and 0 for the other assets.
func (e *Epoch) Scatter(byColumn, values []float64) {
	clear(byColumn)
	for i, column := range e.Columns {
		byColumn[column] += values[i]
	}
}
