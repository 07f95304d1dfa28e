package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// single recognises the fields of one asset.
func (l *layout) single() (bool, error) {
	columns := slices.DeleteFunc(l.free(), func(c *column) bool { return c.isEmpty() && c.name == "" })
	l.nameInitials(columns)
	numeric := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.isText() })
	hasFields := areFields(numeric) && !slices.ContainsFunc(numeric, func(c *column) bool { return l.wanted.included[fold(c.name)] })
	if l.options.Column == "" && !hasFields {
		if len(l.wanted.include) == 0 && l.areBars(numeric) {
			return false, fmt.Errorf("looks like open, high, low and close of one asset; give --column with the close, one of %s", listed(labels(numeric)))
		}
		return false, nil
	}
	chosen, err := l.chooseValue(columns)
	if err == nil && chosen.value == nil {
		if err = whichColumn(numeric); len(numeric) == 1 {
			chosen.value, err = numeric[0], nil
		}
	}
	if err != nil {
		return false, err
	}
	if first := columns[0]; l.date == nil && first.count[numberCell] == 0 && !first.isEmpty() && l.varies(first) {
		// Without their dates the rows might be newest first.
		return false, cellPlace{l.sample[0].line, first, l.sample[0].cell(first.index).text}.errorf("%v", errNotDate)
	}
	if chosen.asset = l.fileAsset; !hasFields && chosen.value.field.role == unknownField {
		chosen.asset = cmp.Or(chosen.value.name, l.fileAsset)
	}
	l.use(singleLayout, chosen)
	return true, nil
}

// nameInitials knows the fields o, h, l and c, which are tickers too unless all four are there.
func (l *layout) nameInitials(columns []*column) {
	var found []*column
	for _, initial := range []string{"o", "h", "l", "c"} {
		if i := slices.IndexFunc(columns, func(c *column) bool { return c.name == initial }); i >= 0 {
			found = append(found, columns[i])
		}
	}
	if len(found) == 4 && len(columns) < 12 {
		for _, c := range found {
			c.field = field{role: otherField}
		}
		found[3].field = field{valueField, closeRank}
	}
}

// areBars reports that four of the first columns behave as open, high, low and close, in any order:
// one is always the highest, one the lowest, and the close of a row is near the open of the next.
func (l *layout) areBars(columns []*column) bool {
	if len(l.sample) < 3 || len(columns) > 20 || l.date == nil {
		return false
	}
	for first := 0; first+4 <= len(columns) && first < 4; first++ {
		var four [][]float64
		for _, c := range columns[first : first+4] {
			if values := l.numbers(c.index); values != nil {
				four = append(four, values)
			}
		}
		if len(four) == 4 && barsFit(four, l.headerRow < 0) {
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
