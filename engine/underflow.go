package engine

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

const never = math.MaxInt

// firstUnderflowRisk returns the first period by whose end prices have moved so far apart that a
// drifting share of wealth could underflow, or else never.
func (t *timeline) firstUnderflowRisk() int {
	const narrow = 1e-130 // its square, the most that one share can then shrink, is still a float64
	prices, scale := slices.Repeat([]float64{1}, t.first.size), 1.0
	for now, e := range t.periods(0) {
		if now == e.start && now > 0 {
			prices = carry(e, prices, 1, 1)
			e.fillListed(prices, 1/scale) // level with the highest
		}
		row := e.row(now)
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
	return never
}

// driftInLogs is a drift that keeps the logarithm of each share of wealth, so that a holding which
// falls to nothing by float64's standards can still come back.
func (a *account) driftInLogs(relatives, during []float64) (growth float64) {
	if during != nil {
		a.weights(during)
	}
	if !a.inLogs {
		for i, value := range a.held {
			a.logs[i] = vec.Log(value) - vec.Log(a.total)
		}
		a.inLogs = true
	}
	for i, r := range relatives {
		a.logs[i] += vec.Log(r)
	}
	_, _, top := vec.Range(a.logs)
	if math.IsInf(top, -1) {
		return 0
	}
	a.total = 1
	logGrowth := top + math.Log(vec.Softmax(a.held, a.logs, relatives, 0, 0, 1))
	for i := range a.logs {
		a.logs[i] -= logGrowth
	}
	half := math.Exp(logGrowth / 2) // math.Exp overflows a little early
	return half * half
}
