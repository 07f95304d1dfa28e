package strategies

import (
	"math"

	"example.com/backtest/internal/vec"
)

// A transfer is the storage for an Anticor expert's move.
type transfer struct {
	earlier, later centered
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
	t.earlier.set(logs[:window*n], n)
	t.later.set(logs[window*n:], n)
	t.claims, t.bonus, t.handed = vec.Resize(t.claims, n*n), vec.Resize(t.bonus, n), vec.Resize(t.handed, n)
	earlierScale, laterScale, lastRow := t.earlier.squares, t.later.squares, (window-1)*n
	for i := range n {
		earlierScale[i], laterScale[i] = inverseLength(earlierScale[i]), inverseLength(laterScale[i])
		vec.CombineByColumn(t.claims[i*n:][:n], t.earlier.rows[i:][:lastRow+1], t.later.rows, n)
	}
	for i := range n { // a negative autocorrelation adds to every claim that an asset is party to
		own := t.claims[i*n+i] * earlierScale[i] * laterScale[i]
		t.bonus[i] = (math.Abs(own) - own) / 2
	}
	for i, mean := range t.later.means {
		t.handed[i] = vec.Claims(t.claims[i*n:][:n], laterScale, t.bonus, t.later.means, leastCorrelation, earlierScale[i], t.bonus[i], mean+meanMargin)
	}
	for i, total := range t.handed {
		if total > 0 {
			t.handed[i], b[i] = b[i]/total, 0
		}
	}
	vec.Combine(b, t.handed, t.claims, n)
}

// inverseLength turns a centred vector's sum of squares into what normalises it, or 0 if it is flat.
func inverseLength(squares float64) float64 {
	if squares > flatSpread {
		return 1 / math.Sqrt(squares)
	}
	return 0
}
