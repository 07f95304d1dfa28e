package data

import (
	"fmt"
	"math"

	"example.com/backtest/data/internal/dates"
)

// maxJumps bounds the search for splits in a wild market.
const maxJumps = 1000

// No relative between these looks like a split.
const leastOrdinaryRelative, mostOrdinaryRelative = 0.7, 1.9

const threeForTwo = "3-for-2"

// SplitRatio names the share split that would explain a relative, as in "2-for-1" or "3-for-2". It is empty if none would.
func SplitRatio(relative float64) string {
	if relative > leastOrdinaryRelative && relative < mostOrdinaryRelative {
		return ""
	}
	const tolerance = 0.04 // the day's own move
	if math.Abs(relative*1.5-1) < tolerance {
		return threeForTwo
	}
	for _, shares := range [...]float64{2, 3, 4, 5, 6, 7, 8, 10, 15, 20, 25, 30, 40, 50, 100} {
		if math.Abs(relative*shares-1) < tolerance {
			return fmt.Sprintf("%v-for-1", shares)
		}
		if math.Abs(relative/shares-1) < tolerance {
			return fmt.Sprintf("1-for-%v", shares)
		}
	}
	return ""
}

// noteJumps records the relatives of the latest close that look like splits. In a period longer than a week, a fall of
// a third is too common to suggest a split.
func (b *builder) noteJumps(row int) {
	const week = 7 + longWeekend // days, at the most
	times := b.market.Times
	isLong := len(times) > 1 && dates.DaysBetween(times[len(times)-2], times[len(times)-1]) > week
	for place, relative := range b.room(row) {
		if ratio := SplitRatio(relative); ratio != "" && (ratio != threeForTwo || !isLong) {
			b.jumps = append(b.jumps, move{int(b.columns[place]), b.closes, relative})
		}
	}
}

// isOrdinary reports a fall of a third that is under ten times the asset's mean move in the periods around it.
func (m *Market) isOrdinary(jump move) bool {
	const around, times = 20, 10
	first, last := max(jump.close-around, 1), min(jump.close+around, m.Periods())
	moved := 0.0
	for period := first; period <= last; period++ {
		if period != jump.close {
			moved += math.Abs(m.Relative(period, jump.asset) - 1)
		}
	}
	return SplitRatio(jump.relative) == threeForTwo && times*moved > (1-jump.relative)*float64(last-first)
}
