package research

import (
	"context"
	"errors"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
)

// A WalkForward is one account that follows the setting that was best on the past, picked anew at each of Switches.
type WalkForward struct {
	// Account and Benchmark both open, in cash, at the close Opening.
	Account, Benchmark *engine.Outcome
	Opening            int
	Basis              metrics.Basis
	// Start is the label of what the account follows before its first switch, if that comes after the opening.
	Start    string
	Switches []Switch
}

// A Switch is a close from which a walk-forward follows a setting: the best from the close TrainedFrom until then.
type Switch struct{ Close, Setting, TrainedFrom int }

// InUse returns the switch that holds in a period, counted from 1. Before the first, its setting is -1.
func (w *WalkForward) InUse(period int) (_ Switch, found bool) {
	next, _ := slices.BinarySearchFunc(w.Switches, period, func(s Switch, period int) int { return s.Close - period })
	if next == 0 {
		return Switch{Setting: -1}, false
	}
	return w.Switches[next-1], true
}

// testing returns the sweep with its accounts opening at the first of some switches.
func (s Sweep) testing(switches []Switch) (Sweep, error) {
	s.Rules.ScoreFrom = switches[0].Close
	return s.Sweep(s.Grid)
}

// walkForward goes by the windows, or else by the folds. It returns nil if there are neither.
func (s Sweep) walkForward(ctx context.Context, all *Part, benchmark *engine.Outcome) (_ *WalkForward, err error) {
	w := &WalkForward{Benchmark: benchmark}
	switch {
	case s.Windows.Given():
		if w.Switches, err = s.Windows.layOut(s.Market, s.Rules.ScoreFrom); err != nil {
			return nil, err
		}
		if len(all.Picks) != len(w.Switches) || all.TestBenchmark == nil {
			return nil, errors.New("the shards were trained on other windows; run them again")
		}
		for i, pick := range all.Picks {
			w.Switches[i].Setting = pick.Setting
		}
		if s, err = s.testing(w.Switches); err != nil {
			return nil, err
		}
		w.Benchmark = all.TestBenchmark
	case s.validates():
		w.Switches, w.Start = pickByFolds(all.Folds, s.Rules.ScoreFrom, s.Simulator.Periods()), s.Simulator.DefaultBenchmark().Label
	default:
		return nil, nil
	}
	w.Opening, w.Basis = s.Rules.ScoreFrom, s.basis()
	w.Account, err = s.follow(ctx, w.Switches)
	return w, err
}

// follow plays one account, which is the default benchmark until the first switch. Moving from one
// setting's weights to another's is a trade like any other, and pays its costs.
func (s Sweep) follow(ctx context.Context, switches []Switch) (*engine.Outcome, error) {
	return s.Simulator.Play(ctx, engine.Entry{Label: "walk-forward", New: func(u *engine.Universe) (engine.Strategy, error) {
		w := &walkForwardStrategy{switches: switches, following: -1}
		if err := w.start(s, u); err != nil {
			return nil, errors.Join(err, w.Close())
		}
		return w, nil
	}}, engine.Recording{})
}

// A walkForwardStrategy runs every setting that it will follow from the start, so that each has learnt when its turn comes.
type walkForwardStrategy struct {
	// opening is no expert: it sees the account itself, so schedules and delays treat the two alike. It is nil
	// if the account opens at a switch, where no delayed target of another may arrive.
	opening   engine.Strategy
	switches  []Switch
	settings  []int
	experts   []*engine.Expert
	following int // a setting, or -1 before the first switch
}

func (w *walkForwardStrategy) start(s Sweep, u *engine.Universe) (err error) {
	for _, next := range w.switches {
		if slices.Contains(w.settings, next.Setting) {
			continue
		}
		entry, err := s.Grid.Entry(next.Setting)
		if err != nil {
			return err
		}
		expert, err := u.NewExpert(entry)
		if err != nil {
			return err
		}
		w.settings, w.experts = append(w.settings, next.Setting), append(w.experts, expert)
	}
	if w.switches[0].Close > s.Rules.ScoreFrom {
		w.opening, err = s.Simulator.DefaultBenchmark().New(u)
	}
	return err
}

func (w *walkForwardStrategy) Observe(p *engine.Period) {
	if w.opening != nil {
		w.opening.Observe(p)
	}
	for _, expert := range w.experts {
		expert.Observe(p)
	}
}

func (w *walkForwardStrategy) Target(c *engine.Close) (target []float64, err error) {
	followed := w.following
	if len(w.switches) > 0 && w.switches[0].Close == c.Number {
		w.following, w.switches = w.switches[0].Setting, w.switches[1:]
	}
	for i, expert := range w.experts {
		weights, err := expert.Target(c)
		if err != nil {
			return nil, err
		}
		if w.settings[i] == w.following && (expert.Trades() || w.following != followed) {
			target = weights
		}
	}
	if w.following < 0 && w.opening != nil {
		return w.opening.Target(c)
	}
	return target, nil
}

func (w *walkForwardStrategy) Close() (err error) {
	for _, expert := range w.experts {
		err = errors.Join(err, expert.Close())
	}
	return err
}
