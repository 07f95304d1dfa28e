package chart

import (
	"math"
	"slices"
	"strconv"

	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/syntax"
)

// bins puts a swept parameter's values in order, and gathers neighbours if there are too many to draw.
type bins struct {
	name   string
	labels []string // a value, or the first and the last
	binOf  []int    // by value, as typed
	stride int      // the settings from one value to the next
}

func newBins(block strategies.Block, index, most int) bins {
	axis := block.Axes[index]
	b := bins{name: axis.Name, binOf: make([]int, axis.Len), stride: 1}
	for _, later := range block.Axes[index+1:] {
		b.stride *= later.Len
	}
	order, numbers := sortedValues(axis)
	count := min(axis.Len, most)
	var ends []int // of each bin, its first and its last value
	for bin := range count {
		members := order[bin*axis.Len/count : (bin+1)*axis.Len/count]
		for _, i := range members {
			b.binOf[i] = bin
		}
		ends = append(ends, members[0], members[len(members)-1])
	}
	name := func(i int) string { return text.Printable(axis.Value(i)) }
	if numbers != nil {
		digits := digitsToTellApart(numbers, ends)
		name = func(i int) string { return rounded(numbers[i], digits) }
	}
	for pair := range slices.Chunk(ends, 2) {
		label := name(pair[0])
		if pair[1] != pair[0] {
			label += "–" + name(pair[1])
		}
		b.labels = append(b.labels, label)
	}
	return b
}

// sortedValues returns the indexes of an axis's values, rising if all are numbers, which it then returns too.
func sortedValues(axis syntax.Axis) (order []int, numbers []float64) {
	for i := range axis.Len {
		order = append(order, i)
		if x, err := strconv.ParseFloat(axis.Value(i), 64); err == nil {
			numbers = append(numbers, x)
		}
	}
	if len(numbers) < len(order) {
		return order, nil
	}
	return vec.Ascending(numbers), numbers
}

// digitsToTellApart returns how many digits the labels of some rising numbers need, and at least 3. Rounding must
// move neither of two neighbours by more than a quarter of the distance between them.
func digitsToTellApart(numbers []float64, chosen []int) int {
	digits := 3
	for k, i := range chosen[1:] {
		a, b := numbers[chosen[k]], numbers[i]
		for a != b && digits < 17 && max(math.Abs(round(a, digits)-a), math.Abs(round(b, digits)-b)) > (b-a)/4 {
			digits++
		}
	}
	return digits
}

func round(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // FormatFloat wrote it
	return x
}

// rounded writes x with at least so many significant digits. A whole number, or one of up to five digits, is written
// in full. No other is rounded to a whole number that it is very near, as 1.00001 is to 1.
func rounded(x float64, digits int) string {
	if x == math.Round(x) || x == round(x, 5) {
		return syntax.FormatNumber(x)
	}
	for digits < 17 && round(x, digits) == math.Round(x) && math.Abs(x-math.Round(x)) < 0.01 {
		digits++
	}
	return syntax.FormatNumber(round(x, digits))
}

// of returns the bin of a setting, counted from its block's first.
func (b bins) of(setting int) int { return b.binOf[setting/b.stride%len(b.binOf)] }

// A spread sums up the defined values in each bin.
type spread struct{ lowest, mean, highest, counts []float64 }

func newSpread(bins int) spread {
	undefined := slices.Repeat([]float64{math.NaN()}, bins)
	return spread{undefined, slices.Clone(undefined), slices.Clone(undefined), make([]float64, bins)}
}

func (s spread) add(bin int, x float64) {
	switch n := s.counts[bin]; {
	case math.IsNaN(x):
	case n == 0:
		s.lowest[bin], s.mean[bin], s.highest[bin] = x, x, x
		s.counts[bin] = 1
	default:
		s.lowest[bin] = min(s.lowest[bin], x)
		s.mean[bin] = (n*s.mean[bin] + x) / (n + 1)
		s.highest[bin] = max(s.highest[bin], x)
		s.counts[bin]++
	}
}
