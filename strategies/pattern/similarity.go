package pattern

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// A Similarity compares windows of periods.
type Similarity interface {
	// Observe takes all the periods so far, as rows of n. fresh says that the assets have changed.
	Observe(past []float64, n int, fresh bool)
	// Score writes, for each period after the first window, the dissimilarity of the window before it
	// from the latest one. Calls for different windows may run at once.
	Score(dst []float64, window int)
}

// lagged holds, for each of the last few periods, its comparison with every period up to it. Comparing
// two windows is then a sum along a diagonal, so each pair of periods is compared only once.
type lagged struct {
	byLag   [][]float64 // the latest period first
	periods int
}

// advance compares the latest period, or all the kept ones if they are stale.
func (l *lagged) advance(past []float64, n int, stale bool, compare func(dst, row, past []float64, n int)) {
	oldest := l.byLag[len(l.byLag)-1]
	copy(l.byLag[1:], l.byLag)
	l.byLag[0], l.periods = oldest, len(past)/n
	for lag := 0; lag < min(len(l.byLag), l.periods) && (lag == 0 || stale); lag++ {
		l.byLag[lag] = vec.Resize(l.byLag[lag], l.periods-lag)
		compare(l.byLag[lag], past[(l.periods-lag-1)*n:][:n], past, n)
	}
}

// sum compares the latest window with the first window, the one a period later, and so on.
func (l *lagged) sum(dst []float64, window int) {
	copy(dst, l.byLag[window-1])
	for j := 1; j < window; j++ {
		vec.AddScaled(dst, dst, l.byLag[window-1-j][j:], 1, 0)
	}
}

type distance struct{ lagged }

// Distance scores windows, up to the given length, by their squared Euclidean distance.
func Distance(window int) Similarity { return &distance{lagged{byLag: make([][]float64, window)}} }

func (d *distance) Observe(past []float64, n int, fresh bool) {
	d.advance(past, n, fresh, vec.Distances)
}

func (d *distance) Score(dst []float64, window int) { d.sum(dst, window) }

// correlation centres every period on its own mean first, so that a flat window is told from rounding noise.
type correlation struct {
	lagged
	assets         float64
	means, squares []float64   // by period
	scales         [][]float64 // by window less one, then by the window's first period
	centered       []float64
}

// Correlation scores windows, up to the given length and each laid end to end, by minus Pearson's correlation.
func Correlation(window int) Similarity {
	return &correlation{lagged: lagged{byLag: make([][]float64, window)}, scales: make([][]float64, window)}
}

func (c *correlation) Observe(past []float64, n int, fresh bool) {
	if fresh {
		c.assets = float64(n)
		c.means, c.squares = c.means[:0], c.squares[:0]
		clear(c.scales)
	}
	for at := len(c.means) * n; at < len(past); at += n {
		_, mean, spread, _ := numeric.Measure(past[at:at+n], past[at:at+n])
		c.means, c.squares = append(c.means, mean), append(c.squares, spread)
	}
	c.advance(past, n, fresh, c.covary)
}

func (c *correlation) covary(dst, row, past []float64, n int) {
	c.centered = vec.Resize(c.centered, n)
	clear(c.centered)
	rounding, _ := vec.AddScaled(c.centered, c.centered, row, 1, c.means[len(dst)-1])
	vec.Dots(dst, c.centered, past, n)
	vec.AddScaled(dst, dst, c.means, -rounding, 0)
}

func (c *correlation) windowMean(first, window int) float64 {
	sum := vec.Sum(c.means[first : first+window])
	return sum / float64(window)
}

func (c *correlation) Score(dst []float64, window int) {
	latest, scales := len(dst), c.scales[window-1]
	for first := len(scales); first <= latest; first++ {
		mean, squares := c.windowMean(first, window), 0.0
		for t := first; t < first+window; t++ {
			squares += c.squares[t] + c.assets*(c.means[t]-mean)*(c.means[t]-mean)
		}
		scales = append(scales, numeric.InverseLength(squares))
	}
	c.scales[window-1] = scales

	c.sum(dst, window)
	mean := c.windowMean(latest, window)
	for j := range window {
		vec.AddScaled(dst, dst, c.means[j:], c.assets*(c.means[latest+j]-mean), mean)
	}
	for first := range dst {
		if scale := scales[first] * scales[latest]; scale > 0 {
			dst[first] *= -scale
		} else {
			dst[first] = math.Inf(1) // a flat window matches nothing
		}
	}
}
