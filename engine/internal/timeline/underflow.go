package timeline

import (
	"slices"

	"example.com/backtest/internal/vec"
)

// FirstUnderflowRisk returns the first period by whose end prices have moved so far apart that a
// drifting share of wealth could underflow, or else Never.
func (t *Timeline) FirstUnderflowRisk() int {
	const narrow = 1e-130 // its square, the most that one share can then shrink, is still a float64
	prices, scale := slices.Repeat([]float64{1}, t.First.Size), 1.0
	for now, e := range t.Periods(0) {
		if now == e.Start && now > 0 {
			prices = Carry(e, prices, 1, 1)
			e.FillListed(prices, 1/scale) // level with the highest
		}
		row := e.Row(now)
		vec.Product(prices, prices, row, scale)
		_, least, most := vec.Range(prices)
		if most < narrow || most > 1/narrow {
			return now + 1
		}
		for i := 0; least < narrow*most && i < len(prices); i++ {
			if row[i] == 0 {
				prices[i] = most // a total loss is exact, and what follows starts afresh
			} else if prices[i] < narrow*most {
				return now + 1
			}
		}
		scale = 1 / most
	}
	return Never
}
