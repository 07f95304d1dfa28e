package diagnostics

import (
	"math"

	"example.com/backtest/internal/ranks"
	"example.com/backtest/internal/vec"
)

// A crossSection is the listed assets' scores at one decision.
type crossSection struct {
	Decision
	columns []int32
	// z holds the centred rank of each score, or 0 for a missing one.
	scores, z []float64
	scored    int
}

// sameColumns reports that no asset has come or gone between two decisions, which then share their columns' storage.
func sameColumns(a, b *crossSection) bool {
	return len(a.columns) == len(b.columns) && (len(a.columns) == 0 || &a.columns[0] == &b.columns[0])
}

// A worker is the storage that one core measures with.
type worker struct {
	byScore, byReturn ranks.Ranker
	// These are for the assets with a score, in the order of their scores.
	places             []int32
	z, returns, ranked []float64
}

// measure fills in a decision's figures, given the close of the next decision.
func (w *worker) measure(q *queue, c *crossSection, until int) {
	w.byScore.Sort(c.scores)
	m := w.byScore.Len()
	c.z, c.scored, c.coverage = vec.Resize(c.z, len(c.scores)), m, float64(m)/float64(len(c.scores))
	w.byScore.Center(c.z, 0)
	w.places, w.z, w.returns = vec.Resize(w.places, m), vec.Resize(w.z, m), vec.Resize(w.returns, m)
	for k, i := range w.byScore.Order {
		w.places[k], w.z[k] = q.places[c.columns[i]], c.z[i]
	}
	vec.Fill(c.Growth[:], 1)
	for h, periods := range Horizons {
		c.IC[h] = math.NaN()
		vec.Fill(c.quantiles[h][:], math.NaN())
		if w.byScore.Runs() < 2 || c.Close+periods > q.market.Periods() {
			continue
		}
		q.returns(w.returns, w.places, c.Close, c.Close+periods)
		c.IC[h] = w.spearman(w.z, w.returns)
		if !math.IsNaN(c.IC[h]) {
			c.quantiles[h] = w.quantileMeans(-vec.Sum(w.returns) / float64(m))
		}
	}
	if w.byScore.Runs() >= 2 {
		q.returns(w.returns, w.places, c.Close, until)
		c.Growth = w.quantileMeans(1)
	}
}

// spearman returns the correlation of some centred ranks with the ranks of some values. It is NaN if either are all tied.
func (w *worker) spearman(z, values []float64) float64 {
	w.ranked = vec.Resize(w.ranked, len(values))
	w.byReturn.Sort(values)
	w.byReturn.Center(w.ranked, 0)
	return cosine(z, w.ranked)
}

func cosine(a, b []float64) float64 { return vec.Dot(a, b) / math.Sqrt(vec.Dot(a, a)*vec.Dot(b, b)) }

// quantileMeans returns the mean return of each part of the assets, plus an offset. Tied assets, and an asset on the border of
// two parts, are shared between them in proportion.
func (w *worker) quantileMeans(offset float64) (means [Quantiles]float64) {
	starts, size := w.byScore.Starts, float64(len(w.returns))/Quantiles
	before := 0.0
	for q := range means {
		border := size * float64(q+1)
		run := w.byScore.RunAt(min(int(border), len(w.returns)-1))
		from, to := starts[run], starts[run+1]
		upToBorder := vec.Sum(w.returns[:from]) + vec.Sum(w.returns[from:to])*(border-float64(from))/float64(to-from)
		means[q], before = (upToBorder-before)/size+offset, upToBorder
	}
	return means
}

// correlate returns the rank correlation of two decisions' scores, over the assets that have both.
func (w *worker) correlate(c, before *crossSection) float64 {
	if before == nil {
		return math.NaN()
	}
	if sameColumns(c, before) && c.scored == len(c.scores) && before.scored == c.scored {
		return cosine(c.z, before.z)
	}
	now, then, j := w.z[:0], w.returns[:0], 0
	for i, column := range c.columns {
		for j < len(before.columns) && before.columns[j] < column {
			j++
		}
		if j < len(before.columns) && before.columns[j] == column && !math.IsNaN(c.scores[i]) && !math.IsNaN(before.scores[j]) {
			now, then = append(now, c.scores[i]), append(then, before.scores[j])
		}
	}
	w.z, w.returns = now, then
	w.byScore.Sort(now)
	w.byScore.Center(now, 0)
	return w.spearman(now, then)
}
