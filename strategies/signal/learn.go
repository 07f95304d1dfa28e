package signal

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// Learn returns Z theta, where the matrix Z holds some signals' z and theta is learnt by follow-the-regularised-leader on
// squared loss. After each period, with the Z of the m assets that had some score at the close before it, and the centred
// ranks y of their returns,
//
//	M += Z'Z / m,    v += Z'y / m,    theta = (M + ridge I)^-1 v
//
// There are no scores before the first update.
func (f *Feed) Learn(ridge float64, signals ...Func) Func {
	k := len(signals)
	l := &learner{table: table{signals: signals}, gram: make([]float64, k*k), moments: make([]float64, k)}
	for i := range k {
		l.gram[i*k+i] = ridge
	}
	f.onClose = append(f.onClose, func(c *engine.Close) { l.fill(c, f.Universe.Size()) })
	f.onPeriod = append(f.onPeriod, l.observe)
	return func(*engine.Close) []float64 {
		f.Learnt = l.solve()
		if f.Learnt == nil {
			l.scores = vec.Resize(l.scores, len(l.none))
			vec.Fill(l.scores, math.NaN())
		} else {
			l.scores = l.combine(l.scores, f.Learnt)
		}
		return l.scores
	}
}

type learner struct {
	table
	gram, moments []float64 // the lower triangle of M + ridge I, and v
	hasLearnt     bool

	y, factor, theta, scores []float64
}

func (l *learner) observe(p *engine.Period) {
	l.y = vec.Resize(l.y, len(l.none))
	vec.AddScaled(l.y, l.none, p.Relatives, 1, 1)
	l.ranker.Sort(l.y)
	m, k := float64(l.ranker.Len()), len(l.moments)
	if m < 2 {
		return
	}
	l.ranker.Center(l.y, 0)
	for i := range k {
		l.moments[i] += vec.Dot(l.row(i), l.y) / m
		for j := range i + 1 {
			l.gram[i*k+j] += vec.Dot(l.row(i), l.row(j)) / m
		}
	}
	l.hasLearnt = true
}

// solve returns theta, or nil before the first update.
func (l *learner) solve() []float64 {
	k := len(l.moments)
	l.factor, l.theta = append(l.factor[:0], l.gram...), dropRounding(append(l.theta[:0], l.moments...), 1)
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Lower, N: k, Stride: k, Data: l.factor})
	if !l.hasLearnt || !ok {
		return nil
	}
	lapack64.Potrs(factor, blas64.General{Rows: k, Cols: 1, Stride: 1, Data: l.theta})
	return l.theta
}
