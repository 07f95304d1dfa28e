package hindsight

import (
	"context"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/metrics"
)

// A curve is the final log wealth of one strategy that reacts to some cost, at each level of that cost. It is NaN at a level
// until the strategy has been played there.
type curve struct {
	entry     engine.Entry
	simulator func(level int) *engine.Simulator
	logWealth []float64
	// needed lists the levels that are played in any case. benchmark is the benchmark's curve, or nil.
	needed    []int
	benchmark []float64
}

// next returns the levels to play now. After the needed ones, that is the level halfway between the last at which the strategy
// is known to be ahead of the benchmark and the first at which it is not, until those two are neighbours.
func (c *curve) next() []int {
	levels := slices.DeleteFunc(slices.Clone(c.needed), func(level int) bool { return !math.IsNaN(c.logWealth[level]) })
	if len(levels) > 0 || c.benchmark == nil {
		return levels
	}
	ahead, behind := -1, len(c.logWealth)
	for level, logWealth := range c.logWealth {
		if metrics.IsLead(logWealth - c.benchmark[level]) {
			ahead = level
		} else if !math.IsNaN(logWealth) {
			behind = level
			break
		}
	}
	if ahead < 0 || behind == ahead+1 {
		return nil
	}
	return []int{(ahead + behind) / 2}
}

// curvesOf returns what has to be played again for an outcome. A strategy that only looks at the fees is quick, and is played
// at all of them. One that weighs all costs solves a problem at each decision, and is played only where a figure needs it.
func curvesOf(s *engine.Simulator, entry engine.Entry, o, benchmark *engine.Outcome) []*curve {
	d := o.Detail
	if d.Reaction == record.ToNothing || d.NotRerun {
		return nil
	}
	fees, sizes := record.FeeLevels(), record.Sizes(s.Rules().AUM)
	byFee := &curve{
		entry: entry, simulator: func(level int) *engine.Simulator { return s.AtFee(fees[level]) },
		logWealth: d.FeeLogWealth, needed: []int{0, slices.Index(fees, metrics.CostlyFee)},
	}
	curves := []*curve{byFee}
	if benchmark != nil {
		byFee.benchmark = benchmark.Detail.FeeLogWealth
	}
	if d.Capacity != nil && d.Reaction == record.ToAllCosts {
		bySize := &curve{
			entry: entry, simulator: func(level int) *engine.Simulator { return s.AtSize(sizes[level]) },
			logWealth: d.Capacity.LogWealth, needed: []int{0},
		}
		if benchmark != nil {
			bySize.benchmark = benchmark.Detail.Capacity.LogWealth
		}
		curves = append(curves, bySize)
	}
	for _, c := range curves {
		if d.Reaction == record.ToFees || o == benchmark {
			c.needed = nil
			for level := range c.logWealth {
				c.needed = append(c.needed, level)
			}
		}
	}
	return curves
}

// rerun fills in the figures at other costs, and one period late, that the entries' own simulations have left open.
func rerun(ctx context.Context, s *engine.Simulator, entries []engine.Entry, result *engine.Result, cores chan struct{}) error {
	type task struct {
		entry     engine.Entry
		simulator *engine.Simulator
		logWealth *float64
	}
	var curves []*curve
	var tasks []task
	for i, o := range result.Outcomes {
		curves = append(curves, curvesOf(s, entries[i], o, result.Benchmark)...)
		if math.IsNaN(o.Detail.LateLogWealth) {
			tasks = append(tasks, task{entries[i], s.Late(), &o.Detail.LateLogWealth})
		}
	}
	for {
		for _, c := range curves {
			for _, level := range c.next() {
				tasks = append(tasks, task{c.entry, c.simulator(level), &c.logWealth[level]})
			}
		}
		if len(tasks) == 0 {
			return nil
		}
		err := parallel.For(ctx, len(tasks), func(ctx context.Context, _, i int) error {
			defer takeCore(cores)()
			t := tasks[i]
			outcome, err := t.simulator.Play(ctx, t.entry, engine.Recording{})
			if err == nil {
				*t.logWealth = outcome.LogWealth
			}
			return err
		})
		if err != nil {
			return err
		}
		tasks = tasks[:0]
	}
}

// takeCore waits for a place among some shared cores, unless those are nil.
func takeCore(cores chan struct{}) (release func()) {
	if cores == nil {
		return func() {}
	}
	cores <- struct{}{}
	return func() { <-cores }
}
