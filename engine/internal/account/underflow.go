package account

import (
	"math"

	"example.com/backtest/internal/vec"
)

// driftInLogs is a drift that keeps the logarithm of each share of wealth, so that a holding which
// falls to nothing by float64's standards can still come back.
func (a *Account) driftInLogs(relatives, during []float64) (growth float64) {
	if during != nil {
		a.Weights(during)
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
