package hindsight

import (
	"context"
	"math"
	"slices"
	"sync"

	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/metrics"
)

// A replay plays an entry under other rules, and returns its final log wealth. It plays only once, however often it is called.
type replay func() (logWealth float64, err error)

// replays are all those that an entry may need.
type replays struct {
	atFee, atSize []replay // by level
	late          replay
}

func newReplays(ctx context.Context, s *engine.Simulator, entry engine.Entry, cores chan struct{}) *replays {
	under := func(simulator func() *engine.Simulator) replay {
		return sync.OnceValues(func() (float64, error) {
			defer takeCore(cores)()
			outcome, err := simulator().Play(ctx, entry, engine.Recording{})
			if err != nil {
				return 0, err
			}
			return outcome.LogWealth, nil
		})
	}
	r := &replays{late: under(s.Late)}
	for _, fee := range record.FeeLevels() {
		r.atFee = append(r.atFee, under(func() *engine.Simulator { return s.AtFee(fee) }))
	}
	for _, size := range record.Sizes(s.Rules().AUM) {
		r.atSize = append(r.atSize, under(func() *engine.Simulator { return s.AtSize(size) }))
	}
	return r
}

// start begins the replays that a strategy which weighs its costs needs whatever its results, so that they use any idle cores.
// They wait until the run's entries have all started, so as not to delay an entry's error. Each keeps its own for a later call.
func (r *replays) start(ctx context.Context, s *engine.Simulator, allStarted <-chan struct{}, running *sync.WaitGroup) {
	sure := []replay{r.late}
	for _, level := range neededFees() {
		if !s.ChargesOnly(record.FeeLevels()[level]) {
			sure = append(sure, r.atFee[level])
		}
	}
	for _, play := range sure {
		running.Go(func() {
			select {
			case <-allStarted:
				_, _ = play()
			case <-ctx.Done():
			}
		})
	}
}

// neededFees returns the levels of the fees at which every report gives the wealth.
func neededFees() []int { return []int{0, slices.Index(record.FeeLevels(), metrics.CostlyFee)} }

// A curve is the final log wealth of one strategy that reacts to some cost, at each level of that cost. It is NaN at a level
// until the strategy has been played there.
type curve struct {
	replays   []replay
	logWealth []float64
	// needed lists the levels that are played in any case. benchmark is the benchmark's curve, or nil.
	needed    []int
	benchmark []float64
}

// next returns the levels to play now. After the needed ones, that is the level halfway between the last at which the strategy
// is known to be ahead of the benchmark and the first at which it is not, until those two are neighbours. Where two levels are
// left, they are played side by side.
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
	switch {
	case ahead < 0 || behind == ahead+1:
		return nil
	case behind == ahead+3:
		return []int{ahead + 1, ahead + 2}
	}
	return []int{(ahead + behind) / 2}
}

// curvesOf returns what has to be played again for an outcome. A strategy that only looks at the fees is quick, and is played
// at all of them. One that weighs all costs solves a problem at each decision, and is played only where a figure needs it.
func curvesOf(r *replays, o, benchmark *engine.Outcome) []*curve {
	d := o.Detail
	if d.Reaction == record.ToNothing || d.NotRerun {
		return nil
	}
	byFee := &curve{replays: r.atFee, logWealth: d.FeeLogWealth, needed: neededFees()}
	curves := []*curve{byFee}
	if benchmark != nil {
		byFee.benchmark = benchmark.Detail.FeeLogWealth
	}
	if d.Capacity != nil && d.Reaction == record.ToAllCosts {
		bySize := &curve{replays: r.atSize, logWealth: d.Capacity.LogWealth, needed: []int{0}}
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
// If a replay fails, it calls cancel to stop the others.
func rerun(ctx context.Context, cancel func(), result *engine.Result, byEntry []*replays) error {
	type task struct {
		play      replay
		logWealth *float64
	}
	var curves []*curve
	var tasks []task
	for i, o := range result.Outcomes {
		curves = append(curves, curvesOf(byEntry[i], o, result.Benchmark)...)
		if math.IsNaN(o.Detail.LateLogWealth) {
			tasks = append(tasks, task{byEntry[i].late, &o.Detail.LateLogWealth})
		}
	}
	for {
		for _, c := range curves {
			for _, level := range c.next() {
				tasks = append(tasks, task{c.replays[level], &c.logWealth[level]})
			}
		}
		if len(tasks) == 0 {
			return nil
		}
		err := parallel.For(ctx, len(tasks), func(ctx context.Context, _, i int) (err error) {
			defer context.AfterFunc(ctx, cancel)()
			*tasks[i].logWealth, err = tasks[i].play()
			return err
		})
		if err != nil {
			return err
		}
		tasks = tasks[:0]
	}
}

// takeCore waits for a place among some shared cores.
func takeCore(cores chan struct{}) (release func()) {
	cores <- struct{}{}
	return func() { <-cores }
}
