package oco

import (
	"math"

	"example.com/backtest/internal/vec"
)

// LogBarrier is mirror descent with the regulariser -Σ log x (Tsai, Cheng and Li 2023). It is a
// learner for [Log] losses alone, whose bound needs no bound on the gradient. It plays
// 1/x = eta Σg + a constant, which for a constant step is the paper's 1/x ← 1/x + eta g + a constant.
type LogBarrier struct {
	iterate
	fixed     float64
	scores    []float64 // -Σg, up to a constant
	stability float64
}

// NewLogBarrier returns the learner with a constant step under 1, or, if eta is 0, with the step
// 1 / (1 + sqrt(t / (n log(t+1)))) in round t: the paper's, with the round in place of the horizon.
func NewLogBarrier(set Simplex, eta float64) *LogBarrier {
	return &LogBarrier{iterate: startAt(set), fixed: eta, scores: make([]float64, set)}
}

func (l *LogBarrier) step(t float64) float64 {
	if l.fixed > 0 {
		return l.fixed
	}
	return 1 / (1 + math.Sqrt(t/(float64(len(l.point))*math.Log(t+1))))
}

// Descend implements [GradientLearner].
func (l *LogBarrier) Descend(g Gradient, _ float64) {
	l.rounds++
	played := l.step(l.rounds)
	l.stability += played / (2 * (1 - played))
	_, top := vec.AddScaled(l.scores, l.scores, g.Direction, -g.Scale, -1/g.Scale)

	// Newton's method finds the constant at which the weights sum to 1. One over that sum is concave in the constant,
	// so the method converges from below.
	eta := l.step(l.rounds + 1)
	level := 1.0
	for {
		var sum, squares float64
		for i, score := range l.scores {
			x := 1 / (level + eta*(top-score))
			l.point[i] = x
			sum += x
			squares += x * x
		}
		if !(sum > 1+1e-13) {
			vec.Scale(l.point, l.point, 1/sum)
			return
		}
		level += sum * (sum - 1) / squares
	}
}

// Bound implements [Learner].
func (l *LogBarrier) Bound() float64 {
	return float64(len(l.point))*math.Log(l.rounds+1)/l.step(l.rounds+1) + l.stability + 1
}

// Track implements [Learner].
func (l *LogBarrier) Track(t Tracker) {
	l.iterate.Track(t)
	t.TrackScores(&l.scores)
}
