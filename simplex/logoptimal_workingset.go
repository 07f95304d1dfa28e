package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// A workingSet is the few assets that Newton's method works on, with their columns copied out of the
// rows so that the kernels can run along them.
type workingSet struct {
	assets  []int
	weights []float64
	// tiles holds the columns, stride apart, for each block of rows. So growing never moves much.
	tiles   [][]float64
	filled  []int // how many rows each column has
	rows    int
	scratch []int
	buffer  [block]float64
}

// stride is an odd number of cache lines, which keeps columns from evicting each other.
const stride = block + 8

// minEntering is how many assets may join at once while the set is small.
const minEntering = 4

// restart gives equal weight to the assets with the highest scores.
func (w *workingSet) restart(scores []float64) {
	w.truncate(0)
	w.addBest(scores, math.Inf(-1))
	Center(w.weights)
}

func (w *workingSet) truncate(size int) {
	w.assets, w.weights, w.filled = w.assets[:size], w.weights[:size], w.filled[:size]
}

func (w *workingSet) add(asset int, weight float64) {
	w.assets = append(w.assets, asset)
	w.weights = append(w.weights, weight)
	w.filled = append(w.filled, 0)
}

// revise drops the assets that have no weight and would not gain by any, and adds those that would gain most. It
// reports whether any joined.
func (w *workingSet) revise(slopes []float64, tolerance float64) bool {
	w.drop(func(j int) bool { return !(w.weights[j] > 0 || slopes[w.assets[j]] > 0) })
	kept := len(w.assets)
	w.addBest(slopes, tolerance)
	return len(w.assets) > kept
}

// drop removes the assets at some places in the set. The last asset fills each place.
func (w *workingSet) drop(unwanted func(j int) bool) {
	kept := len(w.assets)
	for j := kept - 1; j >= 0; j-- {
		if !unwanted(j) {
			continue
		}
		kept--
		if j < kept {
			w.assets[j], w.weights[j] = w.assets[kept], w.weights[kept]
			for from := 0; from < w.rows; from += block {
				copy(w.column(j, from), w.column(kept, from))
			}
		}
	}
	w.truncate(kept)
}

// addBest adds the outside assets with the highest scores above a floor, at most doubling the set.
func (w *workingSet) addBest(scores []float64, floor float64) {
	for _, i := range w.best(scores, floor, max(minEntering, len(w.assets))) {
		w.add(i, 0)
	}
}

// best returns the outside assets with the highest scores above a floor, as many as there is room for.
func (w *workingSet) best(scores []float64, floor float64, room int) []int {
	best := w.scratch[:0]
	for i, score := range scores {
		if !(score > floor) || slices.Contains(w.assets, i) {
			continue
		}
		at := len(best)
		for at > 0 && scores[best[at-1]] < score {
			at--
		}
		best = slices.Insert(best, at, i)
		if len(best) >= room {
			best = best[:room]
			floor = scores[best[room-1]]
		}
	}
	w.scratch = best
	return best
}

// column returns an asset's relatives in the block of rows that starts at from.
func (w *workingSet) column(j, from int) []float64 {
	return w.tiles[from/block][j*stride:][:min(block, w.rows-from)]
}

// forgetRows empties the columns, and drops the assets without weight. About half of those would have a positive slope
// under new rows, so revise would keep them and the set would grow with each new problem.
func (w *workingSet) forgetRows() {
	kept := 0
	for j, weight := range w.weights {
		if weight > 0 || w.assets[j] == stayingID {
			w.assets[kept], w.weights[kept] = w.assets[j], weight
			kept++
		}
	}
	w.truncate(kept)
	clear(w.filled)
}

// gather copies what the columns still lack. It goes block by block to read each row only once.
func (w *workingSet) gather(s *Solver) {
	w.rows = s.count()
	for from := slices.Min(w.filled) / block * block; from < w.rows; from += block {
		if from/block == len(w.tiles) {
			w.tiles = append(w.tiles, nil)
		}
		if tile := &w.tiles[from/block]; len(*tile) < len(w.assets)*stride {
			wider := make([]float64, (len(w.assets)+2)*stride)
			copy(wider, *tile)
			*tile = wider
		}
		for j, have := range w.filled {
			if column := w.column(j, from); have < from+len(column) {
				s.column(column[have-from:], w.assets[j], have)
				w.filled[j] = from + len(column)
			}
		}
	}
}

// gains returns row·weights for the block of rows that starts at from. The result lasts until the next call.
func (w *workingSet) gains(weights []float64, from int) []float64 {
	gains := w.buffer[:min(block, w.rows-from)]
	clear(gains)
	vec.Combine(gains, weights, w.tiles[from/block], stride)
	return gains
}

// addGradient adds relative/gain - 1 over a block of rows, for each asset of the set. It returns 1/gain, as gains would.
func (w *workingSet) addGradient(gradient, scratch []float64, from int) (inverses []float64) {
	inverses = w.gains(w.weights, from)
	invert(inverses)
	vec.Dots(scratch, inverses, w.tiles[from/block], stride)
	vec.AddScaled(gradient, gradient, scratch, 1, float64(len(inverses)))
	return inverses
}

// scatter writes the weights of all assets.
func (w *workingSet) scatter(dst []float64) {
	clear(dst)
	for j, i := range w.assets {
		dst[i] = w.weights[j]
	}
}
