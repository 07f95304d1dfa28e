package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// A Split is a [Signed] set in the form that the solvers work on. Each weight is a long part, at least 0, plus a short
// part, at most 0, and cash is a lent part plus a borrowed one. The parts add up to 1. Every limit is then a bound on a
// part or on a group of parts, and a cost with a corner at 0 is linear in the parts.
//
// For n assets, the parts are the n long ones, the n short ones, the lent cash and the borrowed cash. Its methods use
// scratch space, so each goroutine needs its own.
type Split struct {
	// limits has each group's long parts, each group's short parts, all the long parts and all the short parts as groups.
	limits Limits
	assets int
	net    float64
	anyNet bool
	widest float64 // no part is larger than this in size

	parts     []float64
	quadratic Quadratic
}

// Reset makes s the set for n assets. If the limits put the net exposure out of reach, it takes the nearest.
func (s *Split) Reset(set Signed, n int) {
	s.setSides(set, n)
	s.setCash(set.Long - set.Short)
}

// Restrict is Reset for some ascending assets, when the others are held as little as they may be. It writes the others'
// weights into x, as [Limits.Restrict] does.
func (s *Split) Restrict(set Signed, x []float64, assets []int) {
	n := len(x)
	s.setSides(set, n)
	all := s.limits
	chosen := slices.Clone(assets)
	others := make([]float64, 2*n+2)
	s.longLimits().holdOthers(others[:n], assets)
	copy(x, others)
	for _, i := range assets {
		chosen = append(chosen, n+i)
	}
	s.limits, s.assets = Limits{}, len(assets)
	all.around(&s.limits, append(chosen, 2*n, 2*n+1), others)
	held := vec.Sum(x)
	s.setCash(set.Long - set.Short - held)
}

// setSides sets the limits on the assets' parts. Where there is no limit, the bound is one that is never met.
func (s *Split) setSides(set Signed, n int) {
	l, given := &s.limits, set.Limits.Bounds(n)
	least, _, _ := given.Reach()
	set.Long = max(set.Long, least)
	s.assets = n
	s.anyNet = set.AnyNet
	s.widest = 2 * max(set.Long, set.Short, 1)
	most := func(limit, side float64) float64 {
		if limit >= 1 || side == 0 {
			return 2 * side
		}
		return limit
	}
	l.Min, l.Max = make([]float64, 2*n+2), make([]float64, 2*n+2)
	places := make([]int, 2*n)
	for i := range n {
		places[i], places[n+i] = i, n+i
		l.Min[i], l.Max[i] = given.Min[i], most(given.Max[i], set.Long)
		if given.Min[i] == 0 {
			l.Min[n+i] = -most(given.Max[i], set.Short)
		}
	}
	count, none := len(given.Groups), math.Inf(1)
	l.Groups, l.outer = make([]Group, 2*count), make([]int, 2*count)
	for k, g := range given.Groups {
		long, short := Group{g.Assets, -none, most(g.Max, set.Long)}, Group{nil, -most(g.Max, set.Short), none}
		for _, i := range g.Assets {
			short.Assets = append(short.Assets, n+i)
			if g.Min > 0 {
				long.Min, l.Min[n+i] = g.Min, 0
			}
		}
		l.Groups[k], l.Groups[count+k] = long, short
		l.outer[k], l.outer[count+k] = 2*count, 2*count+1
	}
	l.Groups = append(l.Groups, Group{places[:n], -none, set.Long}, Group{places[n:], -set.Short, none})
	l.outer = append(l.outer, len(l.Groups), len(l.Groups))
}

// longLimits returns the limits on the long parts, without the limit on their sum.
func (s *Split) longLimits() *Limits {
	l := &s.limits
	return &Limits{Min: l.Min[:s.assets], Max: l.Max[:s.assets], Groups: l.Groups[:len(l.Groups)/2-1]}
}

// setCash sets the limits on the parts of cash, given the net exposure that is wanted.
func (s *Split) setCash(net float64) {
	l, lent, borrowed := &s.limits, 2*s.assets, 2*s.assets+1
	if s.anyNet {
		l.Max[lent], l.Min[borrowed] = 2*s.widest, -2*s.widest
		return
	}
	s.parts = vec.Resize(s.parts, len(l.Min))
	clear(s.parts)
	lower, upper := l.narrowBounds(s.parts, -s.widest, s.widest)
	least := vec.Sum(lower)
	most := vec.Sum(upper)
	s.net = net
	if net < least-Slack || net > most+Slack {
		s.net = min(max(net, least), most)
	}
	l.Min[lent], l.Min[borrowed] = max(1-s.net, 0), min(1-s.net, 0)
	copy(l.Max[lent:], l.Min[lent:])
}

// divide returns the parts of some weights. They last until the next call of any method.
func (s *Split) divide(weights []float64) []float64 {
	n, net := s.assets, s.net
	s.parts = vec.Resize(s.parts, 2*n+2)
	for i, weight := range weights {
		s.parts[i], s.parts[n+i] = max(weight, 0), min(weight, 0)
	}
	if s.anyNet {
		net = vec.Sum(weights)
	}
	s.parts[2*n], s.parts[2*n+1] = max(1-net, 0), min(1-net, 0)
	return s.parts
}

// join writes the weights that some parts add up to.
func join(weights, parts []float64) {
	vec.AddScaled(weights, parts, parts[len(weights):], 1, 0)
}

// Contains reports whether weights are in the set, but for rounding.
func (s *Split) Contains(weights []float64) bool {
	net := vec.Sum(weights)
	return (s.anyNet || math.Abs(net-s.net) < Slack) && s.limits.Contains(s.divide(weights))
}

// Project moves weights to the nearest point of the set: clip(weights - level) within narrowed bounds, at the level
// that gives the net exposure, or at that of cash if the exposure is free.
func (s *Split) Project(weights []float64) {
	n := s.assets
	if n == 0 {
		return
	}
	s.parts = append(append(append(s.parts[:0], weights...), weights...), 0, 0)
	least, most := closeGaps(s.parts, s.widest)
	least, most = least-s.widest, most+s.widest
	lower, upper := s.limits.narrowBounds(s.parts, least, most)
	join(lower[:n], lower)
	join(upper[:n], upper)
	if s.anyNet {
		vec.Clip(weights, s.parts, lower, upper, s.parts[2*n])
	} else {
		clipToSum(weights, s.parts[:n], lower[:n], upper[:n], s.net, least, most)
		mendSum(weights, lower[:n], upper[:n], s.net)
	}
}

// mendSum makes x add up to a total, by sharing the difference among the elements that are on no bound. Projecting at
// a level far from 0 can leave a rounding error above [Slack], which would hide that a side is at its maximum.
func mendSum(x, lower, upper []float64, total float64) {
	sum, free := vec.Clip(x, x, lower, upper, 0)
	for i, value := range x {
		if lower[i] < value && value < upper[i] {
			x[i] = min(max(value+(total-sum)/free, lower[i]), upper[i])
		}
	}
}

// FindFace sets f to the smallest face that holds some weights of the set. While cash is free, the last of the free
// weights are in no block, since their sum may change.
func (s *Split) FindFace(f *Face, weights []float64) {
	n := s.assets
	f.Find(s.divide(weights), &s.limits)
	if last := len(f.Free) - 1; last >= 0 && f.Free[last] >= 2*n {
		f.Free, f.Blocks = f.Free[:last], f.Blocks[:len(f.Blocks)-1]
	}
	for j := range f.Free {
		f.Free[j] %= n
	}
	join(f.Fixed[:n], f.Fixed)
	f.Fixed = f.Fixed[:n]
}
