package layout

import (
	"cmp"
	"math"
	"slices"
)

// areBars reports that four of the first columns behave as open, high, low and close, in any order:
// one is always the highest, one the lowest, and the close of a row is near the open of the next.
func (l *Layout) areBars(columns []*Column) bool {
	if len(l.Sample) < 3 || len(columns) > 20 {
		return false
	}
	for first := 0; first+4 <= len(columns) && first < 4; first++ {
		var four [][]float64
		for _, c := range columns[first : first+4] {
			if values := l.numbers(c.Index); values != nil {
				four = append(four, values)
			}
		}
		if len(four) == 4 && barsFit(four, l.HeaderRow < 0 && l.Date != nil) {
			return true
		}
	}
	return false
}

func barsFit(four [][]float64, headerless bool) bool {
	sum := func(values []float64) (total float64) {
		for _, value := range values {
			total += value
		}
		return total
	}
	slices.SortStableFunc(four, func(a, b []float64) int { return cmp.Compare(sum(a), sum(b)) })
	low, a, b, high := four[0], four[1], four[2], four[3]
	var body, forward, backward float64
	rises, falls, touches := 0, 0, 0
	for i := range low {
		if low[i] > min(a[i], b[i]) || high[i] < max(a[i], b[i]) || high[i] > 2*low[i] {
			return false
		}
		if i == 0 {
			continue
		}
		body += math.Abs(a[i] - b[i])
		forward, backward = forward+math.Abs(a[i]-b[i-1]), backward+math.Abs(b[i]-a[i-1])
		if a[i] > b[i] {
			rises++
		} else if a[i] < b[i] {
			falls++
		}
		if high[i] != high[i-1] && (high[i] == max(a[i], b[i]) || low[i] == min(a[i], b[i])) {
			touches++
		}
	}
	continuous := min(forward, backward) < 0.8*body
	if headerless {
		return continuous || touches > 1 || min(rises, falls) > 2
	}
	return len(low) >= 10 && min(rises, falls) > 1 && (continuous || min(rises, falls) > 7)
}
