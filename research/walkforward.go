package research

import (
	"context"
	"errors"
	"math"
	"slices"

	"example.com/backtest/engine"
)

// A Switch is a close from which a walk-forward follows a setting.
type Switch struct{ Close, Setting int }

// pickForward picks, at the start of each fold but the first, the best setting over the folds before it.
func pickForward(folds []Folds, opening, periods int) []Switch {
	switches, best := make([]Switch, foldCount-1), slices.Repeat([]float64{math.Inf(-1)}, foldCount-1)
	for setting := range folds {
		var sum, squares float64
		for fold := range switches {
			sum, squares = sum+float64(folds[setting].Sums[fold]), squares+float64(folds[setting].Squares[fold])
			if m := foldCriterion(sum, squares); m > best[fold] {
				switches[fold], best[fold] = Switch{opening + foldStart(fold+1, periods), setting}, m
			}
		}
	}
	return switches
}

// walkForward plays one account that is the default benchmark until the first switch. Moving from one
// setting's weights to another's is a trade like any other, and pays its fees.
func (s Sweep) walkForward(ctx context.Context, switches []Switch) (*engine.Outcome, error) {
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
	// opening is no expert: it sees the account itself, so schedules and delays treat the two alike.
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
	w.opening, err = s.Simulator.DefaultBenchmark().New(u)
	return err
}

func (w *walkForwardStrategy) Observe(p *engine.Period) {
	w.opening.Observe(p)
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
	if w.following < 0 {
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
