// Package anticor moves wealth from recent winners to the laggards that tend to follow them.
package anticor

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/internal/numeric"
	"example.com/backtest/strategies/mixer"
)

// New buys and holds an expert for each window from 2 to the given one. With drifts each move starts from
// the drifted weights, and otherwise from the last target.
func New(u *engine.Universe, window int, drifts bool) engine.Strategy {
	return overAssets(u, window, drifts)
}

// TwoLevels mixes the experts of [New] by a second Anticor, whose assets they are.
func TwoLevels(u *engine.Universe, window int) engine.Strategy {
	return &twoLevels{overAssets(u, window, true), newAnticorrelation(u, window-1, window, true)}
}

// anticorrelation is an ensemble of one expert for each window.
type anticorrelation struct {
	mixer.Ensemble
	universe  *engine.Universe
	spare     chan *transfer // so that there is storage for each core, and not for each expert
	drifts    bool
	relatives []float64
	logs      []float64 // a sliding run of the last log relatives
	rows      int
	task      func(int)
}

func newAnticorrelation(u *engine.Universe, assets, window int, drifts bool) *anticorrelation {
	a := &anticorrelation{
		Ensemble: mixer.NewEnsemble(window-1, assets), universe: u, drifts: drifts,
		spare: make(chan *transfer, window), logs: make([]float64, 4*window*assets),
	}
	a.task = a.moveExpert
	return a
}

func overAssets(u *engine.Universe, window int, drifts bool) *anticorrelation {
	a := newAnticorrelation(u, u.Size(), window, drifts)
	a.Track(u)
	u.TrackRows(&a.logs, len(a.logs)/u.Size(), 0)
	return a
}

func (a *anticorrelation) Observe(p *engine.Period) { a.update(p.Relatives) }

func (a *anticorrelation) update(x []float64) {
	a.Credit(x)
	n := len(x)
	if a.rows*n == len(a.logs) {
		a.rows = copy(a.logs, a.logs[len(a.logs)/2:]) / n
	}
	for i, r := range x {
		a.logs[a.rows*n+i] = math.Log(numeric.Bounded(r))
	}
	a.rows, a.relatives = a.rows+1, x
	a.universe.Parallel(len(a.Portfolios), a.task)
	mixer.Mix(a.Weights, a.Shares, a.Portfolios)
}

func (a *anticorrelation) moveExpert(e int) {
	b, window := a.Portfolios[e], e+2
	if a.drifts {
		numeric.Drift(b, a.relatives)
	}
	if a.rows >= 2*window {
		var t *transfer
		select {
		case t = <-a.spare:
		default:
			t = &transfer{}
		}
		t.apply(b, a.logs[(a.rows-2*window)*len(b):a.rows*len(b)])
		a.spare <- t
	}
}

type twoLevels struct {
	*anticorrelation
	upper *anticorrelation
}

func (a *twoLevels) Observe(p *engine.Period) {
	a.update(p.Relatives)
	a.upper.update(a.Growth)
	mixer.Mix(a.Weights, a.upper.Weights, a.Portfolios)
}
