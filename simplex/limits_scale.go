package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// Scale moves weights v, in place, within the limits as a capped index is: to clip(c v, Min, Max), with the one
// factor c at which they add up to total. A group whose sum would pass one of its bounds gets a factor of its own.
//
// An asset without weight gets only its minimum, or an equal part of what the others leave of its group's. So the
// result may add up to less than total, or to more if the minimums do.
func (l *Limits) Scale(v []float64, total float64) {
	s := &l.scaling
	if len(l.Groups) == 0 {
		s.scale(v, l.Min, l.Max, total)
		return
	}
	s.given, s.min, s.max = append(s.given[:0], v...), append(s.min[:0], l.Min...), append(s.max[:0], l.Max...)
	s.open = append(s.open[:0], l.Groups...)
	for { // few groups meet a bound, so each is left out until it does
		s.scale(v, s.min, s.max, total)
		before := len(s.open)
		s.open = slices.DeleteFunc(s.open, func(g Group) bool {
			sum := g.sum(v)
			passes := sum < g.Min || sum > g.Max
			if passes {
				s.narrowBounds(l, g)
			}
			return passes
		})
		if len(s.open) == before {
			return
		}
		copy(v, s.given)
	}
}

// scaling is scratch space.
type scaling struct {
	given, min, max []float64 // by asset
	open            []Group   // those that min and max do not yet stand in for
	raised          []float64
	// By asset of one group.
	weights, lower, upper []float64
}

// narrowBounds holds a group's factor between the two at which its sum meets its bounds. That is the same as narrowing
// its assets' bounds to their weights there.
func (s *scaling) narrowBounds(l *Limits, g Group) {
	if g.Min > 0 && g.Min > g.sum(l.Min) {
		s.scaleGroup(s.min, l, g.Assets, g.Min)
		shareShortfall(s.min, l.Max, g)
	}
	if g.Max < g.sum(l.Max) {
		s.scaleGroup(s.max, l, g.Assets, g.Max)
		for _, i := range g.Assets {
			s.max[i] = max(s.max[i], s.min[i])
		}
	}
}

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

// scaleGroup writes to dst what scale makes of the given weights of some assets.
func (s *scaling) scaleGroup(dst []float64, l *Limits, assets []int, total float64) {
	s.weights, s.lower, s.upper = s.weights[:0], s.lower[:0], s.upper[:0]
	for _, i := range assets {
		s.weights, s.lower, s.upper = append(s.weights, s.given[i]), append(s.lower, l.Min[i]), append(s.upper, l.Max[i])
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
	vec.AddScaled(weights, long.weights, short.weights, -1, 0)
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
	vec.ScaleBySign(s.weights, weights, max(sign, 0), min(sign, 0))
	s.total = vec.Sum(s.weights)

	own := &s.limits
	own.Min, own.Max = append(own.Min[:0], l.Min...), append(own.Max[:0], l.Max...)
	own.Groups = append(own.Groups[:0], l.Groups...)
	if _, _, widest := vec.Range(own.Max); widest >= 1 {
		for i, most := range own.Max {
			own.Max[i] = unlimitedIfWhole(most)
		}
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
		if g.Min > 0 {
			for _, i := range g.Assets {
				l.Max[i] = 0
			}
		}
		l.Groups[k].Min = 0
	}
	if vec.Sum(l.Min) == 0 {
		return
	}
	for i, least := range l.Min {
		if least > 0 {
			l.Min[i], l.Max[i] = 0, 0
		}
	}
}

// shrinkTo leaves the side a share of its money, by lowering its weights in proportion as far as their minimums allow.
func (s *scaledSide) shrinkTo(share float64) { s.limits.Scale(s.weights, share*s.total) }
