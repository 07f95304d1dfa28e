package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/ranks"
	"example.com/backtest/internal/vec"
)

// Limits are the portfolios whose weights, and the sums of disjoint groups of them, lie within bounds.
// A nil *Limits is the whole simplex. Its methods use scratch space, so each goroutine needs a copy.
type Limits struct {
	// Min and Max have an element for each asset, from 0 to 1.
	Min, Max []float64
	Groups   []Group

	// outer is nil except in the limits of a [Split], whose bounds may be negative and whose groups nest. For each
	// group it holds the number of the enclosing group, which is higher, or the number of groups if there is none.
	outer   []int
	scratch *projection
	scaling scaling
}

// A Group bounds the sum of some assets' weights.
type Group struct {
	Assets   []int
	Min, Max float64
}

// Slack is how far past a bound a weight may be, and still count as on it.
const Slack = 1e-12

// Copy returns the same limits with scratch space of their own.
func (l *Limits) Copy() *Limits {
	if l == nil {
		return nil
	}
	return &Limits{Min: l.Min, Max: l.Max, Groups: l.Groups}
}

// Bounds returns a copy for n assets whose Min and Max may be changed. For the whole simplex they are 0 and 1.
func (l *Limits) Bounds(n int) Limits {
	if l == nil {
		return Limits{Min: make([]float64, n), Max: slices.Repeat([]float64{1}, n)}
	}
	return Limits{Min: slices.Clone(l.Min), Max: slices.Clone(l.Max), Groups: l.Groups}
}

func (l *Limits) isSigned() bool { return l != nil && l.outer != nil }

// enclosing returns the number of the group around a group, or the number of groups if there is none.
func (l *Limits) enclosing(group int) int {
	if group < len(l.outer) {
		return l.outer[group]
	}
	return len(l.Groups)
}

// sum adds four weights at a time, so that the additions need not wait for each other.
func (g Group) sum(x []float64) (sum float64) {
	rest := g.Assets
	for ; len(rest) >= 4; rest = rest[4:] {
		sum += (x[rest[0]] + x[rest[1]]) + (x[rest[2]] + x[rest[3]])
	}
	for _, i := range rest {
		sum += x[i]
	}
	return sum
}

// Reach returns the least and the most that all the weights can add up to. unmet is a group whose bounds cannot be met
// within its assets' bounds, or -1. Some portfolio is within the limits only if least ≤ 1 ≤ most and unmet is -1.
func (l *Limits) Reach() (least, most float64, unmet int) {
	least = vec.Sum(l.Min)
	most = vec.Sum(l.Max)
	unmet = -1
	for k, g := range l.Groups {
		low, high := g.sum(l.Min), g.sum(l.Max)
		if low > g.Max+Slack || high < g.Min-Slack {
			unmet = k
		}
		least, most = least+min(max(low, g.Min), high)-low, most+max(min(high, g.Max), low)-high
	}
	return least, most, unmet
}

// Contains reports whether a portfolio is within the limits.
func (l *Limits) Contains(x []float64) bool {
	if l == nil {
		return true
	}
	if vec.Outside(x, l.Min, l.Max) > Slack {
		return false
	}
	for _, g := range l.Groups {
		if sum := g.sum(x); sum < g.Min-Slack || sum > g.Max+Slack {
			return false
		}
	}
	return true
}

// IsPortfolio reports whether weights sum to 1, but for rounding, and are within the limits.
func (l *Limits) IsPortfolio(x []float64) bool {
	sum := vec.Sum(x)
	return math.Abs(sum-1) < Slack/10 && l.Contains(x)
}

// Binds reports whether a portfolio lies on a bound other than 0 and 1, or beyond one.
func (l *Limits) Binds(x []float64) bool {
	binds := func(value, lower, upper float64) bool {
		bound, _ := boundMet(value, lower, upper)
		return 0 < bound && bound < 1 || lower == upper
	}
	for i, weight := range x {
		if binds(weight, l.Min[i], l.Max[i]) {
			return true
		}
	}
	return slices.ContainsFunc(l.Groups, func(g Group) bool { return binds(g.sum(x), g.Min, g.Max) })
}

// snap moves each weight that is within rounding of a bound onto that bound.
func (l *Limits) snap(x []float64) {
	const rounding = 1e-15
	for i, weight := range x {
		if weight < l.Min[i]+rounding {
			x[i] = l.Min[i]
		} else if weight > l.Max[i]-rounding {
			x[i] = l.Max[i]
		}
	}
}

// groupNumbers returns, in dst, the number of each asset's innermost group, or the number of groups if it is in none.
func (l *Limits) groupNumbers(dst []int) []int {
	dst = vec.Resize(dst, len(l.Min))
	for i := range dst {
		dst[i] = len(l.Groups)
	}
	for k, g := range slices.Backward(l.Groups) {
		for _, i := range g.Assets {
			dst[i] = k
		}
	}
	return dst
}

// Center sets x to the projection of equal weights.
func (l *Limits) Center(x []float64) {
	Center(x)
	if !l.Contains(x) {
		l.project(x, x)
	}
}

// Project is the function [Project], within the limits.
func (l *Limits) Project(x []float64) {
	if l == nil {
		Project(x)
		return
	}
	v := l.space().point
	copy(v, x)
	Project(x)
	// Limits that do not bind leave the result exactly as it is without them.
	if !l.Contains(x) {
		l.project(x, v)
	}
}

