package metrics

import (
	"encoding/json"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestNumberMatchesExactArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, exact := NumberOf(1), big.NewFloat(1) // which rounds as float64 does, but has a wide exponent
		for _, power := range rapid.SliceOfN(rapid.Float64Range(-320, 308), 1, 30).Draw(t, "powers") {
			factor := math.Pow(10, power)
			n.Multiply(factor)
			exact.Mul(exact, big.NewFloat(factor))
		}
		if want, _ := exact.Float64(); n.Fits() && n.Float() != want {
			t.Fatalf("got %v, want exactly %v", n, want)
		}
		read, _, err := big.ParseFloat(n.String(), 10, 100, big.ToNearestEven)
		if err != nil {
			t.Fatal(err)
		}
		quotient, _ := read.Quo(read, exact).Float64()
		near(t, "text over truth", quotient, 1, 1e-15)
	})
}

func TestExpInvertsLog(t *testing.T) {
	for _, log := range []float64{0, 3, -705, 709.9, -745, -1e4, 1e7, math.Inf(-1)} {
		near(t, "log", Exp(log).Log(), log, 1e-15)
	}
}

func TestNumberAsText(t *testing.T) {
	for _, c := range []struct {
		n          Number
		text, json string
	}{
		{Compound([]float64{1.05}), "1.05", "1.05"},
		{NumberOf(math.Copysign(0, -1)), "0", "0"},
		{NumberOf(math.NaN()), "", "null"},
		{NumberOf(math.Inf(1)), "inf", `"inf"`},
		{NumberOf(math.Inf(-1)), "-inf", `"-inf"`},
		{Compound([]float64{1e300, 1e300, 0, 5}), "0", "0"},
	} {
		if encoded, _ := json.Marshal(c.n); c.n.String() != c.text || string(encoded) != c.json {
			t.Errorf("got %q and %s, want %q and %s", c.n, encoded, c.text, c.json)
		}
	}
}

func TestDisplays(t *testing.T) {
	for _, c := range []struct {
		display Display
		n       Number
		want    string
	}{
		{Wealth, NumberOf(27.2532), "27.25"},
		{Wealth, NumberOf(0.99996), "1.000"},
		{Wealth, NumberOf(0.0012344), "0.001234"},
		{Wealth, NumberOf(12345.6), "12346"},
		{Wealth, NumberOf(7.214e16), "7.21e16"},
		{Wealth, NumberOf(0), "0"},
		{Wealth, Compound([]float64{1e-300, 2.5e-300}), "2.50e-600"},
		{Percent, NumberOf(0.1594), "15.9%"},
		{Percent, NumberOf(-1e-9), "0.0%"},
		{Percent, NumberOf(1.5e308), "1.50e310%"},
		{Decimal, NumberOf(-33.294), "-33.29"},
		{Decimal, NumberOf(math.Inf(1)), "inf"},
		{Decimal, NumberOf(math.NaN()), "-"},
		{Count, NumberOf(1e6), "1000000"},
		{BasisPoints, NumberOf(0.004732), "47.3 bp"},
		{Probability, NumberOf(1e-9), "<0.001"},
	} {
		if got := c.display.Text(c.n); got != c.want {
			t.Errorf("%v is displayed as %q, want %q", c.n, got, c.want)
		}
	}
}
