package strategies

import (
	"math"

	"example.com/backtest/engine"
)

const anticorPaper = "Borodin, El-Yaniv and Gogan 2004"

func anticor() Definition {
	return Definition{
		Name: "anticor", Family: meanReversion, Summary: "moves wealth from recent winners to the laggards that tend to follow them",
		Paper: anticorPaper, Cost: "window² n²",
		Parameters: []Parameter{
			Integer("window", 30, 2, 250, "experts use every window from 2 to this"),
			Integer("drift", 0, 0, 1, "1 starts each move from the drifted weights, 0 from the last target"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			a := newAnticorrelation(u, u.Size(), s.Integer("window"), s.Integer("drift") == 1)
			a.track(u)
			return a, nil
		},
	}
}

func anticor2() Definition {
	return Definition{
		Name: "anticor2", Family: meanReversion, Summary: "anticor with anticor's experts for its assets",
		Paper: anticorPaper, Cost: "window² (n² + window²)",
		Parameters: []Parameter{Integer("window", 30, 2, 100, "both levels use every window from 2 to this")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			window := s.Integer("window")
			a := &twoLevels{newAnticorrelation(u, u.Size(), window, true), newAnticorrelation(u, window-1, window, true)}
			a.track(u)
			return a, nil
		},
	}
}

// anticorrelation is an ensemble of one expert for each window.
type anticorrelation struct {
	ensemble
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
		ensemble: newEnsemble(window-1, assets), universe: u, drifts: drifts,
		spare: make(chan *transfer, window), logs: make([]float64, 4*window*assets),
	}
	a.task = a.moveExpert
	return a
}

func (a *anticorrelation) track(u *engine.Universe) {
	a.ensemble.track(u)
	u.TrackRows(&a.logs, len(a.logs)/u.Size(), 0)
}

func (a *anticorrelation) Observe(p *engine.Period) { a.update(p.Relatives) }

func (a *anticorrelation) update(x []float64) {
	a.credit(x)
	n := len(x)
	if a.rows*n == len(a.logs) {
		a.rows = copy(a.logs, a.logs[len(a.logs)/2:]) / n
	}
	for i, r := range x {
		a.logs[a.rows*n+i] = math.Log(bounded(r))
	}
	a.rows, a.relatives = a.rows+1, x
	a.universe.Parallel(len(a.portfolios), a.task)
	mix(a.Weights, a.stakes, a.portfolios)
}

func (a *anticorrelation) moveExpert(e int) {
	b, window := a.portfolios[e], e+2
	if a.drifts {
		drift(b, a.relatives)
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
	a.upper.update(a.growth)
	mix(a.Weights, a.upper.Weights, a.portfolios)
}
