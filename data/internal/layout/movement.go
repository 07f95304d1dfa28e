package layout

import (
	"math"
	"slices"
)

// A movement is a column's numbers in the sample, and how each differs from the one before: by 2(b-a)/(|a|+|b|),
// which is near the log return of a price, and stays within ±2 for anything else.
type movement struct {
	values, moves []float64
	medianMove    float64 // by size
}

// movementOf is empty for a column with a gap.
func (s *Shape) movementOf(c *Column) movement {
	m := movement{values: s.numbers(c.Index)}
	var sizes []float64
	for i := 1; i < len(m.values); i++ {
		a, b := m.values[i-1], m.values[i]
		move := 2 * (b - a) / max(math.Abs(a)+math.Abs(b), math.SmallestNonzeroFloat64)
		m.moves, sizes = append(m.moves, move), append(sizes, math.Abs(move))
	}
	if slices.Sort(sizes); len(sizes) > 0 {
		m.medianMove = sizes[(len(sizes)-1)/2]
	}
	return m
}

// follows reports that three in four moves are those of another column times a sign, to within a share of them.
func (m movement) follows(other movement, sign, within float64) bool {
	alike := 0
	for i := range min(len(m.moves), len(other.moves)) {
		if math.Abs(m.moves[i]-sign*other.moves[i]) < within*math.Abs(other.moves[i]) {
			alike++
		}
	}
	return alike > 1 && 4*alike >= 3*len(other.moves)
}

// changesSignOften reports a column that does so as returns do, and yields and ratios do not.
func (m movement) changesSignOften() bool {
	changes := 0
	for i := range m.moves {
		if m.values[i]*m.values[i+1] < 0 {
			changes++
		}
	}
	return changes > 1 && 5*changes > len(m.values)
}

func (m movement) isWhole() bool {
	return !slices.ContainsFunc(m.values, func(v float64) bool { return v != math.Trunc(v) })
}

// roughness is the mean step over the mean distance from the median. It is about √2 for noise about a level,
// and falls with the length for a price, which wanders off.
func (m movement) roughness() float64 {
	middle := slices.Sorted(slices.Values(m.values))[len(m.values)/2]
	var steps, scatter float64
	for i, value := range m.values[1:] {
		steps, scatter = steps+math.Abs(value-m.values[i]), scatter+math.Abs(value-middle)
	}
	return steps / scatter
}

// jumps reports whole or large numbers that swing widely about a level, as counts, volumes and flows do.
// A few rows tell only if the numbers are very large or very wild.
func (m movement) jumps() bool {
	if len(m.values) < 3 || m.medianMove < 0.1 {
		return false
	}
	if least := slices.Min(m.values); len(m.values) < 20 || !m.isWhole() && least < 1e5 {
		return least >= 1e5 || math.Abs(least) >= 1000 && m.medianMove > 0.5
	}
	return m.roughness() > 0.9
}

// couldBePriceLike reports enough values to show that they wander, from 1 up, about as fast as another price.
func (m movement) couldBePriceLike(other movement) bool {
	return len(m.moves) > 7 && slices.Min(m.values) >= 1 && m.roughness() < 1.15 && 2*m.medianMove > other.medianMove && m.medianMove < 4*other.medianMove
}
