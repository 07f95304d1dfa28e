package table

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/pages"
	"example.com/backtest/internal/sparse"
)

// A Grid is a column of values for each asset. NaN is a missing value.
type Grid struct {
	Assets []string
	// Cells holds the stored values, row after row. Those are all of them unless the grid is sparse.
	Cells []float64
	// Sparse is nil unless the grid is large and its assets have values in only a part of the rows.
	Sparse *sparse.Matrix
	// Beside has an entry for each asset, or is nil.
	Beside []Beside
}

// makeRoom makes room for each asset's values in its span of rows. The stored cells hold 0.
func (g *Grid) makeRoom(rows int, spans []sparse.Span) (err error) {
	if stored, worthwhile := sparse.Size(rows, spans); !worthwhile {
		if err = capacity.CheckTable(rows, len(g.Assets)); err == nil {
			g.Cells = pages.Make[float64](rows * len(g.Assets))
		}
	} else if err = cmp.Or(capacity.CheckSize(rows-1, len(g.Assets)), capacity.CheckMemory(8*stored)); err == nil {
		g.Sparse, g.Cells = sparse.New(rows, spans, math.NaN())
	}
	return err
}

// Rows returns the number of rows.
func (g *Grid) Rows() int {
	if g.Sparse != nil {
		return len(g.Sparse.Rows)
	}
	return len(g.Cells) / len(g.Assets)
}

// Row returns every asset's value in row i. For a sparse grid the result is a copy.
func (g *Grid) Row(i int) []float64 {
	if g.Sparse != nil {
		return g.Sparse.Expand(nil, i)
	}
	return g.Stored(i)
}

// Stored returns the stored values of row i, whose assets [Grid.AssetAt] gives.
func (g *Grid) Stored(i int) []float64 {
	if g.Sparse != nil {
		return g.Sparse.Rows[i].Values
	}
	n := len(g.Assets)
	return g.Cells[i*n : (i+1)*n]
}

// AssetAt returns the asset of a place among a row's stored values.
func (g *Grid) AssetAt(row, place int) int {
	if g.Sparse != nil {
		return int(g.Sparse.Rows[row].Columns[place])
	}
	return place
}

// storesAlike reports whether two rows store the same assets.
func (g *Grid) storesAlike(a, b int) bool {
	return g.Sparse == nil || g.Sparse.Rows[a].Band == g.Sparse.Rows[b].Band
}

// At returns an asset's value in a row.
func (g *Grid) At(row, asset int) float64 {
	if g.Sparse != nil {
		return g.Sparse.At(row, asset)
	}
	return g.Cells[row*len(g.Assets)+asset]
}

// Cell returns a cell within the asset's span.
func (g *Grid) Cell(row, asset int) *float64 {
	if g.Sparse != nil {
		return g.Sparse.Cell(row, asset)
	}
	return &g.Cells[row*len(g.Assets)+asset]
}

// Spans returns the rows in which each asset is stored.
func (g *Grid) Spans() []sparse.Span {
	if g.Sparse != nil {
		return g.Sparse.Spans()
	}
	return slices.Repeat([]sparse.Span{{End: g.Rows()}}, len(g.Assets))
}

// makeDense stores every cell.
func (g *Grid) makeDense() (err error) {
	if g.Sparse != nil {
		if err = capacity.CheckTable(g.Rows(), len(g.Assets)); err == nil {
			g.Cells, g.Sparse = g.Sparse.Dense(), nil
		}
	}
	return err
}

// KeepRows drops all but the rows first..end-1.
func (g *Grid) KeepRows(first, end int) {
	g.MoveBeside(append(slices.Repeat([]int32{-1}, first), lists.Count[int32](end-first)...))
	from, to := 0, 0
	for i := range end {
		to += len(g.Stored(i))
		if i < first {
			from = to
		}
	}
	g.Cells = g.Cells[from:to]
	if g.Sparse != nil {
		g.Sparse = &sparse.Matrix{Rows: g.Sparse.Rows[first:end], Blank: g.Sparse.Blank}
	}
}

// KeepAssets drops all but the given columns, which are in ascending order.
func (g *Grid) KeepAssets(columns []int) {
	if len(columns) == len(g.Assets) {
		return
	}
	if g.Beside != nil {
		g.Beside = lists.Pick(g.Beside, columns)
	}
	kept := g.Cells[:0]
	if g.Sparse != nil {
		g.Sparse, kept = g.Sparse.Keep(columns)
	} else {
		for row := range slices.Chunk(g.Cells, len(g.Assets)) {
			for _, column := range columns {
				kept = append(kept, row[column])
			}
		}
	}
	g.Cells, g.Assets = kept, lists.Pick(g.Assets, columns)
}
