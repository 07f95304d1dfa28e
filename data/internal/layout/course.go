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

// follows reports that most moves are those of another column times a sign, to within a quarter.
func (c course) follows(other course, sign float64) bool {
	alike := 0
	for i := range min(len(c.moves), len(other.moves)) {
		if math.Abs(c.moves[i]-sign*other.moves[i]) < math.Abs(other.moves[i])/4 {
			alike++
		}
	}
	return alike > 2 && 4*alike >= 3*len(other.moves)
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

// jumps reports whole or large numbers that swing widely about a level, as counts and volumes do, where a
// price would wander off. A few rows tell only if the numbers are both.
func (c course) jumps() bool {
	if c.pace() < 0.1 {
		return false
	}
	if isLarge := slices.Min(c.values) >= 1000; len(c.values) < 20 || !c.isWhole() && !isLarge {
		return len(c.values) > 2 && c.isWhole() && isLarge
	}
	middle := slices.Sorted(slices.Values(c.values))[len(c.values)/2]
	var steps, scatter float64
	for i, value := range c.values[1:] {
		steps, scatter = steps+math.Abs(value-c.values[i]), scatter+math.Abs(value-middle)
	}
	return steps > 0.9*scatter
}
