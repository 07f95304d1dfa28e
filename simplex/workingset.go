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
	columns [][]float64 // spare columns wait beyond its length
	scratch []int
	buffer  [block]float64
}

// recruits is how many assets may join at once while the set is small.
const recruits = 4

// restart gives equal weight to the assets with the highest scores.
func (w *workingSet) restart(scores []float64) {
	w.assets, w.weights, w.columns = w.assets[:0], w.weights[:0], w.columns[:0]
	w.recruit(scores, math.Inf(-1))
	Center(w.weights)
}

// revise drops the assets that have no weight and want none, and adds those that want it most.
// It reports whether any joined.
func (w *workingSet) revise(slopes []float64, tolerance float64) bool {
	kept := 0
	for j, i := range w.assets {
		if w.weights[j] > 0 || slopes[i] > 0 {
			w.assets[kept], w.weights[kept] = i, w.weights[j]
			w.columns[kept], w.columns[j] = w.columns[j], w.columns[kept]
			kept++
		}
	}
	w.assets, w.weights, w.columns = w.assets[:kept], w.weights[:kept], w.columns[:kept]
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
		k := len(w.assets)
		w.assets, w.weights = append(w.assets, i), append(w.weights, 0)
		w.columns = slices.Grow(w.columns, 1)[:k+1]
		w.columns[k] = w.columns[k][:0]
	}
	w.scratch = best
}

// forgetRows empties the columns.
func (w *workingSet) forgetRows() {
	for j := range w.columns {
		w.columns[j] = w.columns[j][:0]
	}
}

// gather copies what the columns still lack. It goes block by block to read each row only once.
func (w *workingSet) gather(rows []float64, n int) {
	count := len(rows) / n
	from := count
	for j, column := range w.columns {
		from = min(from, len(column))
		w.columns[j] = slices.Grow(column, count-len(column))
	}
	for ; from < count; from += block {
		to := min(from+block, count)
		for j, column := range w.columns {
			if have := len(column); have < to {
				column = column[:to]
				at := have*n + w.assets[j]
				for t := have; t < to; t++ {
					column[t] = rows[at]
					at += n
				}
				w.columns[j] = column
			}
		}
	}
}

// gains returns row·weights for at most a block of rows. The result lasts until the next call.
func (w *workingSet) gains(weights []float64, from, to int) []float64 {
	gains, empty := w.buffer[:to-from], true
	for j, weight := range weights {
		switch {
		case weight == 0:
		case empty:
			vec.Scale(gains, w.columns[j][from:to], weight)
			empty = false
		default:
			vec.AddScaled(gains, gains, w.columns[j][from:to], weight, 0)
		}
	}
	return gains
}

// scatter writes the weights of all assets.
func (w *workingSet) scatter(dst []float64) {
	clear(dst)
	for j, i := range w.assets {
		dst[i] = w.weights[j]
	}
}
