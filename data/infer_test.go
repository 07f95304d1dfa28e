package data

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/backtest/data/internal/table"
)

// Short tables may be refused, but must hardly ever be misread. From a quarter's days on they are all read.
func TestInferKind(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const trials = 300
	wrong, total := 0, 0
	for _, count := range []int{3, 6, 12, 25, 63, 252} {
		for trial := range trials {
			n, stddev, start := 1+trial%4, []float64{0.003, 0.01, 0.06}[trial%3], []float64{1, 0.85, 1, 1.3, 40}[trial%5]
			names := []string{"A", "B", "C", "D"}[:n]
			relatives, prices := make([]float64, n*count), make([]float64, n*count)
			market := 0.0
			for i := range relatives {
				if i%n == 0 {
					market = random.NormFloat64()
				}
				relatives[i], prices[i] = math.Exp(stddev*(0.05+0.7*market+0.7*random.NormFloat64())), start
				if i >= n {
					prices[i] = prices[i-n] * relatives[i]
				}
			}
			for want, cells := range map[Kind][]float64{Prices: prices, Relatives: relatives} {
				got, err := table.InferKind(table.Grid{Assets: names, Cells: cells})
				total++
				if err == nil && got != want {
					wrong++
					t.Logf("%d rows of %d assets from %v: %v taken for %v", count, n, start, want, got)
				} else if err != nil && count >= 63 {
					t.Errorf("%d rows of %d assets from %v by %v: %v not recognised", count, n, start, stddev, want)
				}
			}
		}
	}
	if wrong > total/1000 {
		t.Errorf("misread %d of %d", wrong, total)
	}
}

// Relatives with a steady gain and the prices of a stablecoin both scatter about a level near 1.
func TestCalmValuesAreAmbiguous(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, c := range []struct{ mean, stddev float64 }{{1.004, 0.002}, {1.05, 0.015}, {1, 0.001}} {
		cells := make([]float64, 240)
		for i := range cells {
			cells[i] = c.mean + c.stddev*random.NormFloat64()
		}
		_, err := table.InferKind(table.Grid{Assets: []string{"A", "B"}, Cells: cells})
		wantError(t, err, "--kind")
	}
}
