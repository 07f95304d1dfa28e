package table

import (
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/vec"
)

// shareRows gives each goroutine some of the rows to write.
func (t *Table) shareRows(records int, write func(part, first, end int)) {
	parallel.Parts(records, func(part, from, to int) { write(part, from*t.Rows()/records, to*t.Rows()/records) })
}

// spread writes each record's value to its cell. It returns the first record whose cell holds another
// value, or else their count.
func (t *Table) spread(r *records.Records, columnOf []int, used []*layout.Column) (duplicate int) {
	targets := make([]struct{ column, slot int32 }, len(columnOf))
	for asset, column := range columnOf {
		targets[asset].column = int32(column)
		if column >= 0 {
			targets[asset].slot = int32(used[column].Slot)
		}
	}
	duplicates := slices.Repeat([]int{len(r.Dates)}, parallel.Workers())
	t.shareRows(len(r.Dates), func(part, first, end int) {
		for row := first; row < end; row++ {
			vec.Fill(t.Stored(row), math.NaN())
		}
		grid := t.Grid
		assets := r.Assets[:len(r.Dates)]
		values := r.Cells
		width := len(r.Values)
		for i, row := range r.Dates {
			if uint(int(row)-first) >= uint(end-first) {
				continue
			}
			target := targets[assets[i]]
			if target.column < 0 {
				continue
			}
			cell, value := grid.Cell(int(row), int(target.column)), values[i*width+int(target.slot)]
			if math.IsNaN(*cell) {
				*cell = value
			} else if !t.merge(cell, value, t.Instants[row]) {
				duplicates[part] = i
				return
			}
		}
	})
	return slices.Min(duplicates)
}

// transpose is spread for the case that each column has one run of records, in order of date and without repeats.
// Writing a whole column at a time would miss the cache on every write, so it fills a block of rows at a time.
func (t *Table) transpose(r *records.Records, used []*layout.Column, runs []sparse.Span) {
	t.shareRows(len(r.Dates), func(_, top, end int) {
		left := slices.Clone(runs)
		for column, run := range runs {
			earlier, _ := slices.BinarySearch(r.Dates[run.First:run.End], int32(top))
			left[column].First += earlier
		}
		for block := make([][]float64, 0, 64); top < end; top, block = top+len(block), block[:0] {
			for row := top; row < end && len(block) < cap(block) && t.storesAlike(top, row); row++ {
				vec.Fill(t.Stored(row), math.NaN())
				block = append(block, t.Stored(row))
			}
			for place := range block[0] {
				column := t.AssetAt(top, place)
				if run := &left[column]; run.First < run.End {
					run.First += writeColumn(block, top, place, r.Dates[run.First:run.End],
						r.Cells[run.First*len(r.Values)+used[column].Slot:], len(r.Values))
				}
			}
		}
	})
}

// writeColumn writes values, stride apart, for as long as their rows lie in a block that starts at the row top.
func writeColumn(block [][]float64, top, place int, rows []int32, values []float64, stride int) (count int) {
	for i, row := range rows {
		if uint(int(row)-top) >= uint(len(block)) {
			return i
		}
		block[int(row)-top][place] = values[i*stride]
	}
	return len(rows)
}
