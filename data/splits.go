package data

import (
	"fmt"
	"math"
)

// maxJumps bounds the search for splits in a wild market.
const maxJumps = 1000

// splitRatio names the share split that would explain a relative, as in "2-for-1", if one would.
func splitRatio(relative float64) string {
	if relative > 0.55 && relative < 1.9 {
		return ""
	}
	const tolerance = 0.04 // the day's own move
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
