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
	columns       []int
	logs, weights []float64
}

// Real data are full of exact ties, which rounding would decide without these margins.
const (
	leastCorrelation = 1e-10
	meanMargin       = 1e-13
)

const (
	// Up to this many assets are not worth ordering.
	few = 96
	// A group of assets works out its claims together, on a tile of columns at a time, which stays in the nearest cache.
	group, tile = 16, 96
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
	for from, to := 0, group; from < n; to += group {
		if to >= n || !t.tied(to, n) {
			t.handOut(t.weights[:min(to, n)], from)
			from = to
		}
	}
	for j, i := range t.columns {
		b[i] = t.weights[j]
	}
}

// arrange copies the weights and logs, with no group's later means above the next group's.
func (t *transfer) arrange(b, logs []float64) {
	n := len(b)
	t.order, t.columns = vec.Resize(t.order, n), vec.Resize(t.columns, n)
	for i, mean := range t.later.Average(logs[len(logs)/2:], n) {
		t.order[i] = numeric.Candidate{Score: mean, Index: i}
	}
	sortGroups(t.order)
	stride := (n+7)&^7 | 8 // an odd number of cache lines, which keeps rows from evicting each other
	t.weights, t.logs = vec.Resize(t.weights, stride), vec.Resize(t.logs, len(logs)/n*stride)
	for j, c := range t.order {
		t.columns[j], t.weights[j] = c.Index, b[c.Index]
	}
	for row := range len(logs) / n {
		dst, src := t.logs[row*stride:][:stride], logs[row*n:][:n]
		for j, i := range t.columns {
			dst[j] = src[i]
		}
		clear(dst[n:])
	}
}

func sortGroups(order []numeric.Candidate) {
	if len(order) > group {
		half := (len(order)/group + 1) / 2 * group
		numeric.SelectFirst(order, half)
		sortGroups(order[:half])
		sortGroups(order[half:])
	}
}

// tied reports whether an asset before a group may have a claim on one of it.
func (t *transfer) tied(first, n int) bool {
	_, _, below := vec.Range(t.later.Means[first-group : first])
	_, above, _ := vec.Range(t.later.Means[first:min(first+group, n)])
	return above <= below+meanMargin
}

// measure centres both windows, and turns their Squares into the scales that give columns a length of 1.
func (t *transfer) measure(logs []float64, stride int) {
	t.earlier.Center(logs[:len(logs)/2], stride)
	t.later.Center(logs[len(logs)/2:], stride)
	t.bonus = vec.Resize(t.bonus, stride)
	for i := range stride {
		t.earlier.Squares[i], t.later.Squares[i] = numeric.InverseLength(t.earlier.Squares[i]), numeric.InverseLength(t.later.Squares[i])
	}
}

// handOut moves the weights of the assets from one on. The earlier ones have had their turn, and have no claim on these.
func (t *transfer) handOut(b []float64, from int) {
	n, stride := len(b), len(t.bonus)
	t.claims, t.handed = vec.Resize(t.claims, (n-from)*n), vec.Resize(t.handed, n-from)
	earlierScale, laterScale, lastRow := t.earlier.Squares, t.later.Squares, len(t.earlier.Centered)-stride
	for first, width := 0, tile; first < n; first += width {
		if n-first < tile+8 { // leaves no rest that is narrower than a vector
			width = n - first
		}
		for i := from; i < n; i++ {
			vec.Yield()
			vec.CombineByColumn(t.claims[(i-from)*n+first:][:width], t.earlier.Centered[i:][:lastRow+1], t.later.Centered[first:], stride)
		}
	}
	for i := from; i < n; i++ { // a negative autocorrelation adds to every claim that an asset is party to
		own := t.claims[(i-from)*n+i] * earlierScale[i] * laterScale[i]
		t.bonus[i] = (math.Abs(own) - own) / 2
	}
	for i := from; i < n; i++ {
		t.handed[i-from] = vec.Claims(t.claims[(i-from)*n:][:n], laterScale, t.bonus, t.later.Means, leastCorrelation, earlierScale[i], t.bonus[i], t.later.Means[i]+meanMargin)
	}
	for j, total := range t.handed {
		if total > 0 {
			t.handed[j], b[from+j] = b[from+j]/total, 0
		}
	}
	vec.Combine(b, t.handed, t.claims, n)
}
