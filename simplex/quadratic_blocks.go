package simplex

import (
	"math"

	"example.com/backtest/internal/vec"
)

// blocks partitions the coordinates of a [Quadratic] into sets whose sums a step must keep. Each group that is held on
// a bound is a block, with the group's number. All the other coordinates form the common block, which comes last. A
// block always has a free coordinate, so those equations are independent. Where groups nest, the innermost held one counts.
type blocks struct {
	limits  *Limits
	groups  []Group
	groupOf []int // by coordinate; the common block's number for one in no group
	runs    []run // of neighbouring coordinates in one group
	held    []side

	levels            []interval // by block
	first             []int      // by block, the place on the face of its first free coordinate
	leaderOf, leaders []int
	changes           []float64 // by group, along a step
	counts            []int     // by group, of its free coordinates
}

// A side says on which bound a group is held.
type side uint8

const (
	notHeld side = iota
	onMin
	onMax
)

type run struct{ from, to, group int }

type interval struct{ low, high float64 }

func (b *blocks) common() int { return len(b.groups) }

// reset takes the groups of some limits, which may be nil, and holds none of them.
func (b *blocks) reset(l *Limits) {
	b.limits, b.groups = l, nil
	if l == nil {
		return
	}
	b.groups, b.groupOf = l.Groups, l.groupNumbers(b.groupOf)
	b.runs = b.runs[:0]
	for i, group := range b.groupOf {
		if i == 0 || group != b.groupOf[i-1] {
			b.runs = append(b.runs, run{from: i, group: group})
		}
		b.runs[len(b.runs)-1].to = i + 1
	}
	b.held = vec.Resize(b.held, len(b.groups)+1)
	clear(b.held)
}

func (b *blocks) hold(c constraint) {
	b.held[c.index] = onMin
	if c.upper {
		b.held[c.index] = onMax
	}
}

// of returns the block of a coordinate.
func (b *blocks) of(i int) int { return b.ofGroup(b.groupOf[i]) }

// ofGroup returns a group if it is held, and otherwise the block that it lies in.
func (b *blocks) ofGroup(k int) int {
	for k != b.common() && b.held[k] == notHeld {
		k = b.limits.enclosing(k)
	}
	return k
}

// findLeaders returns the leader of each free coordinate, which is the first of its block, and all the leaders. They
// are places on the face.
func (b *blocks) findLeaders(face []int) (leaderOf, leaders []int) {
	b.leaderOf = vec.Resize(b.leaderOf, len(face))
	if len(b.groups) == 0 {
		clear(b.leaderOf)
		return b.leaderOf, b.leaderOf[:1]
	}
	b.first, b.leaders = vec.Resize(b.first, len(b.held)), b.leaders[:0]
	for k := range b.first {
		b.first[k] = -1
	}
	for j, i := range face {
		k := b.of(i)
		if b.first[k] < 0 {
			b.first[k], b.leaders = j, append(b.leaders, j)
		}
		b.leaderOf[j] = b.first[k]
	}
	return b.leaderOf, b.leaders
}

// firstMet returns the length of a step from x at which a group first meets a bound, and that bound.
func (b *blocks) firstMet(x []float64, face []int, step []float64) (length float64, met constraint) {
	b.changes, b.counts = vec.Resize(b.changes, len(b.held)), vec.Resize(b.counts, len(b.held))
	clear(b.changes)
	clear(b.counts)
	for j, i := range face {
		block := b.of(i)
		b.counts[block]++
		for k := b.groupOf[i]; k != block; k = b.limits.enclosing(k) {
			b.changes[k] += step[j]
			b.counts[k]++
		}
	}
	length, met = math.Inf(1), noConstraint
	for k, g := range b.groups {
		change, bound := b.changes[k], g.Min
		if change == 0 || b.counts[k] == b.counts[b.ofGroup(k)] { // a block keeps its sum, so any change is rounding
			continue
		}
		if change > 0 {
			bound = g.Max
		}
		if reach := max((bound-g.sum(x))/change, 0); reach < length {
			length, met = reach, constraint{index: k, group: true, upper: change > 0}
		}
	}
	return length, met
}

// resetLevels forgets each block's multiplier. At the minimum on a face, that is the slope of each of its free coordinates.
func (b *blocks) resetLevels() {
	b.levels = vec.Resize(b.levels, len(b.held))
	for k := range b.levels {
		b.levels[k] = interval{math.Inf(1), math.Inf(-1)}
	}
}

// includeSlope widens a block's multiplier to cover a free coordinate's slope, and the rounding of its terms.
func (b *blocks) includeSlope(i int, slope, rounding float64) {
	level := &b.levels[b.of(i)]
	level.low, level.high = min(level.low, slope-rounding), max(level.high, slope+rounding)
}

// mostViolated returns the held group that gains most by leaving its bound, if any does, and at what rate.
func (b *blocks) mostViolated() (most float64, worst constraint) {
	worst = noConstraint
	for k, g := range b.groups {
		outside := b.levels[b.ofGroup(b.limits.enclosing(k))]
		gain := outside.low - b.levels[k].high
		if b.held[k] == onMax {
			gain = b.levels[k].low - outside.high
		}
		if b.held[k] != notHeld && g.Min < g.Max && gain > most {
			most, worst = gain, constraint{index: k, group: true, upper: b.held[k] == onMax}
		}
	}
	return most, worst
}
