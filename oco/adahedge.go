package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// AdaHedge is [Entropic] with no parameter (de Rooij, van Erven, Grünwald and Koolen 2014). Its step is
// log n / Δ, where Δ sums the amounts by which its linearised losses have exceeded their mix losses.
type AdaHedge struct {
	iterate
	regrets   []float64 // R, against each vertex
	gaps, eta float64
	top, sum  float64 // max R, and Σ exp(eta (R - top))
	logSize   float64
}

// NewAdaHedge returns the learner.
func NewAdaHedge(set Simplex) *AdaHedge {
	l := &AdaHedge{iterate: startAt(set), regrets: make([]float64, set)}
	l.restart()
	return l
}

func (l *AdaHedge) restart() {
	l.logSize = math.Log(float64(max(len(l.point), 2)))
	_, _, l.top = vec.Range(l.regrets)
	l.weigh()
}

func (l *AdaHedge) weigh() {
	l.eta = l.logSize / max(l.gaps, 1e-150) // without gaps, only the leaders have weight
	l.sum = vec.Softmax(l.point, l.regrets, l.regrets, 0, 0, l.eta)
}

// Descend implements [GradientLearner].
func (l *AdaHedge) Descend(g Gradient, _ float64) {
	_, top := vec.AddScaled(l.regrets, l.regrets, g.Direction, -g.Scale, vec.Dot(l.point, g.Direction))
	sum := vec.Softmax(l.point, l.regrets, l.regrets, 0, 0, l.eta)
	l.gaps += max(top-l.top+math.Log(sum/l.sum)/l.eta, 0)
	l.top = top
	l.weigh()
}

// Bound implements [Learner]. It is 2 Δ.
func (l *AdaHedge) Bound() float64 { return 2 * l.gaps }

// Track implements [Learner].
func (l *AdaHedge) Track(t Tracker) {
	l.iterate.Track(t)
	t.TrackScores(&l.regrets)
	t.OnChange(l.restart)
}
