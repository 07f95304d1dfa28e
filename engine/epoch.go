package engine

import "example.com/backtest/internal/vec"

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

// newEpoch compares the market columns that were listed with those that are.
func newEpoch(start int, was, is []bool, listed int) *epoch {
	e := &epoch{start: start, columns: make([]int32, 0, listed)}
	for column := range is {
		if is[column] {
			e.columns = append(e.columns, int32(column))
		}
		switch {
		case was[column] && is[column]:
			e.keep()
			e.size++
			e.previousSize++
		case is[column]:
			e.listed = append(e.listed, newListing{e.size, column})
			e.size++
		case was[column]:
			e.delisted, e.delistedColumns = append(e.delisted, e.previousSize), append(e.delistedColumns, int32(column))
			e.previousSize++
		}
	}
	return e
}

// row returns the relatives of the period that starts at a close. Its capacity ends with it.
func (e *epoch) row(now int) []float64 {
	at := (now - e.start) * e.size
	return e.rows[at : at+e.size : at+e.size]
}

func (e *epoch) keep() {
	if len(e.kept) > 0 {
		if last := &e.kept[len(e.kept)-1]; last.from+last.length == e.previousSize && last.to+last.length == e.size {
			last.length++
			return
		}
	}
	e.kept = append(e.kept, span{e.previousSize, e.size, 1})
}

// carrySlots moves a number for each asset that stays into this epoch's order.
func (e *epoch) carrySlots(previous []int) []int {
	slots := make([]int, e.size)
	for _, s := range e.kept {
		copy(slots[s.to:], previous[s.from:s.from+s.length])
	}
	return slots
}

// carry copies width numbers for each asset that stays, and gives each new one the start value.
func (e *epoch) carry(dst, previous []float64, width int, start float64) {
	for _, s := range e.kept {
		copy(dst[s.to*width:], previous[s.from*width:][:s.length*width])
	}
	for _, j := range e.listed {
		vec.Fill(dst[j.index*width:][:width], start)
	}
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
