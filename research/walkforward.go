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

// A Switch is a close from which a walk-forward follows a setting: the best from the close TrainedFrom to TrainedTo.
type Switch struct{ Close, Setting, TrainedFrom, TrainedTo int }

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

// firstDelay is the number of closes by which the first training window ends early. With a delay, the account's
// first trade is decided that many closes before it opens, so the first setting must be picked by then.
func (s Sweep) firstDelay() int {
	if s.EarlierFormat != 0 { // those releases trained without the delay, and their shards hold the picks
		return 0
	}
	return s.Rules.Delay
}

// walkForward goes by the windows, or else by the folds. It returns nil if there are neither.
func (s Sweep) walkForward(ctx context.Context, all *Part, benchmark *engine.Outcome) (_ *WalkForward, err error) {
	w := &WalkForward{Benchmark: benchmark}
	switch {
	case s.Windows.Given():
		if w.Switches, err = s.Windows.layOut(s.Market, s.Rules.ScoreFrom, s.firstDelay()); err != nil {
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
		w.Switches = pickByFolds(all.Folds, s.Rules.ScoreFrom, s.Simulator.Periods())
		w.Start = s.Simulator.DefaultBenchmark().Label
	default:
		return nil, nil
	}
	w.Opening, w.Basis = s.Rules.ScoreFrom, s.basis()
	w.Account, err = s.follow(ctx, w.Switches)
	return w, err
}

// follow plays one account, which is the default benchmark until the first switch, if that comes after the opening.
func (s Sweep) follow(ctx context.Context, switches []Switch) (*engine.Outcome, error) {
	var turns []engine.Turn
	if switches[0].Close > s.Rules.ScoreFrom {
		turns = append(turns, engine.Turn{Entry: s.Simulator.DefaultBenchmark()})
	}
	for _, next := range switches {
		entry, err := s.entry(next.Setting)
		if err != nil {
			return nil, err
		}
		turns = append(turns, engine.Turn{Close: next.Close, Entry: entry})
	}
	return s.Simulator.Play(ctx, engine.InTurn("walk-forward", turns), engine.Recording{})
}
