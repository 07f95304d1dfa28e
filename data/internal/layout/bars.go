package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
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
		areWords := slices.ContainsFunc(columns[first:first+4], func(c *Column) bool { return c.Name != strings.ToUpper(c.Name) })
		if len(four) == 4 && barsFit(four, l.HeaderRow < 0 && l.Date != nil, areWords) {
			return true
		}
	}
	return false
}

func barsFit(four [][]float64, headerless, areWords bool) bool {
	sum := func(values []float64) (total float64) {
		for _, value := range values {
			total += value
		}
		return total
	}
	given := slices.Clone(four)
	slices.SortStableFunc(four, func(a, b []float64) int { return cmp.Compare(sum(a), sum(b)) })
	low, a, b, high := four[0], four[1], four[2], four[3]
	if sum(high) > 2*sum(low) {
		return false
	}
	var body, forward, backward, span, move float64
	rises, falls, touches := 0, 0, 0
	for i := range low {
		if low[i] > min(a[i], b[i]) || high[i] < max(a[i], b[i]) {
			return false
		}
		if i == 0 {
			continue
		}
		body, span, move = body+math.Abs(a[i]-b[i]), span+high[i]-low[i], move+math.Abs(a[i]-a[i-1])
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
	// Assets that started together drift apart by many times their daily move. Fewer rows will do if the
	// high comes before the low, after the first column, and they are neither relatives nor rebased.
	at := slices.IndexFunc(given, func(values []float64) bool { return &values[0] == &high[0] })
	inUsualOrder := (at == 1 || at == 2) && &given[at+1][0] == &low[0] && areWords && low[0] > 2 && low[0] < high[0] && min(rises, falls) > 0
	return span < 4*move && (inUsualOrder || len(low) >= 10 && min(rises, falls) > 1 && (continuous || min(rises, falls) > 7))
}

// showsBars reports that every row of the sample has its open and close between its low and high,
// under those names. That proves that the names stand over their own cells.
func (s *Shape) showsBars(names []Cell) bool {
	var four [4][]float64
	for i, name := range []string{"low", "open", "close", "high"} {
		if four[i] = s.numbers(slices.IndexFunc(names, func(c Cell) bool { return Letters(c.Text) == name })); four[i] == nil {
			return false
		}
	}
	for i, low := range four[0] {
		if high := four[3][i]; low > min(four[1][i], four[2][i]) || high < max(four[1][i], four[2][i]) || high > 2*low {
			return false
		}
	}
	return true
}
