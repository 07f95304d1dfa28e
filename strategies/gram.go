package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// A gram is the matrix I + Σvv'. It brings a row up to date when that is asked for, and the others
// only once in a batch, which is several times faster than streaming the whole matrix every period.
type gram struct {
	universe *engine.Universe
	cells    []float64
	recent   []float64 // the vectors of this batch
	count    int
	included []float64 // how many of them each row has
	columns  []float64
}

const (
	gramBatch = 48
	gramTile  = 96 // columns of a batch that fit the nearest cache
)

func newGram(u *engine.Universe) *gram {
	g := &gram{universe: u}
	u.TrackSquare(&g.cells, 1)
	u.TrackRows(&g.recent, gramBatch, 0)
	u.TrackValues(&g.included, 0)
	return g
}

// append returns the next vector, for the caller to fill.
func (g *gram) append() []float64 {
	n := g.universe.Size()
	if g.count == gramBatch {
		g.update(0, n, gramTile)
		g.count = 0
		clear(g.included)
	}
	g.count++
	return g.recent[(g.count-1)*n:][:n]
}

// Row implements [simplex.Hessian].
func (g *gram) Row(i int) []float64 {
	n := g.universe.Size()
	row := g.cells[i*n:][:n]
	if missing := g.count - int(g.included[i]); missing == 1 {
		last := g.recent[(g.count-1)*n:][:n]
		vec.AddScaled(row, row, last, last[i], 0)
	} else if missing > 1 {
		g.update(i, i+1, n)
	}
	g.included[i] = float64(g.count)
	return row
}

// update adds the missing vectors to some rows, a tile of columns at a time.
func (g *gram) update(from, to, tile int) {
	n := g.universe.Size()
	g.columns = vec.Resize(g.columns, (to-from)*g.count)
	for i := from; i < to; i++ {
		for j := int(g.included[i]); j < g.count; j++ {
			g.columns[(i-from)*g.count+j] = g.recent[j*n+i]
		}
	}
	for left := 0; left < n; left += tile {
		for i := from; i < to; i++ {
			if first := int(g.included[i]); first < g.count {
				weights := g.columns[(i-from)*g.count:][first:g.count]
				vec.Combine(g.cells[i*n:][left:min(left+tile, n)], weights, g.recent[first*n+left:], n)
			}
		}
	}
}
