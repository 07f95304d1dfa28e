package learner

import "example.com/backtest/internal/vec"

// A gram is the matrix I + Σvv'. While the vectors take less room than it would, it keeps them, and
// computes only the rows that are asked for. After that it keeps every row. It brings a row up to date
// when that is asked for, and the others only once in a batch, which is several times faster than
// streaming the whole matrix every period.
type gram struct {
	size     int
	rows     [][]float64 // nil until needed
	included []int       // how many vectors each row has
	recent   []float64   // the vectors of this batch
	count    int         // how many vectors this batch has
	earlier  int         // how many vectors came before this batch
	// past holds each coordinate of the earlier vectors since it was last forgotten. It is nil once every row is kept.
	past    [][]float64
	weights []float64
}

const (
	gramBatch = 48
	gramTile  = 96      // columns of a batch that fit the nearest cache
	gramSpare = 1 << 22 // up to this many past values, keeping them is cheaper than updating every row
)

// enlarge adds coordinates in which every vector so far has been zero.
func (g *gram) enlarge(size int) {
	more := size - g.size
	recent := make([]float64, gramBatch*size)
	for j := range g.count {
		copy(recent[j*size:], g.recent[j*g.size:][:g.size])
	}
	for i, row := range g.rows {
		if row != nil {
			g.rows[i] = append(make([]float64, 0, size), row...)[:size]
		}
	}
	if g.past != nil || g.size == 0 && size > gramTile {
		g.past = append(g.past, make([][]float64, more)...)
	}
	g.size, g.recent = size, recent
	g.rows = append(g.rows, make([][]float64, more)...)
	g.included = append(g.included, make([]int, more)...)
}

// forget makes it as if every vector so far had been zero in a coordinate.
func (g *gram) forget(i int) {
	for j := range g.count {
		g.recent[j*g.size+i] = 0
	}
	for _, row := range g.rows {
		if row != nil {
			row[i] = 0
		}
	}
	g.rows[i], g.included[i] = nil, 0
	if g.past != nil {
		g.past[i] = nil
	}
}

// append returns the next vector, for the caller to fill.
func (g *gram) append() []float64 {
	if g.count == gramBatch {
		g.endBatch()
	}
	g.count++
	return g.recent[(g.count-1)*g.size:][:g.size]
}

func (g *gram) endBatch() {
	kept := 0
	for _, values := range g.past {
		kept += len(values)
	}
	if g.past == nil || kept > max(g.size*g.size, gramSpare) {
		for i := range g.size {
			g.recall(i)
		}
		g.past = nil
		g.update(0, g.size, gramTile)
	}
	for i, values := range g.past {
		if cap(values) < len(values)+g.count {
			values = append(make([]float64, 0, 2*len(values)+g.count), values...) // append alone would copy four times as much
		}
		for j := range g.count {
			values = append(values, g.recent[j*g.size+i])
		}
		g.past[i] = values
	}
	g.earlier += g.count
	g.count = 0
}

// recall allocates a row if it is missing, and adds to it the vectors from before this batch.
func (g *gram) recall(i int) {
	if g.rows[i] == nil {
		g.rows[i] = make([]float64, g.size)
		g.rows[i][i] = 1
	}
	missing := g.earlier - g.included[i]
	for j := 0; j < len(g.past) && missing > 0; j++ {
		own, other := g.past[i], g.past[j]
		shared := min(missing, len(own), len(other))
		g.rows[i][j] += vec.Dot(own[len(own)-shared:], other[len(other)-shared:])
	}
	g.included[i] = max(g.included[i], g.earlier)
}

// Row implements [simplex.Hessian].
func (g *gram) Row(i int) []float64 {
	if g.rows[i] == nil || g.included[i] < g.earlier {
		g.recall(i)
	}
	n, row, all := g.size, g.rows[i], g.earlier+g.count
	if missing := all - g.included[i]; missing == 1 {
		last := g.recent[(g.count-1)*n:][:n]
		vec.AddScaled(row, row, last, last[i], 0)
	} else if missing > 1 {
		g.update(i, i+1, n)
	}
	g.included[i] = all
	return row
}

// update adds the missing vectors of this batch to some rows, a tile of columns at a time.
func (g *gram) update(from, to, tile int) {
	n := g.size
	g.weights = vec.Resize(g.weights, (to-from)*g.count)
	for i := from; i < to; i++ {
		for j := g.included[i] - g.earlier; j < g.count; j++ {
			g.weights[(i-from)*g.count+j] = g.recent[j*n+i]
		}
	}
	for left := 0; left < n; left += tile {
		for i := from; i < to; i++ {
			if first := g.included[i] - g.earlier; first < g.count {
				weights := g.weights[(i-from)*g.count:][first:g.count]
				vec.Combine(g.rows[i][left:min(left+tile, n)], weights, g.recent[first*n+left:], n)
			}
		}
	}
	for i := from; i < to; i++ {
		g.included[i] = g.earlier + g.count
	}
}
