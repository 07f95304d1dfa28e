package learner

import "example.com/backtest/internal/vec"

// A gram is the matrix I + Σvv'. It brings a row up to date when that is asked for, and the others
// only once in a batch, which is several times faster than streaming the whole matrix every period.
type gram struct {
	size     int
	cells    []float64
	recent   []float64 // the vectors of this batch
	count    int
	included []int // how many of them each row has
	columns  []float64
}

const (
	gramBatch = 48
	gramTile  = 96 // columns of a batch that fit the nearest cache
)

// enlarge adds coordinates in which every vector so far has been zero.
func (g *gram) enlarge(size int) {
	cells, recent := make([]float64, size*size), make([]float64, gramBatch*size)
	for i := range size {
		cells[i*size+i] = 1
		if i < g.size {
			copy(cells[i*size:], g.cells[i*g.size:][:g.size])
		}
	}
	for j := range g.count {
		copy(recent[j*size:], g.recent[j*g.size:][:g.size])
	}
	g.included = append(g.included, make([]int, size-g.size)...)
	g.size, g.cells, g.recent = size, cells, recent
}

// forget makes it as if every vector so far had been zero in a coordinate.
func (g *gram) forget(i int) {
	for j := range g.count {
		g.recent[j*g.size+i] = 0
	}
	for j := range g.size {
		g.cells[i*g.size+j], g.cells[j*g.size+i] = 0, 0
	}
	g.cells[i*g.size+i] = 1
}

// append returns the next vector, for the caller to fill.
func (g *gram) append() []float64 {
	if g.count == gramBatch {
		g.update(0, g.size, gramTile)
		g.count = 0
		clear(g.included)
	}
	g.count++
	return g.recent[(g.count-1)*g.size:][:g.size]
}

// Row implements [simplex.Hessian].
func (g *gram) Row(i int) []float64 {
	n := g.size
	row := g.cells[i*n:][:n]
	if missing := g.count - g.included[i]; missing == 1 {
		last := g.recent[(g.count-1)*n:][:n]
		vec.AddScaled(row, row, last, last[i], 0)
	} else if missing > 1 {
		g.update(i, i+1, n)
	}
	g.included[i] = g.count
	return row
}

// update adds the missing vectors to some rows, a tile of columns at a time.
func (g *gram) update(from, to, tile int) {
	n := g.size
	g.columns = vec.Resize(g.columns, (to-from)*g.count)
	for i := from; i < to; i++ {
		for j := g.included[i]; j < g.count; j++ {
			g.columns[(i-from)*g.count+j] = g.recent[j*n+i]
		}
	}
	for left := 0; left < n; left += tile {
		for i := from; i < to; i++ {
			if first := g.included[i]; first < g.count {
				weights := g.columns[(i-from)*g.count:][first:g.count]
				vec.Combine(g.cells[i*n:][left:min(left+tile, n)], weights, g.recent[first*n+left:], n)
			}
		}
	}
}
