package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// AdaHedge is [Entropic] with no parameter (de Rooij, van Erven, Grünwald and Koolen 2014). Its step is
// log n / Δ, where Δ sums the amounts by which its linearised losses have exceeded their mix losses.
type AdaHedge struct {
	iterate
	regrets   []float64 // R, against each vertex, up to a constant
	gaps, eta float64
	top       float64 // max R
	topWeight float64 // 1 / Σ exp(eta (R - top))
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
	l.topWeight = 1 / vec.Exp(l.point, l.regrets, l.top, l.eta)
	vec.Scale(l.point, l.point, l.topWeight)
}

// Descend implements [GradientLearner].
func (l *AdaHedge) Descend(g Gradient, _ float64) {
	origin := g.Direction[0]
	_, top := vec.AddScaled(l.regrets, l.regrets, g.Direction, -g.Scale, origin)
	suffered := g.Scale * (vec.Dot(l.point, g.Direction) - origin)
	// The gap is log(Σ x exp(eta y)) / eta for the round's regrets y. That sum is nearly always just over 1.
	reference := l.top - suffered
	if l.eta*(top-reference) > 100 {
		reference = top
	}
	excess := vec.Exp(l.point, l.regrets, reference, l.eta)*l.topWeight - 1
	if gap := reference - l.top + suffered + log1p(excess)*(1/l.eta); gap > 0 {
		l.gaps += gap
	}
	l.top = top
	l.weigh()
}

// log1p is math.Log1p, but quicker near 0.
func log1p(x float64) float64 {
	if x2 := x * x; x2 < 1e-5 {
		return x + x2*((x*(1.0/3)-0.5)+x2*((x*0.2-0.25)-x2*(1.0/6)))
	}
	return math.Log1p(x)
}

// Bound implements [Learner]. It is 2 Δ.
func (l *AdaHedge) Bound() float64 { return 2 * l.gaps }

// Track implements [Learner].
func (l *AdaHedge) Track(t Tracker) {
	l.iterate.Track(t)
	t.TrackScores(&l.regrets)
	t.OnChange(l.restart)
}
