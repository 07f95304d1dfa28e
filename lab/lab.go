// Package lab measures how regret grows with the number of rounds, on seeded models of losses.
package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/memory"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/option"
	"example.com/backtest/strategies"
)

// An Experiment plays each strategy afresh, for each horizon and seed.
type Experiment struct {
	Model Model
	// Horizons holds numbers of rounds, ascending.
	Horizons []int
	// Seeds counts the seeds, which start at Seed.
	Seeds int
	Seed  uint64
	// Switches, unless it is 0, makes best-switching a market's comparator, in place of bcrp.
	Switches int

	labels []string
	specs  [][]strategies.Spec // by horizon
}

var everyHorizon = regexp.MustCompile(`(?i)(horizon\s*=\s*)T\b`)

// Enter adds the strategies of some lists of specs, in which horizon=T stands for each horizon in turn.
func (e *Experiment) Enter(catalogue *strategies.Catalogue, lists ...string) error {
	const standIn = "999999937" // a number that takes the place of T while the specs are parsed
	specs, err := catalogue.Parse(everyHorizon.ReplaceAllString(strings.Join(lists, ","), "${1}"+standIn))
	if err != nil {
		return option.Invalid("Strategies", "%s", strings.ReplaceAll(err.Error(), standIn, "T"))
	}
	e.specs = make([][]strategies.Spec, len(e.Horizons))
	for _, spec := range specs {
		if !e.Model.IsMarket() {
			if _, err := e.Model.game.learner(spec); err != nil {
				return option.Invalid("Strategies", "%w, and the model %s has none; give a market as {Model}, such as gbm",
					err, e.Model.Name)
			}
		}
		e.labels = append(e.labels, strings.ReplaceAll(spec.Label, standIn, "T"))
		for h, horizon := range e.Horizons {
			tuned := []strategies.Spec{spec}
			if strings.Contains(spec.Label, standIn) {
				if tuned, err = catalogue.Parse(strings.ReplaceAll(spec.Label, standIn, strconv.Itoa(horizon))); err != nil {
					return option.Invalid("Strategies", "%w", err)
				}
			}
			e.specs[h] = append(e.specs[h], tuned[0])
		}
	}
	if len(specs) == 0 {
		return option.Invalid("Strategies", "a hindsight benchmark has no regret to measure; name a strategy")
	}
	return nil
}

// A Result is a finished experiment.
type Result struct {
	Experiment
	Curves []Curve
}

// A Curve is one strategy's regret by horizon.
type Curve struct {
	Label  string
	Points []Point
	// Exponent is the least-squares slope of log Regret on log horizon. It is NaN unless there are two
	// horizons, and every regret is finite and above zero.
	Exponent float64
}

// A Point sums up the seeds at one horizon.
type Point struct {
	// Regret and Bound are means, and Deviation is the regrets' sample standard deviation.
	Regret, Deviation, Bound float64
	// NoBound says why Bound is NaN.
	NoBound string
}

// A trial is one strategy's play at one horizon with one seed.
type trial struct {
	regret, bound float64
	noBound       string
}

// Run carries out the experiment on all cores, which change no result. Progress grows to [Experiment.Rounds].
func (e *Experiment) Run(ctx context.Context, progress *atomic.Int64) (*Result, error) {
	bytes, err := e.trialBytes()
	if err != nil {
		return nil, err
	}
	result := &Result{Experiment: *e, Curves: make([]Curve, len(e.labels))}
	trials := make([][]trial, e.Seeds)
	for h, horizon := range e.Horizons {
		err := parallel.For(ctx, e.Seeds, func(ctx context.Context, _, i int) error {
			ctx, release, err := memory.Reserve(ctx, memory.Need{Bytes: bytes[h]})
			if err != nil {
				return fmt.Errorf("a horizon of %d %w", horizon, err)
			}
			defer release()
			trials[i], err = e.play(ctx, e.specs[h], horizon, e.Seed+uint64(i))
			progress.Add(int64(horizon))
			return err
		})
		if err != nil {
			return nil, err
		}
		for s := range result.Curves {
			result.Curves[s].Points = append(result.Curves[s].Points, summarize(trials, s))
		}
	}
	for s, label := range e.labels {
		result.Curves[s].Label = label
		result.Curves[s].Exponent = exponent(e.Horizons, result.Curves[s].Points)
	}
	return result, nil
}

func (e *Experiment) play(ctx context.Context, specs []strategies.Spec, horizon int, seed uint64) (trials []trial, err error) {
	if e.Model.IsMarket() {
		return e.playMarket(ctx, specs, horizon, seed)
	}
	for _, spec := range specs {
		learner, err := e.Model.game.learner(spec)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		trials = append(trials, e.Model.game.play(learner, horizon, seed))
	}
	return trials, nil
}

func (e *Experiment) playMarket(ctx context.Context, specs []strategies.Spec, horizon int, seed uint64) (trials []trial, err error) {
	m, err := e.Model.market(horizon, seed)
	if err != nil {
		return nil, err
	}
	sim, err := engine.NewSimulator(m, engine.Rules{Seed: seed})
	if err != nil {
		return nil, err
	}
	comparator := hindsight.BestConstant()
	if e.Switches > 0 {
		comparator = hindsight.BestSwitching(e.Switches)
	}
	best, err := sim.Play(ctx, comparator, engine.Recording{})
	if err != nil {
		return nil, err
	}
	for _, spec := range specs {
		o, err := sim.Play(ctx, spec.Entry(), engine.Recording{Switches: e.Switches, Growth: best.Growth})
		if err != nil {
			return nil, fmt.Errorf("seed %d: %w", seed, err)
		}
		t := trial{regret: engine.Regret(best.LogWealth, o.LogWealth), bound: o.RegretBound}
		obstacles := o.Obstacles
		if e.Switches > 0 {
			t.bound = o.SwitchingBound
			obstacles = slices.Concat(o.SwitchingObstacles, []engine.Obstacle{{Reason: "none is worked out against a path that switches"}})
		}
		if math.IsNaN(t.bound) {
			t.noBound = obstacles[0].Reason
		}
		trials = append(trials, t)
	}
	return trials, nil
}

func summarize(trials [][]trial, strategy int) (p Point) {
	regrets, bounds := make([]float64, len(trials)), make([]float64, len(trials))
	for i, all := range trials {
		regrets[i], bounds[i] = all[strategy].regret, all[strategy].bound
		p.NoBound = cmp.Or(p.NoBound, all[strategy].noBound)
	}
	p.Regret, p.Deviation = stat.MeanStdDev(regrets, nil)
	if len(trials) > 1 && slices.Min(regrets) == slices.Max(regrets) { // any deviation would be the mean's rounding error
		p.Regret, p.Deviation = regrets[0], 0
	}
	p.Bound = stat.Mean(bounds, nil)
	return p
}

func exponent(horizons []int, points []Point) float64 {
	const rounding = 1e-9
	var x, y []float64
	for h, p := range points {
		if !(p.Regret > rounding) {
			return math.NaN()
		}
		x = append(x, math.Log(float64(horizons[h])))
		y = append(y, math.Log(p.Regret))
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	return slope
}