// Nearest returns a portfolio if it is within the limits, and otherwise its projection, in a new slice.
func (l *Limits) Nearest(x []float64) []float64 {
	if l.Contains(x) {
		return x
	}
	nearest := slices.Clone(x)
	l.Project(nearest)
	return nearest
}

// Step is the function [Step], within the limits.
func (l *Limits) Step(dst, x, direction []float64, size, origin float64) {
	if l == nil {
		Step(dst, x, direction, size, origin)
		return
	}
	p := l.space()
	vec.AddScaled(p.point, x, direction, size, origin)
	// Skip the plain step if the limits were binding at the last step, since they most likely still are.
	if !p.binding {
		Step(dst, x, direction, size, origin)
		if l.Contains(dst) {
			return
		}
	}
	l.project(dst, p.point)
	p.binding = len(l.Groups) == 0 && vec.Outside(dst, p.floor, l.Max) > -Slack
}

// A projection is scratch space.
type projection struct {
	ranker          ranks.Ranker
	order           []int
	point, min, max []float64
	floor           []float64    // -1 for each asset
	group           [4][]float64 // a group's result, point and bounds
	groupOf, heap   []int
	room            []float64 // by group, under its maximum
	// binding reports that the last step ended on an asset's upper bound.
	binding bool
}

func (l *Limits) space() *projection {
	if l.scratch == nil {
		l.scratch = &projection{}
	}
	if p, n := l.scratch, len(l.Min); len(p.point) != n {
		p.point, p.floor = vec.Resize(p.point, n), vec.Resize(p.floor, n)
		vec.Fill(p.floor, -1)
	}
	return l.scratch
}

// project sets dst = clip(v - level, Min, Max). All assets share one level, except those of a group that is on a
// bound. It may change v.
func (l *Limits) project(dst, v []float64) {
	p := l.space()
	least, most := closeGaps(v, 2)
	lower, upper := l.narrowBounds(v, least, most)
	copy(p.point, v) // dst may be v
	clipToSum(dst, p.point, lower, upper, 1, least, most)
}

// narrowBounds returns bounds on the assets that stand in for the groups' in a projection of v. A group's level is held
// between the two at which its sum meets its bounds. That is the same as narrowing its assets' bounds to their weights there.
func (l *Limits) narrowBounds(v []float64, least, most float64) (lower, upper []float64) {
	p := l.space()
	lower, upper = l.Min, l.Max
	if len(l.Groups) > 0 {
		p.min, p.max = append(p.min[:0], lower...), append(p.max[:0], upper...)
		lower, upper = p.min, p.max
	}
	for _, g := range l.Groups {
		for k, from := range [...][]float64{v, v, lower, upper} {
			p.group[k] = p.group[k][:0]
			for _, i := range g.Assets {
				p.group[k] = append(p.group[k], from[i])
			}
		}
		narrow := func(bounds []float64, total float64) {
			clipToSum(p.group[0], p.group[1], p.group[2], p.group[3], total, least, most)
			if l.isSigned() {
				mendSum(p.group[0], p.group[2], p.group[3], total)
			}
			for j, i := range g.Assets {
				bounds[i] = p.group[0][j]
			}
		}
		if g.Min > g.sum(l.Min) {
			narrow(lower, g.Min)
		}
		if g.Max < g.sum(l.Max) && (g.Max < 1 || l.isSigned()) {
			narrow(upper, g.Max)
		}
	}
	return lower, upper
}

// closeGaps shrinks a huge v, so that its projection loses no digits. It moves the least element to 0, and narrows
// each gap between consecutive elements in sorted order to at most widest. The projection stays the same if no two
// weights can differ by widest. It returns the new least and greatest elements.
func closeGaps(v []float64, widest float64) (least, most float64) {
	_, least, most = vec.Range(v)
	if most-least < 1e3 && math.Abs(most) < 1e3 {
		return least, most
	}
	order := vec.Ascending(v)
	previous, most := v[order[0]], 0
	for _, i := range order {
		if v[i] > previous {
			most += min(v[i]-previous, widest)
		}
		previous, v[i] = v[i], most
	}
	return 0, most
}

// clipToSum sets dst = clip(v - level, lower, upper) for the level at which that sums to total, or comes
// nearest. v lies from least to most. The sum is piecewise linear in the level, so Newton's method ends
// exactly. Where that would leave the bracket, false position and bisection take turns.
func clipToSum(dst, v, lower, upper []float64, total, least, most float64) {
	low, high := least-1, most
	over := vec.Sum(upper) // the excess at low
	under := vec.Sum(lower)
	over, under = over-total, under-total
	if over <= 0 || under >= 0 {
		copy(dst, lower)
		if over <= 0 {
			copy(dst, upper)
		}
		return
	}
	level := (least+most)/2 - total/float64(len(v))
	for round := range 200 {
		sum, free := vec.Clip(dst, v, lower, upper, level)
		excess := sum - total
		if math.Abs(excess) <= 2e-16*(8+free*math.Abs(level)) {
			return
		}
		if excess > 0 {
			low, over = level, excess
		} else {
			high, under = level, excess
		}
		next := level + excess/free
		switch {
		case low < next && next < high:
		case round%2 == 0:
			next = low + (high-low)*over/(over-under)
		default:
			next = (low + high) / 2
		}
		if next == level {
			return
		}
		level = next
	}
}
