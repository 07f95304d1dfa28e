package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/vec"
)

// BestOfHeads returns the log wealth of the log-optimal portfolio of each of a table's heads, which end at some ascending
// rows. It returns NaN for those that are better left to a [Solver].
//
// Let u be a row over its mean, less 1. Near u = 0 the log wealth of the weights w is Σ log(mean) + w·Σu - w'(Σuu')w / 2,
// so running sums give each head's optimum to a few digits. Newton's steps with that same Hessian give the rest. One pass
// over the table takes a step for all the heads, while a solver would read the table several times for each.
func BestOfHeads(table Table, ends []int) (logWealth []float64) {
	heads := sumHeads(table, ends)
	var m newton
	weights, gradient := EqualWeights(table.assets), make([]float64, table.assets)
	for _, h := range heads { // each starts from the last one's optimum
		vec.Dots(gradient, weights, h.products, len(weights))
		vec.AddScaled(gradient, h.sums, gradient, -1, 0)
		h.weights = slices.Clone(weights)
		if h.step(&m, gradient) >= 0 {
			weights = h.weights
		}
	}
	for open := slices.Clone(heads); len(open) > 0; {
		var still []*head
		for k, at := range evaluateHeads(table, open) {
			h := open[k]
			switch gain := h.step(&m, at.gradient); {
			case math.Abs(gain) <= settledGain:
				h.logWealth = h.logMeans + at.logGains
			case gain > 0 && gain < h.promised/100: // otherwise the rows are too wild for this Hessian
				h.promised, still = gain, append(still, h)
			}
		}
		open = still
	}
	for _, h := range heads {
		logWealth = append(logWealth, h.logWealth)
	}
	return logWealth
}

// IsLongAndNarrow reports whether [BestOfHeads] is quicker than a solver on a table of some size.
func IsLongAndNarrow(rows, assets int) bool { return rows >= 1<<15 && assets <= 64 }

// A head is the problem of a table's first rows.
type head struct {
	end      int
	logMeans float64
	sums     []float64 // Σu
	products []float64 // Σuu'
	weights  []float64
	// promised is what the last step was to add to the log wealth.
	promised, logWealth float64
}

// settledGain is the gain that is too small for another step.
const settledGain = 1e-11

// step moves the weights to the top of the quadratic model with a gradient there, and returns what the model gains by that.
func (h *head) step(m *newton, gradient []float64) (gain float64) {
	if !(math.Abs(vec.Sum(gradient)) < math.MaxFloat64) { // some row leaves nothing
		return math.NaN()
	}
	m.gradient, m.products, m.linear = gradient, h.products, vec.Resize(m.linear, len(gradient))
	m.model(h.weights, 0, float64(h.end))
	curvature := m.solveModel(h.weights)
	if m.fellShort {
		return math.NaN()
	}
	gain = rise(gradient, h.weights, m.target) - curvature/2
	copy(h.weights, m.target)
	return gain
}

// sumHeads returns the heads with their running sums.
func sumHeads(table Table, ends []int) []*head {
	n, heads := table.assets, make([]*head, len(ends))
	parallel.Each(len(ends), func(k int) {
		h := &head{end: ends[k], sums: make([]float64, n), products: make([]float64, n*n), promised: math.Inf(1), logWealth: math.NaN()}
		tile, dots, from := newExcessTile(n), make([]float64, n), 0
		if k > 0 {
			from = ends[k-1]
		}
		for ; from < h.end; from += tileRows {
			means := tile.read(&table, from, min(from+tileRows, h.end))
			h.logMeans += vec.LogProduct(means)
			for i := range n {
				column := tile.columns[i*tileStride:][:len(means)]
				h.sums[i] += vec.Sum(column)
				vec.Dots(dots[:i+1], column, tile.columns, tileStride)
				vec.AddMultiple(h.products[i*n:][:i+1], 1, dots)
			}
		}
		for i := range n { // the upper triangle
			for j := range i {
				h.products[j*n+i] = h.products[i*n+j]
			}
		}
		heads[k] = h
	})
	for k, h := range heads[1:] {
		h.logMeans += heads[k].logMeans
		vec.AddMultiple(h.sums, 1, heads[k].sums)
		vec.AddMultiple(h.products, 1, heads[k].products)
	}
	return heads
}

// An evaluation is Σ log(1 + w·u) at some weights, and its gradient.
type evaluation struct {
	logGains float64
	gradient []float64
}

// evaluateHeads evaluates each head at its weights. The rows are dealt into a fixed number of shares, for the cores to take.
func evaluateHeads(table Table, heads []*head) []evaluation {
	var shares [8][]evaluation
	n, end := table.assets, heads[len(heads)-1].end
	held, weights := make([][]int, len(heads)), make([][]float64, len(heads))
	for k, h := range heads {
		for i, weight := range h.weights {
			if weight > 0 {
				held[k], weights[k] = append(held[k], i), append(weights[k], weight)
			}
		}
	}
	parallel.Each(len(shares), func(share int) {
		tile, dots, gains := newExcessTile(n), make([]float64, n), make([]float64, tileRows)
		own := make([]evaluation, len(heads))
		for k := range own {
			own[k].gradient = make([]float64, n)
		}
		for from := share * tileRows; from < end; from += len(shares) * tileRows {
			tile.read(&table, from, min(from+tileRows, end))
			for k := len(heads) - 1; k >= 0 && heads[k].end > from; k-- {
				gains := gains[:min(tileRows, heads[k].end-from)]
				vec.Fill(gains, 1)
				vec.CombinePicked(gains, weights[k], tile.columns, held[k], tileStride)
				invert(gains)
				vec.Dots(dots, gains, tile.columns, tileStride)
				vec.AddScaled(own[k].gradient, own[k].gradient, dots, 1, 0)
				own[k].logGains -= logProductInPairs(gains)
			}
		}
		shares[share] = own
	})
	total := shares[0]
	for _, share := range shares[1:] {
		for k, part := range share {
			total[k].logGains += part.logGains
			vec.AddMultiple(total[k].gradient, 1, part.gradient)
		}
	}
	return total
}

// logProductInPairs is [vec.LogProduct] for factors that are near enough to 1 for any 16 to be multiplied. It overwrites them.
func logProductInPairs(factors []float64) float64 {
	for range 4 {
		if half := len(factors) / 2; len(factors)%2 == 0 {
			vec.Product(factors[:half], factors, factors[half:], 1)
			factors = factors[:half]
		}
	}
	return vec.LogProduct(factors)
}

// An excessTile holds u for some rows, with the assets' columns tileStride apart.
type excessTile struct {
	columns, means, inverses []float64
	equal, scratch           []float64 // by asset
}

const (
	tileRows   = 256
	tileStride = tileRows + 8
)

func newExcessTile(assets int) excessTile {
	return excessTile{
		columns: make([]float64, assets*tileStride), means: make([]float64, tileRows), inverses: make([]float64, tileRows),
		equal: EqualWeights(assets), scratch: make([]float64, assets),
	}
}

// read takes in some rows, and returns their means.
func (t excessTile) read(table *Table, from, to int) (means []float64) {
	means, inverses := t.means[:to-from], t.inverses[:to-from]
	table.dots(means, t.scratch, t.equal, from) // which also brings the rows into the cache, in order
	vec.Quotient(inverses, ones[:], means, 0)
	for i := range table.assets {
		column := t.columns[i*tileStride:][:to-from]
		table.column(column, i, from)
		vec.Excess(column, column, inverses)
	}
	return means
}
