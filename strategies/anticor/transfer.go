package anticor

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// A transfer is the storage for an Anticor expert's move.
type transfer struct {
	earlier, later numeric.Columns
	claims         []float64 // a row for each asset
	bonus, handed  []float64
}

// Real data are full of exact ties, which rounding would decide without these margins.
const (
	leastCorrelation = 1e-10
	meanMargin       = 1e-13
)

// apply moves b, given two adjacent windows of log relatives. Asset i has a claim on asset j if i did at
// least as well in the later window, and i's earlier returns correlate with j's later ones. Each asset
// hands out all its weight in proportion to its claims, the one on itself included.
func (t *transfer) apply(b, logs []float64) {
	n, window := len(b), len(logs)/len(b)/2
	t.earlier.Center(logs[:window*n], n)
	t.later.Center(logs[window*n:], n)
	t.claims, t.bonus, t.handed = vec.Resize(t.claims, n*n), vec.Resize(t.bonus, n), vec.Resize(t.handed, n)
	earlierScale, laterScale, lastRow := t.earlier.Squares, t.later.Squares, (window-1)*n
	for i := range n {
		earlierScale[i], laterScale[i] = numeric.InverseLength(earlierScale[i]), numeric.InverseLength(laterScale[i])
		vec.CombineByColumn(t.claims[i*n:][:n], t.earlier.Centered[i:][:lastRow+1], t.later.Centered, n)
	}
	for i := range n { // a negative autocorrelation adds to every claim that an asset is party to
		own := t.claims[i*n+i] * earlierScale[i] * laterScale[i]
		t.bonus[i] = (math.Abs(own) - own) / 2
	}
	for i, mean := range t.later.Means {
		t.handed[i] = vec.Claims(t.claims[i*n:][:n], laterScale, t.bonus, t.later.Means, leastCorrelation, earlierScale[i], t.bonus[i], mean+meanMargin)
	}
	for i, total := range t.handed {
		if total > 0 {
			t.handed[i], b[i] = b[i]/total, 0
		}
	}
	vec.Combine(b, t.handed, t.claims, n)
}
