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
	columns []float64 // stride apart
	stride  int
	filled  []int // how many rows each column has
	rows    int
	scratch []int
	buffer  [block]float64
}

// recruits is how many assets may join at once while the set is small.
const recruits = 4

// restart gives equal weight to the assets with the highest scores.
func (w *workingSet) restart(scores []float64) {
	w.assets, w.weights, w.filled = w.assets[:0], w.weights[:0], w.filled[:0]
	w.recruit(scores, math.Inf(-1))
	Center(w.weights)
}

// revise drops the assets that have no weight and want none, and adds those that want it most.
// It reports whether any joined.
func (w *workingSet) revise(slopes []float64, tolerance float64) bool {
	kept := len(w.assets)
	for j := kept - 1; j >= 0; j-- {
		if w.weights[j] > 0 || slopes[w.assets[j]] > 0 {
			continue
		}
		if kept--; j < kept {
			w.assets[j], w.weights[j] = w.assets[kept], w.weights[kept]
			copy(w.column(j), w.column(kept))
		}
	}
	w.assets, w.weights, w.filled = w.assets[:kept], w.weights[:kept], w.filled[:kept]
	w.recruit(slopes, tolerance)
	return len(w.assets) > kept
}

// recruit adds the outside assets with the highest scores above a floor, at most doubling the set.
func (w *workingSet) recruit(scores []float64, floor float64) {
	room, best := max(recruits, len(w.assets)), w.scratch[:0]
	for i, score := range scores {
		if !(score > floor) || slices.Contains(w.assets, i) {
			continue
		}
		at := len(best)
		for at > 0 && scores[best[at-1]] < score {
			at--
		}
		if best = slices.Insert(best, at, i); len(best) >= room {
			best = best[:room]
			floor = scores[best[room-1]]
		}
	}
	for _, i := range best {
		w.assets, w.weights, w.filled = append(w.assets, i), append(w.weights, 0), append(w.filled, 0)
	}
	w.scratch = best
}

func (w *workingSet) column(j int) []float64 { return w.columns[j*w.stride:][:w.rows] }

// forgetRows empties the columns.
func (w *workingSet) forgetRows() { clear(w.filled) }

// gather copies what the columns still lack. It goes block by block to read each row only once.
func (w *workingSet) gather(rows []float64, n int) {
	w.rows = len(rows) / n
	if w.rows > w.stride || len(w.assets)*w.stride > len(w.columns) {
		w.enlarge(cap(rows) / n)
	}
	for from := slices.Min(w.filled); from < w.rows; from += block {
		to := min(from+block, w.rows)
		for j, have := range w.filled {
			column, at := w.column(j)[:to], have*n+w.assets[j]
			for t := have; t < to; t++ {
				column[t] = rows[at]
				at += n
			}
			w.filled[j] = max(have, to)
		}
	}
}

// enlarge makes room for the rows and the assets, with some to spare: more if the rows have room to grow.
func (w *workingSet) enlarge(room int) {
	stride := w.stride
	if w.rows > stride {
		stride = max(w.rows+w.rows/4, min(8*w.rows, room))&^15 + 24 // an odd number of cache lines keeps columns from evicting each other
	}
	columns := make([]float64, (len(w.assets)+len(w.assets)/4+2)*stride)
	for j, have := range w.filled {
		if have > 0 {
			copy(columns[j*stride:], w.columns[j*w.stride:][:have])
		}
	}
	w.columns, w.stride = columns, stride
}

// gains returns row·weights for at most a block of rows. The result lasts until the next call.
func (w *workingSet) gains(weights []float64, from, to int) []float64 {
	gains := w.buffer[:to-from]
	clear(gains)
	vec.Combine(gains, weights, w.columns[from:], w.stride)
	return gains
}

// scatter writes the weights of all assets.
func (w *workingSet) scatter(dst []float64) {
	clear(dst)
	for j, i := range w.assets {
		dst[i] = w.weights[j]
	}
}
