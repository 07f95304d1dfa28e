package simplex

import (
	"math"

	"example.com/backtest/internal/vec"
)

// Scale moves weights v, in place, within the limits as a capped index is: to clip(c v, Min, Max), with the one
// factor c at which they add up to total. A group whose sum would pass one of its bounds gets a factor of its own.
//
// An asset without weight gets only its minimum, or an equal part of what the others leave of its group's. So the
// result may add up to less than total, or to more if the minimums do.
func (l *Limits) Scale(v []float64, total float64) {
	p := l.space()
	lower, upper := l.Min, l.Max
	if len(l.Groups) > 0 {
		p.min, p.max = append(p.min[:0], lower...), append(p.max[:0], upper...)
		lower, upper = p.min, p.max
	}
	// Holding a group's factor between two values is the same as narrowing its assets' bounds to their weights there.
	s := &l.scaling
	for _, g := range l.Groups {
		if g.Min > g.sum(l.Min) {
			s.scaleGroup(lower, v, l, g.Assets, g.Min)
			shareShortfall(lower, l.Max, g)
		}
		if g.Max < g.sum(l.Max) {
			s.scaleGroup(upper, v, l, g.Assets, g.Max)
			for _, i := range g.Assets {
				upper[i] = max(upper[i], lower[i])
			}
		}
	}
	s.scale(v, lower, upper, total)
}

// scaling is scratch space.
type scaling struct{ raised, weights, lower, upper []float64 }

// scale sets v = clip(c v, lower, upper), for the c at which that adds up to total or comes nearest. It narrows a range
// for c. Each round finds the c that would be right if no asset met a bound but those that are on it in the whole range
// (Bitran and Hax 1981).
func (s *scaling) scale(v, lower, upper []float64, total float64) {
	s.raised = vec.Resize(s.raised, len(v))
	vec.Scale(s.raised, v, 0x1p200) // so that the least positive weight needs no c beyond float64's range
	for low, high := 0.0, 1e300; ; {
		fixed, free := vec.ClipScaled(v, s.raised, lower, upper, low, high)
		if free == 0 {
			return
		}
		c := min(max((total-fixed)/free, low), high)
		sum, _ := vec.ClipScaled(v, s.raised, lower, upper, c, c)
		if math.Abs(sum-total) <= 1e-15*total || !(low < c && c < high) {
			return
		}
		if sum < total {
			low = c
		} else {
			high = c
		}
	}
}

// scaleGroup writes to dst what scale makes of the weights of some assets.
func (s *scaling) scaleGroup(dst, v []float64, l *Limits, assets []int, total float64) {
	s.weights, s.lower, s.upper = s.weights[:0], s.lower[:0], s.upper[:0]
	for _, i := range assets {
		s.weights, s.lower, s.upper = append(s.weights, v[i]), append(s.lower, l.Min[i]), append(s.upper, l.Max[i])
	}
	s.scale(s.weights, s.lower, s.upper, total)
	for k, i := range assets {
		dst[i] = s.weights[k]
	}
}

// shareShortfall adds equal amounts to a group's weights, each within its maximum, until they reach its minimum.
func shareShortfall(weights, upper []float64, g Group) {
	for range g.Assets {
		shortfall, open := g.Min-g.sum(weights), 0.0
		for _, i := range g.Assets {
			if weights[i] < upper[i] {
				open++
			}
		}
		if shortfall <= Slack || open == 0 {
			return
		}
		for _, i := range g.Assets {
			weights[i] = min(weights[i]+shortfall/open, upper[i])
		}
	}
}

// Scale moves signed weights, in place, within the limits. Each side is scaled by itself, as by [Limits.Scale], and the
// fixed assets keep their weights. If one side cannot take all its money, the other shrinks by the same share, so that a
// neutral portfolio stays neutral. If the minimums take the long side past its money, the short side grows by as much
// of the excess as it can. It reports whether any weight changed.
func (s *Signed) Scale(weights []float64, fixed []int32) (changed bool) {
	if s.Limits == nil || len(s.Limits.Groups) == 0 && s.keepsAssetLimits(weights) {
		return false
	}
	share := 1.0
	for k, sign := range [...]float64{1, -1} {
		side := &s.scaledSides[k]
		side.take(s.Limits, weights, sign, fixed)
		if !side.limits.Contains(side.weights) {
			changed = true
			side.limits.Scale(side.weights, side.total)
		}
		if side.total > 0 {
			share = min(share, vec.Sum(side.weights)/side.total)
		}
	}
	if !changed {
		return false
	}
	long, short := &s.scaledSides[0], &s.scaledSides[1]
	if share < 1-Slack {
		long.shrinkTo(share)
		short.shrinkTo(share)
	}
	if excess := vec.Sum(long.weights) - share*long.total; excess > Slack {
		short.limits.Scale(short.weights, min(share*short.total+excess, max(s.Short, short.total)))
	}
	for i := range weights {
		weights[i] = long.weights[i] - short.weights[i]
	}
	return true
}

// keepsAssetLimits is much quicker than taking the sides apart, and is true of most targets.
func (s *Signed) keepsAssetLimits(weights []float64) bool {
	lower, upper := s.Limits.Min[:len(weights)], s.Limits.Max[:len(weights)]
	for i, w := range weights {
		if math.Abs(w) > upper[i]+Slack || lower[i] > 0 && w < lower[i]-Slack {
			return false
		}
	}
	return true
}

// A scaledSide is the sizes of the long or of the short positions, with their limits and what they added up to at first.
type scaledSide struct {
	weights []float64
	total   float64
	limits  Limits
}

func (s *scaledSide) take(l *Limits, weights []float64, sign float64, fixed []int32) {
	s.weights = vec.Resize(s.weights, len(weights))
	for i, w := range weights {
		s.weights[i] = (math.Abs(w) + sign*w) / 2
	}
	s.total = vec.Sum(s.weights)

	own := &s.limits
	own.Min, own.Max = append(own.Min[:0], l.Min...), append(own.Max[:0], l.Max...)
	own.Groups = append(own.Groups[:0], l.Groups...)
	for i, most := range own.Max {
		own.Max[i] = unlimitedIfWhole(most)
	}
	for k := range own.Groups {
		own.Groups[k].Max = unlimitedIfWhole(own.Groups[k].Max)
	}
	if sign < 0 {
		own.forbidThoseWithMinimums()
	}
	for _, i := range fixed {
		own.Min[i], own.Max[i] = s.weights[i], s.weights[i]
	}
}

func unlimitedIfWhole(most float64) float64 {
	if most >= 1 {
		return 1e100
	}
	return most
}

func (l *Limits) forbidThoseWithMinimums() {
	for k, g := range l.Groups {
		for _, i := range g.Assets {
			if g.Min > 0 {
				l.Max[i] = 0
			}
		}
		l.Groups[k].Min = 0
	}
	for i, least := range l.Min {
		if least > 0 {
			l.Min[i], l.Max[i] = 0, 0
		}
	}
}

// shrinkTo leaves the side a share of its money, by lowering its weights in proportion as far as their minimums allow.
func (s *scaledSide) shrinkTo(share float64) { s.limits.Scale(s.weights, share*s.total) }
