package main

import (
	"math"
	"testing"
)

// Thirty times the rounds multiply a square root by 5.5, and the logarithm of 100 by 1.7.
func TestRegretGrowsAtTheRateOfTheTheory(t *testing.T) {
	for i, want := range []float64{math.Sqrt(30), math.Sqrt(30), math.Log(3000) / math.Log(100)} {
		early, _ := measure(experiments[i], 100)
		late, bound := measure(experiments[i], 3000)
		if math.Abs(late/early/want-1) > 0.25 || late > bound {
			t.Errorf("experiment %d: regret grows from %v to %v, with a bound of %v", i, early, late, bound)
		}
	}
}
