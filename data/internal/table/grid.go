package table

import "example.com/backtest/data/internal/lists"

// A Grid is a column of values for each asset. NaN is a missing value.
type Grid struct {
	Assets []string
	Cells  []float64 // row after row
}

// Rows returns the number of rows.
func (g *Grid) Rows() int { return len(g.Cells) / len(g.Assets) }

// Row returns the values of row i.
func (g *Grid) Row(i int) []float64 {
	n := len(g.Assets)
	return g.Cells[i*n : (i+1)*n]
}

// KeepAssets drops, in place, all but the given columns, which are in ascending order.
func (g *Grid) KeepAssets(columns []int) {
	if len(columns) == len(g.Assets) {
		return
	}
	kept := g.Cells[:0]
	for i := range g.Rows() {
		row := g.Row(i)
		for _, column := range columns {
			kept = append(kept, row[column])
		}
	}
	g.Cells, g.Assets = kept, lists.Pick(g.Assets, columns)
}
