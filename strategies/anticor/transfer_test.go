package anticor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/backtest/simplex"
)

// byDefinition makes the move pair by pair.
func byDefinition(b, logs []float64) []float64 {
	n, window := len(b), len(logs)/len(b)/2
	columns := make([][]float64, n)
	for at, v := range logs {
		columns[at%n] = append(columns[at%n], v)
	}
	correlation := func(i, j int) float64 {
		x, y := columns[i][:window], columns[j][window:]
		if slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
			return 0
		}
		return stat.Correlation(x, y, nil)
	}
	next := make([]float64, n)
	for i := range n {
		claims, total := make([]float64, n), 0.0
		for j := range n {
			if m := correlation(i, j); m > 1e-10 && stat.Mean(columns[i][window:], nil) >= stat.Mean(columns[j][window:], nil)-1e-13 {
				claims[j] = m + max(-correlation(i, i), 0) + max(-correlation(j, j), 0)
				total += claims[j]
			}
		}
		if total == 0 {
			claims[i], total = 1, 1
		}
		for j, claim := range claims {
			next[j] += b[i] * claim / total
		}
	}
	return next
}

func TestTransferFollowsTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var move transfer
	for _, n := range []int{200, 1, 7, few, few + 1, 128, 161} {
		for _, window := range []int{2, 5, 30} {
			for _, ticks := range []int{3, 1 << 20} { // few ticks make many ties
				logs := make([]float64, 2*window*n)
				for i := range logs {
					logs[i] = 0.1 * float64(random.IntN(ticks)) / float64(ticks)
				}
				b := simplex.EqualWeights(n)
				for range 2 {
					want := byDefinition(b, logs)
					move.apply(b, logs)
					if !slices.EqualFunc(b, want, func(x, y float64) bool { return math.Abs(x-y) < 1e-12 }) {
						t.Fatalf("%d assets, window %d, %d ticks: got %v, want %v", n, window, ticks, b, want)
					}
				}
			}
		}
	}
}
