package layout

import (
	"math"
	"slices"
)

// A course is a column's numbers in the sample, and how each differs from the one before: by 2(b-a)/(|a|+|b|),
// which is the log return of a price, and stays within ±2 for anything else.
type course struct{ values, moves []float64 }

// courseOf is empty for a column with a gap.
func (s *Shape) courseOf(c *Column) course {
	own := course{values: s.numbers(c.Index)}
	for i := 1; i < len(own.values); i++ {
		a, b := own.values[i-1], own.values[i]
		own.moves = append(own.moves, 2*(b-a)/max(math.Abs(a)+math.Abs(b), math.SmallestNonzeroFloat64))
	}
	return own
}

// pace is the size of the median move.
func (c course) pace() float64 {
	sizes := make([]float64, len(c.moves))
	for i, move := range c.moves {
		sizes[i] = math.Abs(move)
	}
	if slices.Sort(sizes); len(sizes) == 0 {
		return 0
	}
	return sizes[(len(sizes)-1)/2]
}

// follows reports that three in four moves are those of another column times a sign, to within a share of them.
func (c course) follows(other course, sign, within float64) bool {
	alike := 0
	for i := range min(len(c.moves), len(other.moves)) {
		if math.Abs(c.moves[i]-sign*other.moves[i]) < within*math.Abs(other.moves[i]) {
			alike++
		}
	}
	return alike > 1 && 4*alike >= 3*len(other.moves)
}

// changesSignOften reports a column that does so as returns do, and yields and ratios do not.
func (c course) changesSignOften() bool {
	changes := 0
	for i := range c.moves {
		if c.values[i]*c.values[i+1] < 0 {
			changes++
		}
	}
	return changes > 1 && 5*changes > len(c.values)
}

func (c course) isWhole() bool {
	return !slices.ContainsFunc(c.values, func(v float64) bool { return v != math.Trunc(v) })
}

// roughness is the mean step over the mean distance from the median. It is about √2 for noise about a level,
// and falls with the length for a price, which wanders off.
func (c course) roughness() float64 {
	middle := slices.Sorted(slices.Values(c.values))[len(c.values)/2]
	var steps, scatter float64
	for i, value := range c.values[1:] {
		steps, scatter = steps+math.Abs(value-c.values[i]), scatter+math.Abs(value-middle)
	}
	return steps / scatter
}

// jumps reports whole or large numbers that swing widely about a level, as counts, volumes and flows do.
// A few rows tell only if the numbers are very large or very wild.
func (c course) jumps() bool {
	if len(c.values) < 3 || c.pace() < 0.1 {
		return false
	}
	if least := slices.Min(c.values); len(c.values) < 20 || !c.isWhole() && least < 1e5 {
		return least >= 1e5 || math.Abs(least) >= 1000 && c.pace() > 0.5
	}
	return c.roughness() > 0.9
}

// couldBePriceLike reports enough values to show that they wander, from 1 up, about as fast as another price.
func (c course) couldBePriceLike(other course) bool {
	return len(c.moves) > 7 && slices.Min(c.values) >= 1 && c.roughness() < 1.15 && 2*c.pace() > other.pace() && c.pace() < 4*other.pace()
}
