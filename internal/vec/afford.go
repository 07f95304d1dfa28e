package vec

// Afford returns the multiple of a target, whose elements add up to sum, that a budget buys once the
// fees for moving there from held are paid. The cost is convex and piecewise linear in that multiple,
// so Newton's method from above ends exactly.
func Afford(target, held, rates []float64, sum, budget float64) float64 {
	size := budget / sum
	for {
		slope, offset := FeeLine(target, held, rates, size)
		next := (budget + offset) / (sum + slope)
		if !(next < size) {
			return size
		}
		size = next
	}
}
