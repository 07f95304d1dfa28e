package engine

import (
	"fmt"
	"slices"

	"example.com/backtest/data"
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

// limits is the feasible set over all the market's columns, with the names of its groups.
type limits struct {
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

// newLimits returns nil if the rules allow every portfolio.
func newLimits(r Rules, m *data.Market) (*limits, error) {
	if r.MaxWeight == 0 && r.Limits == nil {
		return nil, nil
	}
	assets := m.Assets
	n, columns := len(assets), columnsByName(assets)
	l := &limits{Limits: simplex.Limits{Min: make([]float64, n), Max: slices.Repeat([]float64{1}, n)}, groupOf: slices.Repeat([]float64{-1}, n)}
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

func (l *limits) add(limit Limit, group simplex.Group, assets []string) error {
	if slices.Equal(limit.Assets, []string{limit.Name}) {
		i := group.Assets[0]
		l.Min[i], l.Max[i] = max(l.Min[i], limit.Min), min(l.Max[i], limit.Max)
		if l.Min[i] > l.Max[i] {
			return option.Errorf("%q must have at least %s and at most %s; raise {MaxWeight}, or correct {Limits}", limit.Name, percent(l.Min[i]), percent(l.Max[i]))
		}
		return nil
	}
	if limit.Min == 0 && limit.Max == 1 {
		return nil
	}
	for _, i := range group.Assets {
		if l.groupOf[i] >= 0 {
			return fmt.Errorf("%q is in the groups %q and %q; an asset may be in only one", assets[i], l.groupNames[int(l.groupOf[i])], limit.Name)
		}
		l.groupOf[i] = float64(len(l.Groups))
	}
	l.Groups, l.groupNames = append(l.Groups, group), append(l.groupNames, limit.Name)
	return nil
}

func percent(share float64) string { return fmt.Sprintf("%.6g%%", 100*share) }

// trackLimits keeps the limits of the listed assets.
func (u *Universe) trackLimits(all *limits) {
	l := &simplex.Limits{Groups: slices.Clone(all.Groups)}
	var groupOf []float64
	u.trackColumns(&l.Min, all.Min)
	u.trackColumns(&l.Max, all.Max)
	u.trackColumns(&groupOf, all.groupOf)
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
	u.OnChange(regroup)
	u.limits = l
}

// Limits returns the run's limits on the listed assets' weights, which follow them as they come and go. It is
// nil, which stands for the whole simplex, if there are none. The engine scales any target that is outside.
func (u *Universe) Limits() *simplex.Limits { return u.limits }

// FeasibleSet is [Universe.Limits] for a learner.
func (u *Universe) FeasibleSet() oco.Set { return oco.Within(u.limits, u.Size()) }

// scaleWithin moves weights, which leave some cash, within limits by [simplex.Limits.Scale], and reports whether
// that changed them. The limits of the asset CASH count the cash too.
func (u *Universe) scaleWithin(l *simplex.Limits, weights []float64, cash float64) (_ target, changed bool) {
	kept := cash
	if i := u.Cash(); i >= 0 {
		least := max(l.Min[i], weights[i]) // what the asset CASH will get
		kept = max(min(cash+weights[i], l.Max[i])-least, 0)
	}
	if changed = kept < cash-negligible || !l.Contains(weights); !changed {
		return target{weights, sum(weights), cash}, false
	}
	l.Scale(weights, 1-kept)
	total := sum(weights)
	return target{weights, total, cashLeftBy(total)}, true
}

// checkLimits makes sure that some portfolio meets the limits at each close up to the last.
func (s *Simulator) checkLimits(last int) error {
	for u := newUniverse(s); s.limits != nil; u.advance() {
		const later = "or leave out that time with {From} or {To}"
		at := func() string { return s.market.CloseName(u.epoch.start) } // which scans all the dates
		switch least, most, unmet := u.limits.Reach(); {
		case unmet >= 0:
			g := u.limits.Groups[unmet]
			return option.Errorf("at %s the group %q cannot have from %s to %s with its %d listed assets; loosen {Limits} or {MaxWeight}, "+later,
				at(), s.limits.groupNames[unmet], percent(g.Min), percent(g.Max), len(g.Assets))
		case most < 1-simplex.Slack:
			return option.Errorf("at %s the limits let the %d listed assets hold only %s of the wealth; hold the rest with {Cash}, loosen {MaxWeight} or {Limits}, "+later,
				at(), u.Size(), percent(most))
		case least > 1+simplex.Slack:
			return option.Errorf("at %s the least weights add up to %s; lower them in {Limits}", at(), percent(least))
		}
		if u.epoch.end > last {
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
	if least, _, unmet := s.limits.Reach(); least > 1+simplex.Slack || unmet >= 0 {
		return nil
	}
	return s.limits.Copy()
}
