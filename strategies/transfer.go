package strategies

import (
	"math"

	"example.com/backtest/internal/vec"
)

// A transfer is one Anticor expert's move, with the storage for it.
type transfer struct {
	earlier, later centered
	scale          []float64 // one over the length of each later column
	bonus          []float64
	column, claims []float64
	next           []float64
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
	t.scale, t.bonus = vec.Resize(t.scale, n), vec.Resize(t.bonus, n)
	t.claims, t.next, t.column = vec.Resize(t.claims, n), vec.Resize(t.next, n), vec.Resize(t.column, window)

	// A negative autocorrelation adds to every claim that an asset is party to.
	clear(t.bonus)
	for at := 0; at < window*n; at += n {
		vec.Product(t.claims, t.earlier.rows[at:], t.later.rows[at:], -1)
		vec.AddScaled(t.bonus, t.bonus, t.claims, 1, 0)
	}
	earlierScale := t.earlier.squares
	for i := range n {
		earlierScale[i], t.scale[i] = inverseLength(earlierScale[i]), inverseLength(t.later.squares[i])
		t.bonus[i] = max(t.bonus[i]*earlierScale[i]*t.scale[i], 0)
	}

	clear(t.next)
	for i, weight := range b {
		if weight == 0 {
			continue
		}
		for s := range t.column {
			t.column[s] = t.earlier.rows[s*n+i] * earlierScale[i]
		}
		clear(t.claims)
		vec.Combine(t.claims, t.column, t.later.rows, n)
		if total := vec.Claims(t.claims, t.scale, t.bonus, t.later.means, leastCorrelation, t.bonus[i], t.later.means[i]+meanMargin); total > 0 {
			vec.AddScaled(t.next, t.next, t.claims, weight/total, 0)
		} else {
			t.next[i] += weight
		}
	}
	copy(b, t.next)
}

// inverseLength turns a centred vector's sum of squares into what normalises it, or 0 if it is flat.
func inverseLength(squares float64) float64 {
	if squares > flatSpread {
		return 1 / math.Sqrt(squares)
	}
	return 0
}
