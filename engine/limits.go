package engine

import (
	"fmt"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/oco"
	"example.com/backtest/option"
	"example.com/backtest/simplex"
)

// A Limit bounds the weight of an asset, or of a group of assets together, from 0 to 1. No asset may be in two groups.
type Limit struct {
	Name     string
	Assets   []string
	Min, Max float64
}

// weightLimits is the feasible set over all the market's columns, with the names of its groups.
type weightLimits struct {
	simplex.Limits
	groupNames []string
	groupOf    []float64 // by column, or -1
}

func columnsByName(assets []string) map[string]int {
	columns := make(map[string]int, len(assets))
	for column, name := range assets {
		columns[name] = column
	}
	return columns
}

// newWeightLimits returns nil if the rules allow every portfolio.
func newWeightLimits(r Rules, m *data.Market) (*weightLimits, error) {
	if r.MaxWeight == 0 && r.Limits == nil {
		return nil, nil
	}
	assets := m.Assets
	n, columns := len(assets), columnsByName(assets)
	l := &weightLimits{groupOf: slices.Repeat([]float64{-1}, n)}
	l.Min, l.Max = make([]float64, n), slices.Repeat([]float64{1}, n)
	for i := range assets {
		if r.MaxWeight > 0 && !r.isCash(m, i) {
			l.Max[i] = r.MaxWeight
		}
	}
	for _, limit := range r.Limits {
		if !(0 <= limit.Min && limit.Min <= limit.Max && limit.Max <= 1) {
			return nil, fmt.Errorf("the limits of %q are %g and %g; they must ascend from 0 to 1", limit.Name, limit.Min, limit.Max)
		}
		group := simplex.Group{Min: limit.Min, Max: limit.Max}
		for _, name := range limit.Assets {
			column, known := columns[name]
			if !known {
				return nil, fmt.Errorf("the limit %q is for %q, and the market has no such asset", limit.Name, name)
			}
			group.Assets = append(group.Assets, column)
		}
		if err := l.add(limit, group, assets); err != nil {
			return nil, err
		}
	}
	if slices.Max(l.Min) == 0 && slices.Min(l.Max) == 1 && l.Groups == nil {
		return nil, nil
	}
	return l, nil
}

func (w *weightLimits) add(limit Limit, group simplex.Group, assets []string) error {
	if slices.Equal(limit.Assets, []string{limit.Name}) {
		i := group.Assets[0]
		w.Min[i], w.Max[i] = max(w.Min[i], limit.Min), min(w.Max[i], limit.Max)
		if w.Min[i] > w.Max[i] {
			return option.Errorf("%q must have at least %s and at most %s; raise {MaxWeight}, or correct {Limits}",
				limit.Name, percent(w.Min[i]), percent(w.Max[i]))
		}
		return nil
	}
	if limit.Min == 0 && limit.Max == 1 {
		return nil
	}
	for _, i := range group.Assets {
		if w.groupOf[i] >= 0 {
			return fmt.Errorf("%q is in the groups %q and %q; an asset may be in only one",
				assets[i], w.groupNames[int(w.groupOf[i])], limit.Name)
		}
		w.groupOf[i] = float64(len(w.Groups))
	}
	w.Groups, w.groupNames = append(w.Groups, group), append(w.groupNames, limit.Name)
	return nil
}

func percent(share float64) string { return fmt.Sprintf("%.6g%%", 100*share) }

// track returns the limits of the listed assets, which follow them as they come and go.
func (w *weightLimits) track(at *timeline.Cursor) *simplex.Limits {
	l := &simplex.Limits{Groups: slices.Clone(w.Groups)}
	var groupOf []float64
	at.TrackColumns(&l.Min, w.Min)
	at.TrackColumns(&l.Max, w.Max)
	at.TrackColumns(&groupOf, w.groupOf)
	for k := range l.Groups {
		l.Groups[k].Assets = nil
	}
	regroup := func() {
		for k := range l.Groups {
			l.Groups[k].Assets = l.Groups[k].Assets[:0]
		}
		for i, k := range groupOf {
			if k >= 0 {
				l.Groups[int(k)].Assets = append(l.Groups[int(k)].Assets, i)
			}
		}
	}
	regroup()
	at.OnChange(regroup)
	return l
}

// Limits returns the run's limits on the listed assets' weights, which follow them as they come and go. It is
// nil, which stands for the whole simplex, if there are none. The engine scales any target that is outside.
// With [Universe.Signed], they are those of that set.
func (u *Universe) Limits() *simplex.Limits { return u.limits }

// FeasibleSet is [Universe.Limits] for a learner.
func (u *Universe) FeasibleSet() oco.Set { return oco.Within(u.limits, u.Size()) }

// checkLimits makes sure that some portfolio meets the limits at each close up to the last.
func (s *Simulator) checkLimits(last int) error {
	for u := s.newUniverse(); s.limits != nil; u.at.NextEpoch() {
		const later = "or leave out that time with {From} or {To}"
		at := func() string { return s.market.CloseName(u.at.Epoch.Start) } // which scans all the dates
		switch least, most, unmet := u.limits.Reach(); {
		case unmet >= 0:
			g := u.limits.Groups[unmet]
			return option.Errorf("at %s the group %q cannot have from %s to %s with its %d listed assets; "+
				"loosen {Limits} or {MaxWeight}, "+later,
				at(), s.limits.groupNames[unmet], percent(g.Min), percent(g.Max), len(g.Assets))
		case u.signed != nil:
			if err := u.checkSignedLimits(); err != nil {
				return err
			}
		case most < 1-simplex.Slack:
			return option.Errorf("at %s the limits let the %d listed assets hold only %s of the wealth; "+
				"hold the rest with {Cash}, loosen {MaxWeight} or {Limits}, "+later,
				at(), u.Size(), percent(most))
		case least > 1+simplex.Slack:
			return option.Errorf("at %s the least weights add up to %s; lower them in {Limits}", at(), percent(least))
		}
		if u.at.Epoch.End > last {
			break
		}
	}
	return nil
}

// WholeLimits returns the limits on fixed weights over all the market's assets, or nil if there are none or
// those assets could not all meet theirs at once.
func (s *Simulator) WholeLimits() *simplex.Limits {
	if s.limits == nil {
		return nil
	}
	if least, _, unmet := s.limits.Reach(); least > s.rules.Sides().Long+simplex.Slack || unmet >= 0 {
		return nil
	}
	return s.limits.Copy()
}
