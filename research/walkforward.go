package research

import (
	"context"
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
			if m := merit(sum, squares); m > best[fold] {
				switches[fold], best[fold] = Switch{opening + foldStart(fold+1, periods), setting}, m
			}
		}
	}
	return switches
}

func (s Sweep) buyAndHold(ctx context.Context) (*engine.Outcome, error) {
	return s.walkForward(ctx, "bah", nil)
}

// walkForward plays one account that buys and holds until the first switch. Moving from one setting's
// weights to another's is a trade like any other, and pays its fees.
func (s Sweep) walkForward(ctx context.Context, label string, switches []Switch) (*engine.Outcome, error) {
	return s.Simulator.Play(ctx, engine.Entry{Label: label, New: func(u *engine.Universe) (engine.Strategy, error) {
		w := &walker{switches: switches, following: -1}
		u.TrackWeights(&w.equal)
		for _, next := range switches {
			if slices.Contains(w.settings, next.Setting) {
				continue
			}
			entry, err := s.Settings.Entry(next.Setting)
			if err != nil {
				return nil, err
			}
			expert, err := u.Hire(entry)
			if err != nil {
				return nil, err
			}
			w.settings, w.experts = append(w.settings, next.Setting), append(w.experts, expert)
		}
		return w, nil
	}}, engine.Recording{})
}

// A walker runs every setting that it will follow from the start, so that each has learnt when its turn comes.
type walker struct {
	switches  []Switch
	settings  []int
	experts   []*engine.Expert
	following int
	equal     []float64
}

func (w *walker) Observe(p *engine.Period) {
	for _, expert := range w.experts {
		expert.Observe(p)
	}
}

func (w *walker) Target(c *engine.Close) (target []float64, err error) {
	if c.InCash {
		target = w.equal
	}
	if len(w.switches) > 0 && w.switches[0].Close == c.Number {
		w.following, w.switches = w.switches[0].Setting, w.switches[1:]
	}
	for i, expert := range w.experts {
		weights, err := expert.Target(c)
		if err != nil {
			return nil, err
		}
		if w.settings[i] == w.following {
			target = weights
		}
	}
	return target, nil
}
