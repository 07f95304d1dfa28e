package anticor

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// A transfer is the storage for an Anticor expert's move.
type transfer struct {
	earlier, later numeric.Columns
	claims         []float64 // a row for each asset of a group
	bonus, handed  []float64
	// The assets by their later means, and their logs and weights in that order.
	order         []numeric.Candidate
	logs, weights []float64
	ends          []int // of the groups
}

// Real data are full of exact ties, which rounding would decide without these margins.
const (
	leastCorrelation = 1e-10
	meanMargin       = 1e-13
)

const (
	// Up to this many assets are not worth ordering.
	few = 96
	// A group has up to this many assets. Its claims are computed one tile of columns at a time, so that they stay in the L1 cache.
	group, tile = 20, 96
)

// apply moves b, given two adjacent windows of log relatives. Asset i has a claim on asset j if i did at
// least as well in the later window, and i's earlier returns correlate with j's later ones. Each asset
// hands out all its weight in proportion to its claims, the one on itself included.
func (t *transfer) apply(b, logs []float64) {
	n := len(b)
	if n <= few {
		t.measure(logs, n)
		t.handOut(b, 0)
		return
	}
	// In the order of their means, assets have claims only on those up to their own group, which halves the work.
	t.arrange(b, logs)
	t.measure(t.logs, len(t.weights))
	from := 0
	for g, to := range t.ends {
		if to == n || !t.tied(from, to, t.ends[g+1]) {
			t.handOut(t.weights[:to], from)
			from = to
		}
	}
	for j, c := range t.order {
		b[c.Index] = t.weights[j]
	}
}

// arrange copies the weights and the logs in groups of assets, ordered by their means in the later window.
func (t *transfer) arrange(b, logs []float64) {
	n := len(b)
	t.order, t.ends = vec.Resize(t.order, n), t.ends[:0]
	for i, mean := range t.later.Average(logs[len(logs)/2:], n) {
		t.order[i] = numeric.Candidate{Score: mean, Index: i}
	}
	t.split(0, n)
	order := t.order
	stride := (n+7)&^7 | 8 // an odd number of cache lines, which keeps rows from evicting each other
	t.weights, t.logs = vec.Resize(t.weights, stride), vec.Resize(t.logs, len(logs)/n*stride)
	for j, c := range order {
		t.weights[j] = b[c.Index]
	}
	for row := 0; row < len(logs)/n; row += 2 {
		first, second := t.logs[row*stride:][:stride], t.logs[(row+1)*stride:][:stride]
		permute(first, second, logs[row*n:], logs[(row+1)*n:], order)
		clear(first[n:])
		clear(second[n:])
	}
}

// permute copies two rows in an order.
func permute(first, second, x, y []float64, order []numeric.Candidate) {
	first, second, x = first[:len(order)], second[:len(order)], x[:len(y)]
	for j, c := range order {
		first[j], second[j] = x[c.Index], y[c.Index]
	}
}

// split divides a part of the order into groups, by cutting it at its average.
func (t *transfer) split(from, to int) {
	part, below := t.order[from:to], 0
	if len(part) > group {
		pivot := 0.0
		for _, c := range part {
			pivot += c.Score
		}
		pivot /= float64(len(part))
		for i, c := range part {
			part[i], part[below] = part[below], c
			below += numeric.OneIf(c.Score < pivot)
		}
	}
	if below == 0 || below == len(part) {
		t.ends = append(t.ends, to)
		return
	}
	t.split(from, from+below)
	t.split(from+below, to)
}

// tied reports whether an asset of one group may have a claim on one of the next.
func (t *transfer) tied(from, to, end int) bool {
	_, _, below := vec.Range(t.later.Means[from:to])
	_, above, _ := vec.Range(t.later.Means[to:end])
	return above <= below+meanMargin
}

// measure centres both windows, and turns their Squares into the scales that give columns a length of 1.
func (t *transfer) measure(logs []float64, stride int) {
	t.earlier.Center(logs[:len(logs)/2], stride)
	t.later.Center(logs[len(logs)/2:], stride)
	t.bonus = vec.Resize(t.bonus, stride)
	for i := range stride {
		t.earlier.Squares[i] = numeric.InverseLength(t.earlier.Squares[i])
		t.later.Squares[i] = numeric.InverseLength(t.later.Squares[i])
	}
}

// handOut shares out the weights of the assets b[from:] by their claims. The assets before from have already done so,
// and have no claim on these.
func (t *transfer) handOut(b []float64, from int) {
	n, stride := len(b), len(t.bonus)
	pitch := (len(b) + 7) &^ 7 // each row of claims starts a cache line
	t.claims, t.handed = vec.Resize(t.claims, (n-from)*pitch), vec.Resize(t.handed, n-from)
	earlierScale, laterScale := t.earlier.Squares, t.later.Squares
	lastRow := len(t.earlier.Centered) - stride
	for first, width := 0, tile; first < n; first += width {
		if n-first < tile+8 { // the last tile takes the rest, so that no tile is narrower than a vector
			width = n - first
		}
		vec.Yield()
		claims, earlier, later := t.claims[first:], t.earlier.Centered[from:], t.later.Centered[first:]
		for i := range n - from {
			vec.CombineByColumn(claims[i*pitch:i*pitch+width], earlier[i:i+lastRow+1], later, stride)
		}
	}
	for i := from; i < n; i++ { // a negative autocorrelation adds to every claim that an asset is party to
		own := t.claims[(i-from)*pitch+i] * earlierScale[i] * laterScale[i]
		t.bonus[i] = (math.Abs(own) - own) / 2
	}
	for i := from; i < n; i++ {
		t.handed[i-from] = vec.Claims(t.claims[(i-from)*pitch:][:n], laterScale, t.bonus, t.later.Means,
			leastCorrelation, earlierScale[i], t.bonus[i], t.later.Means[i]+meanMargin)
	}
	for j, total := range t.handed {
		if total > 0 {
			t.handed[j], b[from+j] = b[from+j]/total, 0
		}
	}
	vec.Combine(b, t.handed, t.claims, pitch)
}
