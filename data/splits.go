package data

import (
	"fmt"
	"math"
)

// maxJumps bounds the search for splits in a wild market.
const maxJumps = 1000

// No relative between these looks like a split.
const leastOrdinaryRelative, mostOrdinaryRelative = 0.7, 1.9

// SplitRatio names the share split that would explain a relative, as in "2-for-1" or "3-for-2". It is empty if none would.
func SplitRatio(relative float64) string {
	if relative > leastOrdinaryRelative && relative < mostOrdinaryRelative {
		return ""
	}
	const tolerance = 0.04 // the day's own move
	if math.Abs(relative*1.5-1) < tolerance {
		return "3-for-2"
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

// IsAdjusted reports that the input says that its prices are adjusted for splits.
func (m *Market) IsAdjusted() bool { return m.isAdjusted }
