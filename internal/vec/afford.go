package vec

// Afford returns the multiple of a target, whose elements add up to sum, that a budget buys once the
// fees for moving there from held are paid. The cost is convex and piecewise linear in that multiple,
// so Newton's method ends exactly, from any size that is not too small. The fees are level times rates.
func Afford(target, held, rates []float64, level, sum, budget, size float64) float64 {
	for {
		slope, offset := FeeLine(target, held, rates, size)
		next := (budget + level*offset) / (sum + level*slope)
		if !(next < size) {
			return size
		}
		size = next
	}
}
